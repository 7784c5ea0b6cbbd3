"""What a collection's tags taught, as the arrays of a profile."""

from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from es_ake.kernels import Array
from es_ake.methods.base import Overlaps
from es_ake.methods.default.network import Layers, layers_to_arrays
from es_ake.shipped import pack, unpack

if TYPE_CHECKING:
    from es_ake.profile.profile import Profile

MOST_TAGS, LONGEST_TAG = 100_000, 120
SEEN, CHOSEN, EXPECTED = range(3)

_MOST_CUES_A_WORD, _MOST_UNITS, _MOST_INPUTS = 256, 256, 1024


class Tallies(NamedTuple):
    """How phrases, or the phrases that hold a word, fared as candidates."""

    hashes: Array
    counts: Array
    """A row for each: times SEEN, times CHOSEN as a tag, and the times that the default ranker EXPECTED."""


class Cues(NamedTuple):
    """The tags that each tallied word points to. Word n has those from starts[n] up to starts[n + 1]."""

    rarities: Array
    starts: Array
    tags: Array
    """Positions in the profile's tags."""
    weights: Array


class Network(NamedTuple):
    """It gives a candidate's log-odds, and the weight of the default ranker's."""

    inputs: list[str]
    """By name, so that it still works in a release that has other features."""
    means: Array
    layers: Layers

    def reading(self, inputs: list[str]) -> Layers:
        """The layers for these inputs. One that is missing counts as its mean, and a new one is ignored."""
        (weights, biases), *rest = self.layers
        is_missing = np.array([name not in inputs for name in self.inputs])
        columns = [self.inputs.index(name) if name in self.inputs else -1 for name in inputs]
        reordered = np.pad(weights, ((0, 0), (0, 1))).take(columns, axis=1)
        return [(reordered, biases + (weights * (self.means * is_missing)).sum(axis=1)), *rest]


class Habits(NamedTuple):
    """All that the tuned ranker needs, besides the tags."""

    language: str
    implies: bool
    """Whether documents get tags that they do not contain."""
    overlaps: Overlaps
    phrases: Tallies
    words: Tallies
    cues: Cues
    network: Network

    def arrays(self) -> dict[str, Array]:
        """The reverse of `read`."""
        parts = {"habit_phrase": self.phrases._asdict(), "habit_word": self.words._asdict(), "cue": self.cues._asdict()}
        return {
            "habit_language": pack([self.language]),
            "habit_rules": np.array([self.implies, *self.overlaps], np.float64),
            **{f"{part}_{name}": array for part, arrays in parts.items() for name, array in arrays.items()},
            "tuned_inputs": pack(self.network.inputs),
            "tuned_means": self.network.means,
            **layers_to_arrays("tuned", self.network.layers),
        }

    @classmethod
    def read(cls, profile: "Profile") -> Self:
        """A profile's habits, with every size and index checked."""
        implies, drops_fragments, nesting_cost = profile.array("habit_rules", np.float64, 3).tolist()
        if not 0 <= nesting_cost <= 1:
            raise ValueError("its 'habit_rules' are out of range")
        words = _read_tallies(profile, "habit_word")
        return cls(
            profile.array("habit_language", np.uint8, None).tobytes().decode(),
            bool(implies),
            Overlaps(bool(drops_fragments), nesting_cost),
            _read_tallies(profile, "habit_phrase"),
            words,
            _read_cues(profile, len(words.hashes)),
            _read_network(profile),
        )


def tag_arrays(tags: dict[str, int]) -> dict[str, Array]:
    """The reverse of `read_tags`."""
    return {"tags": pack(tags), "tag_counts": np.array(list(tags.values()), np.int32)}


def read_tags(profile: "Profile") -> dict[str, int]:
    """A profile's tags and their counts."""
    packed = profile.array("tags", np.uint8, None)
    if np.count_nonzero(packed == ord("\n")) >= MOST_TAGS:
        raise ValueError(f"it has more than {MOST_TAGS:,} tags")
    spellings = unpack(packed)
    counts = profile.array("tag_counts", np.int32, len(spellings))
    if not all(map(is_usable_tag, spellings)) or len(set(spellings)) < len(spellings) or (counts < 1).any():
        raise ValueError("its 'tags' are damaged")
    return dict(zip(spellings, counts.tolist(), strict=True))


def is_usable_tag(spelling: str) -> bool:
    """Whether it is fit to be written to documents and terminals."""
    return len(spelling) <= LONGEST_TAG and spelling.isprintable() and any(map(str.isalnum, spelling))


def _read_tallies(profile: "Profile", name: str) -> Tallies:
    hashes = profile.array(f"{name}_hashes", np.uint64, None)
    counts = profile.array(f"{name}_counts", np.float32, len(hashes), 3)
    if (counts < 0).any():
        raise ValueError(f"its '{name}_counts' are negative")
    return Tallies(hashes, counts)


def _read_cues(profile: "Profile", words: int) -> Cues:
    starts = profile.array("cue_starts", np.int32, words + 1)
    lengths = np.diff(starts.astype(np.int64))
    if starts[0] != 0 or (lengths < 0).any() or (lengths > _MOST_CUES_A_WORD).any():
        raise ValueError("its 'cue_starts' are out of order")
    tags = profile.array("cue_tags", np.int32, starts[-1])
    if (tags < 0).any() or (tags >= len(profile.tags)).any():
        raise ValueError("its 'cue_tags' name a tag that it lacks")
    weights = profile.array("cue_weights", np.float16, len(tags))
    rarities = profile.array("cue_rarities", np.float32, words)
    if (weights < 0).any() or (rarities < 0).any():
        raise ValueError("its cues are negative")
    return Cues(rarities, starts, tags, weights)


def _read_network(profile: "Profile") -> Network:
    names = profile.array("tuned_inputs", np.uint8, None)
    hidden = profile.array("tuned_biases_0", np.float32, None)
    if not 0 < len(hidden) <= _MOST_UNITS or not len(names) or np.count_nonzero(names == ord("\n")) >= _MOST_INPUTS:
        raise ValueError("its network has the wrong size")
    inputs = unpack(names)
    layers = [
        (profile.array("tuned_weights_0", np.float32, len(hidden), len(inputs)), hidden),
        (profile.array("tuned_weights_1", np.float32, 2, len(hidden)), profile.array("tuned_biases_1", np.float32, 2)),
    ]
    return Network(inputs, profile.array("tuned_means", np.float32, len(inputs)), layers)
