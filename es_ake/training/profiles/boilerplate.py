"""Learning a collection's boilerplate, with examples of it."""

from collections import Counter
from dataclasses import replace

import numpy as np

from es_ake.candidates.wordings import spelt
from es_ake.numeric.jit import Array
from es_ake.profile.boilerplate import Boilerplate
from es_ake.profile.shingles import Shingled, common_shingles, shingled
from es_ake.profile.short_lines import common_lines, echoed_lines
from es_ake.text.batch import Batch, key_lengths
from es_ake.text.tokeniser import LINE

MIN_DOCUMENTS = 50
_MAX_EXAMPLES = 30
_MIN_EXAMPLE_SHARE = 0.01
_EXAMPLE_TOKENS = 300_000
_LONGEST_EXAMPLE = 100


class BoilerplateLearner:
    """Takes batches in random order, and keeps the first few to draw examples from."""

    def __init__(self) -> None:
        self.documents = 0
        """Those so far that have words."""
        self._texts: list[Shingled] = []
        self._lines: list[Array] = []
        self._kept: list[Batch] = []
        self._tokens = 0

    def add(self, batch: Batch) -> None:
        lines, texts = echoed_lines(batch), shingled(batch.tokens)
        lines["text"] += len(self._texts)
        self._lines.append(lines)
        self._texts += texts
        self.documents += sum(len(text.shingles) > 1 for text in texts)
        if self._tokens < _EXAMPLE_TOKENS:
            self._kept.append(batch)
            self._tokens += len(batch.starts)

    def learn(self) -> Boilerplate:
        if self.documents < MIN_DOCUMENTS:
            return Boilerplate(np.zeros(0, np.uint64), np.zeros(0, np.uint64), {})
        shingles, least_counts = common_shingles(self._texts)
        found = Boilerplate(shingles, common_lines(self._lines, least_counts), {})
        counts = Counter(passage for batch in self._kept for _, passage in _passages(batch, found.tokens_in(batch)))
        documents = sum(len(batch.texts) for batch in self._kept)
        shares = {text: count / documents for text, count in counts.most_common(_MAX_EXAMPLES)}
        return replace(found, examples={text: share for text, share in shares.items() if share >= _MIN_EXAMPLE_SHARE})


def _passages(batch: Batch, tokens: Array) -> list[tuple[int, str]]:
    """The distinct runs of these tokens in each text, with the text's number."""
    if not len(tokens := np.unique(tokens)):
        return []
    words, lines = np.cumsum(key_lengths(batch.tokens) > 0), np.cumsum(batch.tokens.breaks >= LINE)
    opens = np.concatenate([[True], (np.diff(words[tokens]) > 1) | (np.diff(lines[tokens]) > 0)])
    starts, lasts = tokens[opens], tokens[np.roll(opens, -1)]
    passages = spelt(batch, starts.astype(np.int32), (lasts - starts + 1).astype(np.int32))
    texts = batch.tokens.bounds.searchsorted(starts, "right").tolist()
    shown = (passage if len(passage) <= _LONGEST_EXAMPLE else f"{passage[:_LONGEST_EXAMPLE]}…" for passage in passages)
    return list(dict.fromkeys(zip(texts, shown, strict=True)))
