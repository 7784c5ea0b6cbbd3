"""What a collection's tags taught, as the arrays of a profile."""

from typing import NamedTuple, Self

import numpy as np

from es_ake.numeric.jit import Array
from es_ake.numeric.mlp import Layers, layers_to_arrays
from es_ake.numeric.npz import Arrays, pack, unpack
from es_ake.text.languages.codes import language_code

SEEN, CHOSEN, EXPECTED = range(3)

_MAX_TAGS_PER_WORD = 256
_MAX_UNITS = 256
_MAX_INPUTS = 1024


class CandidateCounts(NamedTuple):
    """How phrases, or the phrases that hold a word, fared as candidates."""

    hashes: Array
    counts: Array
    """A row for each: times SEEN, times CHOSEN as a tag, and the times that the default ranker EXPECTED."""


class Associations(NamedTuple):
    """The tags that each counted word points to. Word n has those from starts[n] up to starts[n + 1]."""

    rarities: Array
    starts: Array
    tags: Array
    """Positions in the profile's tags."""
    weights: Array


class TunedNetwork(NamedTuple):
    """It gives a candidate's log-odds, and the weight of the default ranker's."""

    inputs: list[str]
    """By name, so that it still works in a release that has other features."""
    means: Array
    layers: Layers
    """The weights and biases of each of the two."""

    def reading(self, inputs: list[str]) -> Layers:
        """The layers for these inputs. One that is missing counts as its mean, and a new one is ignored."""
        (weights, biases), *rest = self.layers
        is_missing = np.array([name not in inputs for name in self.inputs])
        columns = [self.inputs.index(name) if name in self.inputs else -1 for name in inputs]
        reordered = np.pad(weights, ((0, 0), (0, 1))).take(columns, axis=1)
        return [(reordered, biases + (weights * (self.means * is_missing)).sum(axis=1)), *rest]


class TagModel(NamedTuple):
    """All that the tuned ranker needs, besides the tags."""

    language: str
    implies: bool
    """Whether documents get tags that they do not contain."""
    drops_fragments: bool
    nesting_cost: float
    """These two are the Overlaps of its rankings."""
    phrases: CandidateCounts
    words: CandidateCounts
    associations: Associations
    network: TunedNetwork

    def arrays(self) -> dict[str, Array]:
        """The reverse of `read`."""
        parts = {
            "habit_phrase": self.phrases._asdict(),
            "habit_word": self.words._asdict(),
            "cue": self.associations._asdict(),
        }
        return {
            "habit_language": pack([self.language]),
            "habit_rules": np.array([self.implies, self.drops_fragments, self.nesting_cost], np.float64),
            "tuned_inputs": pack(self.network.inputs),
            "tuned_means": self.network.means,
            **{f"{part}_{name}": array for part, arrays in parts.items() for name, array in arrays.items()},
            **layers_to_arrays("tuned", self.network.layers),
        }

    @classmethod
    def read(cls, arrays: Arrays, tag_count: int) -> Self:
        """A profile's tag model, with every size and index checked."""
        implies, drops_fragments, nesting_cost = arrays.checked("habit_rules", np.float64, 3).tolist()
        if not 0 <= nesting_cost <= 1:
            raise ValueError("its 'habit_rules' are out of range")
        language = arrays.checked("habit_language", np.uint8, None).tobytes().decode()
        if language_code(language) != language:
            raise ValueError("its 'habit_language' is no language")
        phrases, words = _read_counts(arrays, "habit_phrase"), _read_counts(arrays, "habit_word")
        associations, network = _read_associations(arrays, len(words.hashes), tag_count), _read_network(arrays)
        return cls(language, bool(implies), bool(drops_fragments), nesting_cost, phrases, words, associations, network)


def _read_counts(arrays: Arrays, name: str) -> CandidateCounts:
    hashes = arrays.checked(f"{name}_hashes", np.uint64, None)
    counts = arrays.checked(f"{name}_counts", np.float32, len(hashes), 3)
    if (counts < 0).any():
        raise ValueError(f"its '{name}_counts' are negative")
    return CandidateCounts(hashes, counts)


def _read_associations(arrays: Arrays, words: int, tag_count: int) -> Associations:
    starts = arrays.checked("cue_starts", np.int32, words + 1)
    lengths = np.diff(starts.astype(np.int64))
    if starts[0] != 0 or (lengths < 0).any() or (lengths > _MAX_TAGS_PER_WORD).any():
        raise ValueError("its 'cue_starts' are out of order")
    tags = arrays.checked("cue_tags", np.int32, starts[-1])
    if (tags < 0).any() or (tags >= tag_count).any():
        raise ValueError("its 'cue_tags' name a tag that it lacks")
    weights = arrays.checked("cue_weights", np.float16, len(tags))
    rarities = arrays.checked("cue_rarities", np.float32, words)
    if (weights < 0).any() or (rarities < 0).any():
        raise ValueError("its cues are negative")
    return Associations(rarities, starts, tags, weights)


def _read_network(arrays: Arrays) -> TunedNetwork:
    names = arrays.checked("tuned_inputs", np.uint8, None)
    hidden = arrays.checked("tuned_biases_0", np.float32, None)
    if not 0 < len(hidden) <= _MAX_UNITS or not len(names) or np.count_nonzero(names == ord("\n")) >= _MAX_INPUTS:
        raise ValueError("its network has the wrong size")
    inputs = unpack(names)
    layers = [
        (arrays.checked("tuned_weights_0", np.float32, len(hidden), len(inputs)), hidden),
        (
            arrays.checked("tuned_weights_1", np.float32, 2, len(hidden)),
            arrays.checked("tuned_biases_1", np.float32, 2),
        ),
    ]
    return TunedNetwork(inputs, arrays.checked("tuned_means", np.float32, len(inputs)), layers)
