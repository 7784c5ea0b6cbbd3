"""A ranker's model file: its networks, the features that they read, its languages and its selection constants."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple, Self

import msgspec
import numpy as np

from es_ake.errors import RefusedError
from es_ake.methods.default.features.schema import COLUMN, FEATURES, FEATURES_WITHOUT_VECTORS, SURFACE_FEATURES, span
from es_ake.numeric.mlp import Layers, layers_from_arrays, layers_to_arrays, rewired
from es_ake.numeric.npz import DATA, Arrays

GENERATION = 2
"""The folder of data/rankers that is the default. Earlier ones stay, for the profiles that were tuned on them."""
SIGNALS = {
    "in wikipedia": "wikipedia",
    "not in wikipedia": "wikipedia",
    "in a thesaurus": "thesaurus",
    "not in a thesaurus": "thesaurus",
    "preferred": "thesaurus",
}
"""What vocabularies say of a phrase, and which kind says it. Ranking has an output for each, after the base score."""

_MAX_BYTES = 16 * 2**20


class Factors(NamedTuple):
    """What `favour_whole_phrases` multiplies a score by."""

    plain_word: float
    modifier: float
    enclosed: float


class Selection(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The constants that were chosen together with a model's weights."""

    min_shortlist: int
    max_shortlist: int
    tokens_per_place: int
    """A text that is longer than an abstract gets one more place on its shortlist for this many tokens."""
    min_score: float
    drops_fragments: bool
    nesting_cost: float
    """These two are the Overlaps of its rankings."""
    subject_bonus: float = 0.0
    """The most, in log-odds, that being a subject of the collection helps a phrase on to the shortlist."""
    factors: Factors | None = None
    stock_phrases: tuple[str, ...] = ()
    """The keys of phrases that are never keywords."""


class Description(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """All that a model file holds besides weights."""

    languages: tuple[str, ...]
    """Empty in the model for every other language."""
    screen_features: list[str]
    rank_features: list[str]
    signals: list[str]
    selection: Selection


class Papers(NamedTuple):
    """Scholars and indexers want other keywords than bloggers and editors do, so their texts have their own network."""

    gate: Layers
    """Above 0 for a text that reads as theirs do. It takes any one of the text's rows."""
    rank: Layers


@dataclass(frozen=True)
class RankerModel:
    """A small network that screens every candidate, and a larger one that ranks the shortlist."""

    description: Description
    screen: Layers
    rank: Layers
    papers: Papers | None = None

    @cached_property
    def wired(self) -> tuple[Layers, Layers]:
        """The two networks for the columns that this release computes. Unread ones at the end are left out."""
        about = self.description
        width = max(len(FEATURES_WITHOUT_VECTORS), *(COLUMN.get(name, 0) + 1 for name in about.rank_features))
        # The topic and the likenesses are worked out from the whole of the phrase's vector.
        width = width if width == len(FEATURES_WITHOUT_VECTORS) else max(width, span("phrase")[1])
        screen = rewired(self.screen, about.screen_features, SURFACE_FEATURES)
        return screen, rewired(self.rank, about.rank_features, FEATURES[:width])

    @cached_property
    def wired_papers(self) -> Papers | None:
        """Likewise."""
        columns = FEATURES[: self.wired[1][0][0].shape[1]]
        return self.papers and Papers(*(rewired(own, self.description.rank_features, columns) for own in self.papers))

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read a model file, and refuse one that does not fit this release's features."""
        try:
            arrays = Arrays.from_bytes(path.read_bytes(), _MAX_BYTES)
            about = msgspec.json.decode(arrays.checked("description", np.uint8, None).tobytes(), type=Description)
            if about.signals != list(SIGNALS):
                raise ValueError("it weighs other vocabulary matches than this es-ake does")
            screen = layers_from_arrays("screen", arrays, len(about.screen_features), 1)
            sizes, papers = (len(about.rank_features), 1 + len(SIGNALS)), None
            if "gate_weights_0" in arrays:
                gate = layers_from_arrays("gate", arrays, len(about.rank_features), 1)
                papers = Papers(gate, layers_from_arrays("papers", arrays, *sizes))
            model = cls(about, screen, layers_from_arrays("rank", arrays, *sizes), papers)
            _ = model.wired
        except (ValueError, msgspec.DecodeError) as error:
            raise RefusedError(f"The ranker {path} cannot be used: {error}.") from error
        return model

    def save(self, path: Path) -> None:
        """Write a model file."""
        arrays = layers_to_arrays("screen", self.screen) | layers_to_arrays("rank", self.rank)
        if self.papers:
            arrays |= layers_to_arrays("gate", self.papers.gate) | layers_to_arrays("papers", self.papers.rank)
        arrays["description"] = np.frombuffer(msgspec.json.encode(self.description), np.uint8)
        np.savez(path, allow_pickle=False, **arrays)


@cache
def shipped_models(generation: int) -> list[RankerModel]:
    """The models of one generation."""
    if not (paths := sorted(DATA.glob(f"rankers/{generation}/*.npz"))):
        raise RefusedError(f"The profile was tuned on ranker {generation}, from a later es-ake. Upgrade.")
    return list(map(RankerModel.load, paths))


def model_for(language: str, models: Iterable[RankerModel]) -> RankerModel:
    """The first model that names a language, or else the first that names none."""
    serving = [model for model in models if language in (model.description.languages or [language])]
    return min(serving, key=lambda model: not model.description.languages)
