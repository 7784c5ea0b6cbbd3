"""The languages, by code. Nothing of one is imported or read until a text needs it."""

from functools import cache
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from es_ake.text.languages.base import Language, Normaliser

CASE_LANGUAGES = frozenset("cs el et eu fi hu hy lt pl ru sr tr uk".split())
"""Those whose nouns have case endings that keys do not fold."""
CLITIC_LANGUAGES = frozenset(["ar", "az", "tr"])
"""Those whose `Normaliser.trimmed` can take something off."""

_LANGUAGES = {
    "en": "english.language:English",
    "de": "european:German",
    "ja": "unspaced:Japanese",
    "ko": "korean:Korean",
    "zh": "chinese:Chinese",
    **dict.fromkeys(["es", "fr", "pt"], "european:European"),
    **dict.fromkeys(["km", "lo", "my", "th"], "unspaced:Unspaced"),
}
_NORMALISERS = {
    "en": "english.normaliser:EnglishNormaliser",
    "ar": "script_normalisers:ArabicNormaliser",
    "de": "normalisers:InflectedNormaliser",
    "ja": "script_normalisers:JapaneseNormaliser",
    **dict.fromkeys(["az", "tr"], "script_normalisers:TurkishNormaliser"),
    **dict.fromkeys(["es", "fr", "pt"], "normalisers:RomanceNormaliser"),
}


def language_for(code: str) -> "Language":
    """A new instance of the language that has this code. One thread may use it at a time."""
    language: Language = _imported(_LANGUAGES.get(code, "generic:GenericLanguage"))(code)
    return language


@cache
def normaliser_for(code: str) -> "Normaliser":
    """A language's keys and values. They load without numba, so that `search` starts quickly."""
    normaliser: Normaliser = _imported(_NORMALISERS.get(code, "normalisers:GenericNormaliser"))(code)
    return normaliser


def _imported(name: str) -> Any:
    return resolve_name(f"{__name__}.{name}")
