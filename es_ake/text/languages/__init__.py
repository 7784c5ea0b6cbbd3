"""Languages other than English. Nothing of a language is imported or read until a text needs it."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from es_ake.text.batch import Language

_CLASSES = {
    "de": "european:German",
    "ja": "unspaced:Japanese",
    "ko": "korean:Korean",
    "zh": "chinese:Chinese",
    **dict.fromkeys(["es", "fr", "pt"], "european:European"),
    **dict.fromkeys(["km", "lo", "my", "th"], "unspaced:Unspaced"),
}


def other_language(code: str) -> "Language":
    """The language that has this code. One thread may use it at a time."""
    language: Language = resolve_name(f"{__name__}.{_CLASSES.get(code, 'base:OtherLanguage')}")(code)
    return language
