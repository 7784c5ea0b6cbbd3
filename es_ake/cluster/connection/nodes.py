"""One HTTP exchange with one node: addresses, credentials and TLS."""

import base64
import os
import pickle
import re
import ssl
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from elastic_transport import BaseNode, HttpHeaders, NodeConfig, NodePool, TransportError, Urllib3HttpNode
from elastic_transport.client_utils import basic_auth_to_header, parse_cloud_id, url_to_node_config

from es_ake.cluster.connection.settings import ClusterSettings
from es_ake.errors import MissingExtraError, RefusedError

Exchange: TypeAlias = Callable[[str, str, bytes | None, dict[str, str]], tuple[int, bytes]]
"""Method, target, body and headers in; status and body out. Raises TransportError where no reply comes."""

Signer: TypeAlias = Callable[[str, str, bytes | None, dict[str, str]], dict[str, str]]


class ClientNodes(NamedTuple):
    """What another process needs to reach a cluster as an `elasticsearch` client does. It holds credentials."""

    configs: tuple[NodeConfig, ...]
    node_class: type[BaseNode]
    headers: tuple[tuple[str, str], ...]


class _Node(Urllib3HttpNode):
    """Takes an authority that the user names as it is. Python 3.13 would reject those that Elasticsearch long made."""

    def __init__(self, config: NodeConfig) -> None:
        super().__init__(config)
        if config.ca_certs and self.pool and (context := self.pool.conn_kw.get("ssl_context")):
            context.verify_flags &= ~ssl.VERIFY_X509_STRICT


def nodes_of(client: Any) -> ClientNodes | None:
    """None for an `opensearch-py` client, and for one that holds a live object such as an SSL context."""
    if not hasattr(client.transport, "node_pool"):
        return None
    nodes = client.transport.node_pool.all()
    found = ClientNodes(tuple(node.config for node in nodes), type(nodes[0]), tuple(client._headers.items()))
    try:
        pickle.dumps(found)
    except (pickle.PicklingError, TypeError, AttributeError):
        return None
    return found


def exchange_from_settings(settings: ClusterSettings) -> Exchange:
    """Talk to the nodes that the settings name."""
    if settings.insecure and settings.client_cert:
        raise RefusedError("A client certificate is shown only to a verified server. Use --ca-cert, not --insecure.")
    for file in filter(None, (settings.ca_cert, settings.client_cert, settings.client_key)):
        if not os.access(file, os.R_OK):
            raise RefusedError(f"Cannot read the certificate file {file}.")
    try:
        pool = NodePool([_secured(node, settings) for node in _addresses(settings)], node_class=_Node)
    except (ValueError, OSError) as error:
        raise RefusedError(f"Cannot use the TLS settings: {error}") from error
    headers = _authorization(settings)
    return _pooled(pool, headers, settings.timeout, _aws_signer(settings) if settings.aws_region else None)


def exchange_from_client(client: Any, timeout: float) -> Exchange:
    """Borrow the connections of an `elasticsearch` or `opensearch-py` client.

    Going underneath the client avoids its product check, and its JSON parser, which rounds long decimals.
    """
    if isinstance(client, ClientNodes):
        return _pooled(NodePool(list(client.configs), node_class=client.node_class), dict(client.headers), timeout)
    transport = getattr(client, "transport", None)
    if transport is None or type(transport).__name__.startswith("Async"):
        raise RefusedError("Give a URL, or a synchronous Elasticsearch or OpenSearch client.")
    if hasattr(transport, "node_pool"):
        return _pooled(transport.node_pool, dict(client._headers), timeout)

    def exchange(method: str, target: str, body: bytes | None, headers: dict[str, str]) -> tuple[int, bytes]:
        try:
            status, _, text = transport.get_connection().perform_request(
                method, target, body=body, headers=headers, timeout=timeout, ignore=range(300, 600)
            )
        except Exception as error:
            raise TransportError(str(error)) from error
        return status, text.encode("utf-8", "surrogatepass")

    return exchange


