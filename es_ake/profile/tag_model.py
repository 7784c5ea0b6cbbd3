"""The tag model: what was learned from a collection's tags, as the arrays of a profile."""

from typing import NamedTuple, Self

import numpy as np

from es_ake.numeric.jit import Array
from es_ake.numeric.mlp import Layers, layers_from_arrays, layers_to_arrays
from es_ake.numeric.npz import Arrays, pack, unpack
from es_ake.text.languages.codes import language_code

SEEN, CHOSEN, EXPECTED = range(3)

_MAX_TAGS_PER_WORD = 256
_MAX_INPUTS = 1024


class CandidateCounts(NamedTuple):
    """How phrases, or the phrases that hold a word, fared as candidates."""

    hashes: Array  # uint64
    counts: Array  # float32 (hashes, 3): times SEEN, times CHOSEN as a tag, and times that the default ranker EXPECTED


class Associations(NamedTuple):
    """The tags that each counted word points to. Word n has those from starts[n] up to starts[n + 1]."""

    rarities: Array  # float32 (words)
    starts: Array  # int32 (words + 1)
    tags: Array  # int32 (links): positions in the profile's tags
    weights: Array  # float16 (links)


class TunedNetwork(NamedTuple):
    """It gives a candidate's log-odds, and the weight of the default ranker's."""

    inputs: list[str]
    """By name, so that it still works in a release that has more features."""
    means: Array
    """Each input's mean in training. The format requires them."""
    layers: Layers


class TagModel(NamedTuple):
    """All that the tuned ranker needs, besides the tags."""

    language: str
    generation: int
    """That of the default ranker whose shortlist, features and scores it was trained on."""
    implies: bool
    """Whether documents get tags that they do not contain."""
    drops_fragments: bool
    nesting_cost: float
    """These two are the Overlaps of its rankings."""
    phrases: CandidateCounts
    words: CandidateCounts
    associations: Associations
    network: TunedNetwork
    implied_threshold: float = 0.0
    """The least score of a tag that the text does not contain. The first release had none."""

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
            "ranker_generation": np.array(self.generation, np.int64),
            "implied_threshold": np.array(self.implied_threshold, np.float64),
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
        # The first release had one ranker, and did not name it.
        generation = int(arrays.checked("ranker_generation", np.int64)) if "ranker_generation" in arrays else 1
        rules = bool(implies), bool(drops_fragments), nesting_cost
        threshold = float(arrays.checked("implied_threshold", np.float64)) if "implied_threshold" in arrays else 0.0
        return cls(language, generation, *rules, phrases, words, associations, network, threshold)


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
        raise ValueError("its 'cue_weights' or 'cue_rarities' are negative")
    return Associations(rarities, starts, tags, weights)


def _read_network(arrays: Arrays) -> TunedNetwork:
    names = arrays.checked("tuned_inputs", np.uint8, None)
    if not len(names) or np.count_nonzero(names == ord("\n")) >= _MAX_INPUTS:
        raise ValueError("its network has the wrong size")
    inputs = unpack(names)
    if len(layers := layers_from_arrays("tuned", arrays, len(inputs), 2)) != 2:
        raise ValueError("its network has the wrong size")
    return TunedNetwork(inputs, arrays.checked("tuned_means", np.float32, len(inputs)), layers)
