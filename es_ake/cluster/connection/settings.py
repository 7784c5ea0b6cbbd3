"""How to reach a cluster."""

import os
from collections.abc import Iterable
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from es_ake.errors import RefusedError
from es_ake.settings import Settings


class ClusterSettings(Settings, frozen=True):
    """The `[cluster]` section, and the keyword arguments of `connect`."""

    url: str | tuple[str, ...] = ()
    cloud_id: str | None = None
    api_key: str | None = None
    user: str | None = None
    password: str | None = None
    ca_cert: str | None = None
    client_cert: str | None = None
    client_key: str | None = None
    insecure: bool = False
    aws_region: str | None = None
    aws_service: str = "es"
    state_index: str = "es-ake-state"
    timeout: Annotated[float, Meta(gt=0)] = 60.0
    """Seconds to wait for one reply."""
    patience: Annotated[float, Meta(ge=0)] = 120.0
    """Seconds to keep resending to a cluster that has answered before."""

    def __repr__(self) -> str:
        # Even the address can hold a password.
        return "ClusterSettings(...)"


def environment_settings(names: Iterable[str] = ClusterSettings.__struct_fields__) -> dict[str, Any]:
    """Those of these settings that have an `ES_AKE_` variable."""
    variables = {name: value for name in names if (value := os.environ.get(f"ES_AKE_{name.upper()}"))}
    try:
        settings = msgspec.convert(variables, ClusterSettings, strict=False)
    except msgspec.ValidationError as error:
        raise RefusedError(f"Bad ES_AKE_ variable: {error}") from error
    return {name: getattr(settings, name) for name in variables}
