"""Keyword extraction methods. Each is imported only when it is chosen."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

from es_ake.errors import RefusedError
from es_ake.settings import ExtractorSettings

if TYPE_CHECKING:
    from es_ake.methods.base import Method
    from es_ake.profile import Profile

BUILT_IN = {
    "default": "es_ake.methods.default.ranker:LearnedRanker",
}


def create_method(settings: ExtractorSettings, profile: "Profile | None") -> "Method":
    """The method that the settings name."""
    if settings.method not in BUILT_IN:
        raise RefusedError(f"There is no method '{settings.method}'. The methods are: {', '.join(BUILT_IN)}.")
    method: Method = resolve_name(BUILT_IN[settings.method])(settings, profile)
    return method
