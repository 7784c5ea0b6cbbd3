"""From what a user types to the values that it may stand for, in the languages of an index."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from es_ake.cluster.connection.errors import RejectedError
from es_ake.cluster.connection.transport import Cluster
from es_ake.cluster.state import Job, State, StoredProfile, remembered_job
from es_ake.files import field_parts
from es_ake.search.excerpts import Highlighter
from es_ake.search.layout import Layout
from es_ake.search.plain import markup

if TYPE_CHECKING:
    from es_ake.text.spellings import Spellings
    from es_ake.text.values import Valuer

# These fold plurals. Each also folds spaces and letter forms as every other language does.
_FOLDING_LANGUAGES = ("en", "fr", "es", "pt", "de")
_SAMPLE = {"size": 30, "terminate_after": 50_000, "track_total_hits": False}
_SAMPLE_CHARS = 1000
_MARKUP_CHARS = 50_000
_SHORTEST_ALIAS_PREFIX = 2
_MAX_ALIASES = 200


class IndexValues:
    """How an index was told to write its values: its curated synonyms and its profile's spellings."""

    def __init__(self, cluster: Cluster, index: str) -> None:
        self._cluster, self._job = cluster, remembered_job(cluster, index) or Job()
        self._synonyms = self._job.extract.get("curation", {}).get("synonyms", {})
        self._valuers: dict[str, Valuer] = {}

    def valuer(self, language: str) -> "Valuer":
        from es_ake.text.values import Valuer

        if language not in self._valuers:
            self._valuers[language] = Valuer(language, self._spellings.get(language), self._synonyms)
        return self._valuers[language]

    @cached_property
    def _spellings(self) -> "Spellings":
        from es_ake.numeric.npz import Arrays
        from es_ake.text.spellings import LARGEST_PROFILE, read_spellings

        stored = State(self._cluster).get(StoredProfile, self._job.profile) if self._job.profile else None
        try:
            return read_spellings(Arrays.from_bytes(stored.data, LARGEST_PROFILE)) if stored else {}
        except ValueError:  # The worker reports a damaged profile. Searching can do without it.
            return {}


class Speller:
    """Gives the likeliest value first, and lazily: loading a lexicon takes longer than most searches."""

    def __init__(self, cluster: Cluster, index: str, layout: Layout) -> None:
        self._cluster, self._index, self._layout = cluster, index, layout
        self._index_values: IndexValues | None = None

    @property
    def saw_nothing(self) -> bool:
        """Whether the index had no text when it was sampled."""
        return self.__dict__.get("_sample") == []

    @cached_property
    def languages(self) -> list[str]:
        """Those of a sample of the documents, commonest first."""
        from es_ake.text.languages.detection import detect

        texts = (Highlighter().excerpt(parts, _SAMPLE_CHARS).text for parts in self._sample)
        return [code for code, _ in Counter(map(detect, filter(None, texts))).most_common()] or ["en"]

    @cached_property
    def markup_words(self) -> frozenset[str]:
        """The words in the tags, styles and scripts of that sample."""
        pages = (part[:_MARKUP_CHARS] for parts in self._sample for part in parts if "</" in part)
        return frozenset(re.findall("[a-z]+", " ".join(found for page in pages for found in markup(page)).lower()))

    @cached_property
    def _sample(self) -> list[list[str]]:
        fields = self._layout.texts
        shuffled = {"function_score": {"random_score": {"seed": 0, "field": "_seq_no"}}}
        body = {**_SAMPLE, "_source": fields or False}
        try:
            hits = self._cluster.search(self._index, {**body, "query": shuffled})["hits"]
        except RejectedError:  # The index has no sequence numbers.
            hits = self._cluster.search(self._index, body)["hits"]
        return [parts for hit in hits["hits"] if (parts := field_parts(hit.get("_source", {}), fields))]

    def valuer(self, language: str) -> "Valuer":
        """As the worker has it, but for a tag model's tags."""
        if self._index_values is None:
            self._index_values = IndexValues(self._cluster, self._index)
        return self._index_values.valuer(language)

    def values(self, typed: str) -> Iterator[str]:
        """As typed, in lower case, and as each language of the index would write it."""
        yield typed
        yield typed.strip().lower()
        yield from self._folded(typed.strip(), self.languages)

    def filter_values(self, typed: str) -> Iterator[str]:
        """Then also in languages that the sample may have missed. For use only until one is found in the index."""
        yield from self.values(typed)
        yield from self._folded(typed.strip(), _FOLDING_LANGUAGES)

    def aliased_values(self, prefix: str) -> list[str]:
        """The values that have another name which starts so."""
        if len(prefix) < _SHORTEST_ALIAS_PREFIX:
            return []
        aliases = (alias for code in self.languages for alias in self.valuer(code).aliases())
        lower = prefix.lower()
        return list(dict.fromkeys(value for name, value in aliases if name.lower().startswith(lower)))[:_MAX_ALIASES]

    def _folded(self, typed: str, languages: Sequence[str]) -> Iterator[str]:
        if len(languages) > 1 and any(letter.isalpha() and not letter.isascii() for letter in typed):
            # English drops accents, and would take "marchés" for "march".
            languages = [code for code in languages if code != "en"]
        for valuer in map(self.valuer, languages):
            yield from filter(None, (valuer.value(typed), valuer.value(typed, True)))
            if typed.isalpha():
                # People type an acronym in small letters.
                yield from filter(None, [valuer.value(typed.upper())])


def key_pattern(typed: str) -> str:
    """A Lucene regular expression for the values that have the English key of a phrase, however they are spaced.

    The first release made its values from keys, so this finds `sm` for "SMS" on an index that it enriched.
    """
    from es_ake.text.keys import term_key

    pieces = ['"' + piece + '"' for piece in term_key(typed).split(" ")]
    return "(\\'?s)?[ \\-]?".join(pieces) + ("s?" if len(pieces) > 1 else "")
