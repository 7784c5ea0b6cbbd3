"""Boilerplate and blocked phrases, for tags. Masking a token's `uses` does not stop those, as they ignore grammar."""

from collections.abc import Callable, Mapping, Sequence

from es_ake.kernels import Array
from es_ake.methods.default.implied import Label
from es_ake.text.batch import Batch
from es_ake.text.keys import term_keys


class Bans:
    """What no tag may be made of."""

    def __init__(self, masks: Sequence[Callable[[Batch], None]], blocked: Sequence[str], language: str) -> None:
        self._masks = masks
        self._blocked = [f" {key} " for key in term_keys(blocked, language)]

    def free_tokens(self, batch: Batch) -> Array:
        """0 for each token that is masked, and 1 for the others."""
        return batch.free_tokens(self._masks)

    def blocked_rows(self, labels: Mapping[int, Label]) -> list[int]:
        """The rows whose label holds a blocked phrase."""
        if not self._blocked:
            return []
        return [row for row, label in labels.items() if any(map(f" {label.key} ".__contains__, self._blocked))]
