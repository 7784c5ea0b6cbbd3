"""The options of every command that talks to a cluster."""

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from es_ake.cli.options import ConfigFile, given
from es_ake.settings import read_section

if TYPE_CHECKING:
    from es_ake.cluster.connection.transport import Cluster

Index = Annotated[str, Argument(help="An index, alias, pattern or data stream.")]


@dataclasses.dataclass(repr=False)
class ConnectionOptions:
    """Where the cluster is, and who we are to it."""

    url: Annotated[str | None, Option(envvar="ES_AKE_URL", help="The cluster's address. Commas part several.")] = None
    cloud_id: Annotated[str | None, Option(envvar="ES_AKE_CLOUD_ID", help="An Elastic Cloud id.")] = None
    api_key: Annotated[str | None, Option(envvar="ES_AKE_API_KEY", help="An API key.")] = None
    user: Annotated[str | None, Option(envvar="ES_AKE_USER", help="A user name.")] = None
    password: Annotated[str | None, Option(envvar="ES_AKE_PASSWORD", help="That user's password.")] = None
    ca_cert: Annotated[Path | None, Option(envvar="ES_AKE_CA_CERT", help="The cluster's CA file.")] = None
    client_cert: Annotated[Path | None, Option(envvar="ES_AKE_CLIENT_CERT", help="A client certificate.")] = None
    client_key: Annotated[Path | None, Option(envvar="ES_AKE_CLIENT_KEY", help="That certificate's key.")] = None
    insecure: Annotated[bool | None, Option("--insecure", envvar="ES_AKE_INSECURE", help="Do not verify TLS.")] = None
    aws_region: Annotated[str | None, Option(envvar="ES_AKE_AWS_REGION", help="Sign requests for AWS.")] = None
    aws_service: Annotated[str | None, Option(envvar="ES_AKE_AWS_SERVICE", help="es, or aoss for serverless.")] = None
    config: ConfigFile = None

    def connect(self, **defaults: Any) -> "Cluster":
        """A connection: flags over the environment over the settings file over `defaults`."""
        from es_ake.cluster.connection.settings import ClusterSettings, environment_settings
        from es_ake.cluster.connection.transport import Cluster

        flags = given(**{name: value for name, value in vars(self).items() if name != "config"})
        flags = {name: str(value) if isinstance(value, Path) else value for name, value in flags.items()}
        flagless = environment_settings(name for name in ClusterSettings.__struct_fields__ if name not in vars(self))
        return Cluster(ClusterSettings().updated(defaults | read_section(self.config, "cluster") | flagless | flags))