def _pooled(pool: NodePool, fixed_headers: dict[str, str], timeout: float, sign: Signer | None = None) -> Exchange:
    def exchange(method: str, target: str, body: bytes | None, headers: dict[str, str]) -> tuple[int, bytes]:
        node = pool.get()
        if sign:
            headers = sign(method, node.base_url + target, body, headers)
        all_headers = HttpHeaders(fixed_headers)
        all_headers.update(headers)
        try:
            meta, reply = node.perform_request(method, target, body=body, headers=all_headers, request_timeout=timeout)
        except TransportError as error:
            pool.mark_dead(node)
            error.add_note(node.base_url)
            raise
        pool.mark_live(node)
        return meta.status, reply

    return exchange


def _addresses(settings: ClusterSettings) -> list[NodeConfig]:
    if settings.cloud_id and settings.url:
        raise RefusedError("Both a URL and a cloud id name the cluster. Give only one.")
    if not (settings.cloud_id or settings.url):
        raise RefusedError("No cluster is named. Set ES_AKE_URL or pass --url, such as http://localhost:9200.")
    try:
        if settings.cloud_id:
            if address := parse_cloud_id(settings.cloud_id).es_address:
                return [NodeConfig("https", *address)]
            raise ValueError
        urls = re.split(r",\s*(?=\w+://)", settings.url) if isinstance(settings.url, str) else settings.url
        nodes = [url_to_node_config(url.strip(), use_default_ports_for_scheme=True) for url in urls]
        if any(node.scheme not in ("http", "https") for node in nodes):
            raise ValueError
    except ValueError:
        # The library's message would quote the address, password and all.
        raise RefusedError(
            "The cloud id is malformed. Copy it whole from the deployment's page."
            if settings.cloud_id
            else "The cluster's URL is malformed. Write it as https://host:9200, with any password percent-encoded."
        ) from None
    return list(dict.fromkeys(nodes))


def _secured(node: NodeConfig, settings: ClusterSettings) -> NodeConfig:
    return node.replace(
        ca_certs=settings.ca_cert,
        client_cert=settings.client_cert,
        client_key=settings.client_key,
        verify_certs=not settings.insecure,
        ssl_show_warn=False,
    )


def _authorization(settings: ClusterSettings) -> dict[str, str]:
    if sum(map(bool, (settings.api_key, settings.user, settings.aws_region))) > 1:
        raise RefusedError("Give only one of an API key, a user and an AWS region.")
    if bool(settings.user) != bool(settings.password):
        raise RefusedError("A user needs a password, and a password a user. Set ES_AKE_USER and ES_AKE_PASSWORD.")
    if settings.user and settings.password:
        return {"authorization": basic_auth_to_header((settings.user, settings.password))}
    if not settings.api_key:
        return {}
    key = settings.api_key.strip()
    if not re.fullmatch(r"[!-~]+", key):
        raise RefusedError("The API key has a space or an unusual character in it. Give its encoded form, or id:key.")
    return {"authorization": f"ApiKey {base64.b64encode(key.encode()).decode() if ':' in key else key}"}


def _aws_signer(settings: ClusterSettings) -> Signer:
    try:
        from botocore.auth import SigV4Auth
        from botocore.awsrequest import AWSRequest
        from botocore.session import Session
    except ImportError:
        raise MissingExtraError("Signing requests for AWS", "aws") from None
    credentials = Session().get_credentials()
    if credentials is None:
        raise RefusedError("No AWS credentials were found. Set AWS_PROFILE, or the AWS access key variables.")

    def sign(method: str, url: str, body: bytes | None, headers: dict[str, str]) -> dict[str, str]:
        request = AWSRequest(method, url, headers, body)
        signer = SigV4Auth(credentials.get_frozen_credentials(), settings.aws_service, settings.aws_region)
        request.headers["x-amz-content-sha256"] = signer.payload(request)
        signer.add_auth(request)
        return dict(request.headers.items())

    return sign
