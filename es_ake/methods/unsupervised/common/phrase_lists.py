"""Finding the phrases of someone else's list in a text: for the yake package, other packages and `rescore`."""

from abc import abstractmethod
from collections.abc import Iterable

import numpy as np

from es_ake.candidates.matcher import locate
from es_ake.candidates.phrases import NONE
from es_ake.methods.unsupervised.common.method import OptionsT, Scored, SteppedMethod
from es_ake.methods.unsupervised.common.terms import texts_without
from es_ake.numeric.jit import Array
from es_ake.text.batch import Batch

LONGEST_PHRASE = 12
_WORST_SHARE = 0.01


def checked_pairs(pairs: Iterable[tuple[str, float]]) -> tuple[list[str], Array]:
    """The phrases and the scores of someone else's list."""
    phrases, scores = [], []
    for pair in pairs:
        if not isinstance(pair, tuple | list) or len(pair) != 2 or not isinstance(pair[0], str):
            raise TypeError(f"A keyword is a (phrase, score) pair, not {pair!r:.60}.")
        phrases.append(pair[0])
        scores.append(float(pair[1]))
    if not np.isfinite(scores).all():
        raise ValueError("Every score must be a finite number.")
    return phrases, np.array(scores)


def positive_scores(scores: Array, lower_is_better: bool) -> Array:
    """Scores in the same order of merit that are above 0, and higher for better, so that a factor raises them."""
    if (scores > 0).all():
        return 1 / scores if lower_is_better else scores
    merit = -scores if lower_is_better else scores
    shifted: Array = merit - merit.min() + (_WORST_SHARE * np.ptp(merit) or 1)
    return shifted


class PhraseListMethod(SteppedMethod[OptionsT]):
    """Finds a list's phrases in the text. Those that are not there, or only across a break, are dropped."""

    lower_is_better = False

    @abstractmethod
    def phrases(self, text: str, language: str) -> Iterable[tuple[str, float]]:
        """One text's (phrase, score) pairs."""

    def texts(self, batch: Batch) -> Iterable[str]:
        """What `phrases` is given."""
        return texts_without(batch, batch.is_masked)

    def score(self, batch: Batch) -> Scored:
        """Give each phrase the best score of its spellings."""
        lists = [
            checked_pairs(self.phrases(text, batch.language.code) if text.strip() else ()) for text in self.texts(batch)
        ]
        phrases, numbers = locate(batch, [wanted for wanted, _ in lists], LONGEST_PHRASE)
        scores = np.zeros(len(phrases.records))
        for (_, given), found in zip(lists, numbers, strict=True):
            np.maximum.at(scores, found[found != NONE], positive_scores(given, self.lower_is_better)[found != NONE])
        return Scored(phrases, scores)
