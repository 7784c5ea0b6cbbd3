"""Keyword extraction methods. Each is imported only when it is chosen."""

from collections.abc import Sequence
from importlib.metadata import entry_points
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from es_ake.errors import RefusedError
from es_ake.settings import ExtractorSettings

if TYPE_CHECKING:
    from es_ake.methods.base import Method
    from es_ake.profile import Profile
    from es_ake.vocabulary import Vocabulary

BUILT_IN = {
    "default": "es_ake.methods.default.ranker:DefaultRanker",
    "yake": "es_ake.methods.unsupervised.yake:Yake",
    "kpminer": "es_ake.methods.unsupervised.kpminer:KPMiner",
    "rakun": "es_ake.methods.unsupervised.rakun:RaKUn",
    "lexrank": "es_ake.methods.unsupervised.lexrank:LexRank",
    "sifrank": "es_ake.methods.unsupervised.sifrank:SIFRank",
    "patternrank": "es_ake.methods.unsupervised.patternrank.ranker:PatternRank",
    "textrank": "es_ake.methods.unsupervised.textrank.ranker:TextRank",
}
ENTRY_POINT_GROUP = "es_ake.methods"


def create_method(settings: ExtractorSettings, profile: "Profile | None", thesauri: Sequence["Vocabulary"]) -> "Method":
    """The method that the settings name. Another package cannot replace a built-in one."""
    if settings.method == "default" and profile and profile.tag_model:
        from es_ake.methods.tuned.ranker import TunedRanker

        return TunedRanker(settings, profile, profile.tags, profile.tag_model, thesauri)
    if settings.method in BUILT_IN:
        method: Method = resolve_name(BUILT_IN[settings.method])(settings, profile)
        return method
    added = entry_points(group=ENTRY_POINT_GROUP)
    if settings.method not in added.names:
        names = ", ".join([*BUILT_IN, *sorted(added.names - BUILT_IN.keys())])
        raise RefusedError(f"There is no method '{settings.method}'. The methods are: {names}.")

    from es_ake.methods.plugins import PluggedIn

    return PluggedIn(settings, profile, added[settings.method])
