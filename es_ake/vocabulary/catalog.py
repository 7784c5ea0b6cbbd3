"""The built-in vocabularies, and the names under which vocabularies are kept."""

import re
from pathlib import Path

from es_ake.errors import RefusedError

WIKIPEDIA = "wikipedia"
BUILT_IN_CONTEXTS: dict[str, tuple[str, ...]] = {
    WIKIPEDIA: (),
    "agrovoc": ("agriculture",),
    "mesh": ("health",),
    "cso": ("computer_science",),
    "stw": ("economics",),
}
ENGLISH_ONLY = ("mesh", "cso")


def language_code(language: str) -> str:
    """The plain code of a language: `en` for `en-GB`."""
    if not (code := re.fullmatch(r"([a-z]{2,3})([-_]\w+)*", language.strip().lower(), re.ASCII)):
        raise RefusedError(f"{language!r} is not a language code. Use one such as en, fr or zh.")
    return code[1]


def stored_name(name: str, language: str = "en") -> str:
    """The name in lower case. A built-in one gains its language, so that French never replaces English."""
    name = name.lower()
    if not re.fullmatch(r"\w[\w-]{0,63}", name):
        raise RefusedError(f"{name!r} cannot name a vocabulary. Use up to 64 letters, digits, hyphens and underscores.")
    return f"{name}-{language}" if name in BUILT_IN_CONTEXTS and language != "en" else name


def vocabulary_path(home: Path, name: str) -> Path:
    """Where the vocabulary of this stored name is kept."""
    return home / "vocabularies" / f"{name}.vocab"


def vocabulary_paths(home: Path) -> dict[str, Path]:
    """The installed files by name, unopened."""
    return {path.stem: path for path in sorted(home.glob("vocabularies/[!.]*.vocab"))}
