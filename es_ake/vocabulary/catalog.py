"""The built-in vocabularies, and the names under which vocabularies are kept."""

import logging
import re
from collections.abc import Iterable
from pathlib import Path

from es_ake.errors import RefusedError
from es_ake.settings import context_key
from es_ake.text.languages import codes

log = logging.getLogger(__name__)

WIKIPEDIA = "wikipedia"
BUILT_IN_CONTEXTS: dict[str, tuple[str, ...]] = {
    WIKIPEDIA: (),
    "agrovoc": ("agriculture",),
    "mesh": ("health",),
    "cso": ("computer_science",),
    "stw": ("economics",),
}
ENGLISH_ONLY = ("mesh", "cso")


def checked_language(language: str) -> str:
    """The code that documents in a language get, since a vocabulary under any other would never be used."""
    if not (code := codes.language_code(language)):
        raise RefusedError(f"{language!r} is not a language code. Use one such as en, fr or zh.")
    return code


def context_names(contexts: Iterable[str]) -> tuple[str, ...]:
    """Contexts in a fixed order and spelling."""
    built_in = [name for names in BUILT_IN_CONTEXTS.values() for name in names]
    names = sorted(set(map(context_key, contexts)))
    for name in names:
        if name in ("", "auto", "none"):
            raise RefusedError(
                f"{name!r} cannot name a context. Without --context, a vocabulary serves every document."
            )
        if name not in built_in:
            log.warning(
                "%r is none of %s, so only --context or a classifier of your own will choose it.",
                name,
                ", ".join(built_in),
            )
    return tuple(names)


def stored_name(name: str, language: str = "en") -> str:
    """The name in lower case. A built-in one gains its language, so that French never replaces English."""
    name = name.lower()
    if not re.fullmatch(r"\w[\w-]{0,63}", name):
        raise RefusedError(f"{name!r} cannot name a vocabulary. Use up to 64 letters, digits, hyphens and underscores.")
    return f"{name}-{language}" if name in BUILT_IN_CONTEXTS and language != "en" else name


def is_built_in(name: str, language: str) -> bool:
    """Whether a stored name is that of a publisher's vocabulary."""
    return name.removesuffix(f"-{language}") in BUILT_IN_CONTEXTS


def vocabulary_path(home: Path, name: str) -> Path:
    """Where the vocabulary of this stored name is kept."""
    return home / "vocabularies" / f"{name}.vocab"


def vocabulary_paths(home: Path) -> dict[str, Path]:
    """The installed files by name, unopened."""
    return {path.stem: path for path in sorted(home.glob("vocabularies/[!.]*.vocab"))}
