"""The value that a phrase has, for an application that writes its own queries."""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from es_ake.errors import RefusedError
from es_ake.text.languages.codes import language_code
from es_ake.text.values import Valuer

if TYPE_CHECKING:
    from es_ake.profile import Profile


def normalize(
    phrase: str,
    index: str | None = None,
    cluster: Any = None,
    *,
    language: str | None = None,
    profile: "Profile | str | os.PathLike[str] | None" = None,
    synonyms: Mapping[str, Sequence[str]] | None = None,
) -> str:
    """A phrase's facet value: "User Researchers" gives "user researcher". It is empty if the phrase has no word.

    With an `index`, it is the value that a filter for the phrase would use there, or else the one that a new document
    would get. Otherwise a `profile` and the curation's `synonyms` may be given, and the language defaults to English.
    """
    code = language_code(language) if language else None
    if language and code is None:
        raise RefusedError(f"There is no language '{language}'. Use a code such as en, fr or zh.")
    phrase = " ".join(phrase.split())
    if index is not None:
        if profile or synonyms:
            raise RefusedError("An index has its own profile and synonyms. Give either it or them.")
        from es_ake.search.searcher import Searcher

        return Searcher(index, cluster).value_of(phrase, code)
    if profile is None:
        return Valuer(code or "en", synonyms=synonyms).value(phrase)

    from es_ake.profile import Profile

    loaded = profile if isinstance(profile, Profile) else Profile.load(profile)
    return loaded.valuer(code or "en", synonyms).value(phrase)
