"""New indices with the analysers of mappings/index.json, wherever those can be had and displace no others."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from es_ake.cluster.connection.errors import RejectedError
from es_ake.cluster.connection.transport import Cluster, path
from es_ake.cluster.mappings import leaves, shipped

OUR_ANALYSERS = ("ake_text", "ake_title")
TITLE_NAMES = ("title", "headline", "subject", "name")
"""In order of preference. A title keeps what looks like a tag, since it is more likely to be about one."""
_UNKNOWN_FILTER = re.compile("filter|analyzer", re.IGNORECASE)


def create_analysed(
    cluster: Cluster,
    name: str,
    texts: Sequence[str] = (),
    properties: Mapping[str, Any] | None = None,
    settings: Mapping[str, Any] | None = None,
) -> None:
    """Make an index in which `texts` are mapped as text, beside some other properties."""

    def create(is_analysed: bool) -> None:
        body = shipped("index")
        if not is_analysed:
            del body["settings"]["analysis"], body["mappings"]["dynamic_templates"]
        mapped = {text: {"type": "text"} | ({"analyzer": _analyser(text)} if is_analysed else {}) for text in texts}
        body["mappings"]["properties"] = mapped | dict(properties or {})
        body["settings"] |= settings or {}
        cluster.request("PUT", path(name), body)

    try:
        create(not _template_analyses(cluster, name))
    except RejectedError as error:
        # Elastic's minimal distribution lacks the module that has the filters.
        if error.status != 400 or not _UNKNOWN_FILTER.search(str(error)):
            raise
        create(False)


def _analyser(field: str) -> str:
    return "ake_title" if field.rpartition(".")[2].lower() in TITLE_NAMES else "ake_text"


def _template_analyses(cluster: Cluster, name: str) -> bool:
    """Whether a template that we may see has its own idea of how to analyse the index's text."""
    try:
        template = cluster.request("POST", path("_index_template", "_simulate_index", name)).get("template") or {}
    except RejectedError:
        return False
    mapping, settings = template.get("mappings", {}), template.get("settings", {}).get("index", {})
    has_analyser = any("analyzer" in field for _, field in leaves(mapping))
    return "analysis" in settings or "dynamic_templates" in mapping or has_analyser
