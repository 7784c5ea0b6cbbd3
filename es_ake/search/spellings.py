"""From what a user types to the values that it may stand for, in the languages of an index."""

from collections import Counter
from collections.abc import Iterator, Sequence

from es_ake.cluster.connection.transport import Cluster
from es_ake.files import field_parts
from es_ake.search.excerpts import Highlighter
from es_ake.search.layout import Layout

# These fold plurals. Each also folds spaces and letter forms as every other language does.
_FOLDING_LANGUAGES = ("en", "fr", "es", "pt", "de")
_SAMPLE = {"size": 30, "terminate_after": 50_000, "track_total_hits": False}
_SAMPLE_CHARS = 1000


class Speller:
    """Gives the likeliest value first, and lazily: loading a lexicon takes longer than most searches."""

    def __init__(self, cluster: Cluster, index: str, layout: Layout) -> None:
        self._cluster, self._index, self._layout = cluster, index, layout
        self._languages: list[str] = []

    def values(self, typed: str) -> Iterator[str]:
        """As typed, in lower case, and as each language of the index would write it."""
        yield typed
        yield typed.strip().lower()
        self._languages = self._languages or self._sampled_languages()
        yield from _folded(typed, self._languages)

    def filter_values(self, typed: str) -> Iterator[str]:
        """Then also in languages that the sample may have missed. For use only until one is found in the index."""
        yield from self.values(typed)
        yield from _folded(typed, _FOLDING_LANGUAGES)

    def _sampled_languages(self) -> list[str]:
        from es_ake.text.languages.detection import detect

        fields, plain = self._layout.texts, Highlighter("", ())
        shuffled = {"function_score": {"random_score": {"seed": 0, "field": "_seq_no"}}}
        hits = self._cluster.search(self._index, {**_SAMPLE, "query": shuffled, "_source": fields or False})["hits"]
        texts = (plain.excerpt(field_parts(hit.get("_source", {}), fields), _SAMPLE_CHARS).text for hit in hits["hits"])
        return [code for code, _ in Counter(map(detect, filter(None, texts))).most_common()] or ["en"]


def _folded(typed: str, languages: Sequence[str]) -> Iterator[str]:
    from es_ake.text.keys import facet_value

    if len(languages) > 1 and any(letter.isalpha() and not letter.isascii() for letter in typed):
        # English drops accents, and would take "marchés" for "march".
        languages = [code for code in languages if code != "en"]
    return filter(None, (facet_value(typed, code) for code in languages))
