"""Counting how a collection writes its commonest phrases, and how it defines its acronyms."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from es_ake.candidates.phrases import Phrases
from es_ake.candidates.table import stems_of
from es_ake.candidates.wordings import Spans, are_defined, spelt, usual_spans, value_spans
from es_ake.numeric.hashing import HASH_BASE
from es_ake.numeric.jit import Array, kernel
from es_ake.text.batch import Batch
from es_ake.text.characters import text_of

_USE = np.dtype(
    [
        ("group", np.uint64),  # shared by the wordings that may be one phrase
        ("wording", np.uint64),  # of its characters and `has_names`
        ("start", np.int32),  # in the characters of all the language's batches
        ("end", np.int32),
        ("has_names", np.bool_),
    ]
)
_MAX_TOKENS = 1_500_000
_UNVARIED_WORTH = 0.3
_MAX_WORDINGS = 25_000
"""Each costs some microseconds of Python, and the first `enrich` waits for them."""


class Wording(NamedTuple):
    """One way to write a phrase."""

    text: str
    has_names: bool


class Counted(NamedTuple):
    """What the documents of one language have."""

    wordings: Counter[Wording]
    """The documents whose usual spelling of a phrase is this, for the commonest phrases."""
    definitions: Counter[tuple[str, Wording]]
    """The documents that define an acronym so."""


class WordingCounter:
    """Takes batches in random order, until it has enough."""

    def __init__(self) -> None:
        self._languages: defaultdict[str, _Uses] = defaultdict(_Uses)
        self._tokens = 0

    def add(self, batch: Batch, phrases: Phrases) -> None:
        if self._tokens < _MAX_TOKENS:
            self._tokens += len(batch.starts)
            self._languages[batch.language.code].add(batch, phrases)

    def counted(self) -> dict[str, Counted]:
        """By language."""
        return {code: uses.counted() for code, uses in sorted(self._languages.items())}


class _Uses:
    def __init__(self) -> None:
        self._uses: list[Array] = []
        self._texts: list[str] = []
        self._size = 0
        self._definitions: Counter[tuple[str, Wording]] = Counter()

    def add(self, batch: Batch, phrases: Phrases) -> None:
        tokens, members = batch.tokens, np.arange(len(phrases.records), dtype=np.int32)
        spans = usual_spans(tokens, phrases, members)
        uses = _uses(batch.chars, batch.starts, batch.ends, spans, self._size)
        # English keys fold inflections, and its stems would join what differs.
        is_english = batch.language.code == "en"
        uses["group"] = phrases.records["hash"] if is_english else stems_of(tokens, spans.starts, spans.lengths)
        self._uses.append(uses)
        self._texts.append(text_of(batch.chars))
        self._size += len(batch.chars)

        defined = members[are_defined(tokens, phrases.records, members)]
        long = value_spans(tokens, phrases, defined)
        long_forms = map(Wording, spelt(batch, long.starts, long.lengths), long.has_names.tolist())
        acronyms = spelt(batch, spans.starts[defined], spans.lengths[defined])
        self._definitions.update(zip(acronyms, long_forms, strict=True))

    def counted(self) -> Counted:
        uses, text = np.concatenate(self._uses), "".join(self._texts)
        _, firsts, counts = np.unique(uses["wording"], return_index=True, return_counts=True)
        uses = uses[firsts]
        _, groups, variants = np.unique(uses["group"], return_inverse=True, return_counts=True)
        documents = np.bincount(groups, counts)[groups]
        # A phrase that is always written one way, and as no name, has the least to teach.
        worth = documents * np.where((variants[groups] > 1) | uses["has_names"], 1.0, _UNVARIED_WORTH)
        repeated = np.flatnonzero(documents > 1)
        kept = repeated[np.lexsort((groups[repeated], -worth[repeated]))][:_MAX_WORDINGS]
        wordings: Counter[Wording] = Counter()
        spans = uses[kept][["start", "end", "has_names"]].tolist()
        for (start, end, has_names), count in zip(spans, counts[kept].tolist(), strict=True):
            wordings[Wording(" ".join(text[start:end].split()), has_names)] += count
        return Counted(wordings, self._definitions)


@kernel
def _uses(chars: Array, token_starts: Array, token_ends: Array, spans: Spans, offset: int) -> Array:
    uses = np.zeros(len(spans.starts), _USE)
    for row in range(len(uses)):
        start, end = token_starts[spans.starts[row]], token_ends[spans.starts[row] + spans.lengths[row] - 1]
        hashed = HASH_BASE + np.uint64(spans.has_names[row])
        for position in range(start, end):
            hashed = (hashed * HASH_BASE) ^ np.uint64(chars[position])
        use = uses[row]
        use.wording, use.start, use.end, use.has_names = hashed, offset + start, offset + end, spans.has_names[row]
    return uses
