"""Methods that take a text and return (phrase, score) pairs: the yake package, and those of other packages."""

import inspect
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from importlib.metadata import EntryPoint
from itertools import chain, pairwise

import numpy as np

from es_ake.errors import RefusedError
from es_ake.kernels import Array, positions_of, slots_of
from es_ake.methods.steps import Scored, SteppedMethod
from es_ake.methods.terms import is_boilerplate, texts_without
from es_ake.profile import Profile
from es_ake.settings import ExtractorSettings
from es_ake.text.batch import Batch, key_lengths
from es_ake.text.keys import term_keys
from es_ake.text.phrases import NONE, Phrases, find_phrases, key_hashes
from es_ake.text.roles import ANYWHERE, CONNECTS, POSSESSIVE

LONGEST_PHRASE = 12
_WORST_SHARE = 0.01


def locate(batch: Batch, wanted: Sequence[Sequence[str]], masked: Array) -> tuple[Phrases, list[Array]]:
    """Every run of the batch's words, and for each text the number of each wanted phrase among them, or NONE."""
    tokens = batch.tokens
    uses = np.where(key_lengths(tokens) > 0, ANYWHERE, np.uint8(CONNECTS) * (tokens.roles == POSSESSIVE))
    keys = [list(term_keys(text_wanted, batch.language.code)) for text_wanted in wanted]
    # A possessive is a token without a key, and some scripts have no spaces.
    longest = max((key.count(" ") + 2 if key.isascii() else len(key) for key in chain(*keys)), default=1)
    phrases = find_phrases(tokens._replace(uses=uses * ~masked), min(longest, LONGEST_PHRASE))
    numbers = []
    for (start, end), text_keys in zip(pairwise(phrases.bounds.tolist()), keys, strict=True):
        positions = positions_of(slots_of(phrases.records["hash"][start:end].copy()), key_hashes(text_keys))
        numbers.append(np.where(positions == NONE, NONE, positions + start))
    return phrases, numbers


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


class PhraseListMethod(SteppedMethod):
    """Finds a list's phrases in the text. Those that are not there, or only across a break, are dropped."""

    lower_is_better = False

    @abstractmethod
    def phrases(self, text: str, language: str) -> Iterable[tuple[str, float]]:
        """One text's (phrase, score) pairs."""

    def texts(self, batch: Batch, masked: Array) -> Iterable[str]:
        """What `phrases` is given."""
        return texts_without(batch, masked)

    def score(self, batch: Batch) -> Scored:
        """Give each phrase the best score of its spellings."""
        masked = is_boilerplate(batch, self.profile)
        lists = [
            checked_pairs(self.phrases(text, batch.language.code) if text.strip() else ())
            for text in self.texts(batch, masked)
        ]
        phrases, numbers = locate(batch, [wanted for wanted, _ in lists], masked)
        scores = np.zeros(len(phrases.records))
        for (_, given), found in zip(lists, numbers, strict=True):
            np.maximum.at(scores, found[found != NONE], positive_scores(given, self.lower_is_better)[found != NONE])
        return Scored(phrases, scores)


class PluggedIn(PhraseListMethod):
    """A function that another package names in its entry points. The method's options are its keyword arguments."""

    def __init__(self, settings: ExtractorSettings, profile: Profile | None, entry_point: EntryPoint) -> None:
        super().__init__(settings, profile)
        self._entry_point, self._options = entry_point, settings.options
        try:
            self._function = entry_point.load()
        except Exception as error:
            raise RefusedError(
                f"The method '{entry_point.name}' cannot be loaded from {entry_point.value}: {error}. "
                "Install its package again."
            ) from error
        try:
            inspect.signature(self._function).bind("", **self._options)
        except TypeError as error:
            raise RefusedError(f"Bad options for the method '{entry_point.name}': {error}.") from error
        self.lower_is_better = getattr(self._function, "lower_is_better", False)

    def phrases(self, text: str, language: str) -> Iterable[tuple[str, float]]:
        """One text's (phrase, score) pairs."""
        pairs: Iterable[tuple[str, float]] = self._function(text, **self._options)
        return pairs

    def checksums(self) -> dict[str, str]:
        """A new release of the package may give other keywords."""
        package = self._entry_point.dist
        return {"method": f"{self._entry_point.value} {package.version if package else ''}"}
