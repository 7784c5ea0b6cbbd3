"""Keywords good enough to facet on, for Elasticsearch and OpenSearch."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from es_ake.cluster.connection.transport import connect as connect
    from es_ake.errors import AkeError as AkeError
    from es_ake.errors import RefusedError as RefusedError
    from es_ake.extractor import Extractor as Extractor
    from es_ake.normalizing import normalize as normalize
    from es_ake.profile import Profile as Profile
    from es_ake.rescoring import Rescorer as Rescorer
    from es_ake.rescoring import rescore as rescore
    from es_ake.results import Concept as Concept
    from es_ake.results import Keyword as Keyword
    from es_ake.results import Result as Result
    from es_ake.results import Topic as Topic
    from es_ake.search.query import Query as Query
    from es_ake.search.searcher import Searcher as Searcher
    from es_ake.training.profiles.learning import learn as learn
    from es_ake.worker.commands.enrich import enrich as enrich
    from es_ake.worker.commands.enrich_actions import enrich_actions as enrich_actions
    from es_ake.worker.commands.reindex.command import reindex as reindex
    from es_ake.worker.commands.status import index_status as index_status
    from es_ake.worker.commands.strip import strip as strip
    from es_ake.worker.commands.watch import watch as watch

# Imported on first use, so that the command line starts without numba or the cluster client.
_MODULE_OF = {
    "AkeError": "errors",
    "Concept": "results",
    "Extractor": "extractor",
    "Keyword": "results",
    "Profile": "profile",
    "Query": "search.query",
    "RefusedError": "errors",
    "Rescorer": "rescoring",
    "Result": "results",
    "Searcher": "search.searcher",
    "Topic": "results",
    "connect": "cluster.connection.transport",
    "enrich": "worker.commands.enrich",
    "enrich_actions": "worker.commands.enrich_actions",
    "index_status": "worker.commands.status",
    "learn": "training.profiles.learning",
    "normalize": "normalizing",
    "reindex": "worker.commands.reindex.command",
    "rescore": "rescoring",
    "strip": "worker.commands.strip",
    "watch": "worker.commands.watch",
}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'es_ake' has no attribute {name!r}")
    return getattr(import_module(f"es_ake.{_MODULE_OF[name]}"), name)
