"""From the ways in which people name a language to its code."""

import re
from functools import cache, lru_cache

# CLD2 has some withdrawn codes, and one for Norwegian.
_CURRENT = {"iw": "he", "jw": "jv", "in": "id", "nb": "no", "fil": "tl"}
# ICU knows the other three-letter codes. These are the ones that library catalogues use.
_BIBLIOGRAPHIC = {
    "alb": "sq", "arm": "hy", "baq": "eu", "bur": "my", "chi": "zh", "cze": "cs", "dut": "nl", "fre": "fr", "geo": "ka",
    "ger": "de", "gre": "el", "ice": "is", "mac": "mk", "may": "ms", "per": "fa", "rum": "ro", "slo": "sk", "wel": "cy",
}  # fmt: skip
_NAME = re.compile(r"([a-z]{2,20})(?:[-_][-\w.]{1,30})?")


def plain_code(tag: str) -> str:
    """The current code of a tag's language, without script or region."""
    code = tag.partition("-")[0]
    return _CURRENT.get(code, code)


def language_code(name: str) -> str | None:
    """The code for "fr", "FR", "fr-CA", "fr_FR", "fra", "fre" or "French"; None if there is no such language."""
    parts = _NAME.fullmatch(name.strip().lower())
    return _code_of(parts[1]) if parts else None


@lru_cache(maxsize=1024)
def _code_of(name: str) -> str | None:
    # The usual two are settled without loading a library.
    if name in ("en", "auto"):
        return name if name == "en" else None
    if code := _codes().get(plain_code(_BIBLIOGRAPHIC.get(name, name))):
        return code
    from icu4py.locale import Locale

    return _codes().get(plain_code(Locale(name).language)) if len(name) == 3 else None


@cache
def _codes() -> dict[str, str]:
    """The code of each language that can be detected, by its English name and by itself."""
    import pycld2

    detected = set(pycld2.DETECTED_LANGUAGES)
    by_name = {name.lower(): plain_code(tag) for name, tag in pycld2.LANGUAGES if name in detected and tag[:2] != "xx"}
    return by_name | {code: code for code in by_name.values()}
