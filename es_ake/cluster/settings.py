"""How to reach a cluster."""

from typing import Annotated

from msgspec import Meta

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
