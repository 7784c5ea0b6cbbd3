"""Reading the arrays of a profile, which may come from a stranger."""

import numpy as np

from es_ake.kernels import Array

_LARGEST_NUMBER = 1e9


class Arrays(dict[str, Array]):
    """Arrays by name."""

    def checked(self, name: str, dtype: type, *shape: int | None) -> Array:
        """One array, checked, because kernels trust what they are given. None stands for any length."""
        array = self.get(name)
        if array is None or array.dtype != dtype or array.ndim != len(shape):
            raise ValueError(f"its '{name}' is missing or of the wrong type")
        if any(wanted not in (None, size) for wanted, size in zip(shape, array.shape, strict=True)):
            raise ValueError(f"its '{name}' has the wrong size")
        if array.dtype.kind == "f" and not float(np.abs(array).max(initial=0)) <= _LARGEST_NUMBER:
            raise ValueError(f"its '{name}' holds something that is not a number, or is far too large")
        return np.ascontiguousarray(array)
