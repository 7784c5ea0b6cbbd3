"""NumPy archives, in which models are stored. One may come from a stranger, so it runs no code and is checked."""

import io
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

DATA = Path(__file__).parents[1] / "data"
"""The models and word lists that ship in the wheel."""
_LARGEST_NUMBER = 1e9


class Arrays(dict[str, NDArray[Any]]):
    """Arrays by name. Whatever is wrong with them is a ValueError, worded to follow "The file cannot be used:"."""

    @classmethod
    def from_bytes(cls, data: bytes, most_bytes: int) -> Self:
        """Read an archive, unless it would unpack to more than `most_bytes`."""
        try:
            with np.lib.npyio.NpzFile(io.BytesIO(data), allow_pickle=False) as archive:
                if archive.zip and sum(member.file_size for member in archive.zip.infolist()) <= most_bytes:
                    return cls({name: np.asarray(array) for name, array in archive.items()})
        except Exception as error:  # zipfile and numpy raise a dozen kinds for damaged input.
            raise ValueError("it is damaged, or was not made by es-ake") from error
        raise ValueError(f"it unpacks to more than {most_bytes >> 20} MB")

    def checked(self, name: str, dtype: type, *shape: int | None) -> NDArray[Any]:
        """One array, checked, because kernels trust what they are given. None stands for any length."""
        array = self.get(name)
        if array is None or array.dtype != dtype or array.ndim != len(shape):
            raise ValueError(f"its '{name}' is missing or of the wrong type")
        if any(wanted not in (None, size) for wanted, size in zip(shape, array.shape, strict=True)):
            raise ValueError(f"its '{name}' has the wrong size")
        if array.dtype.kind == "f" and not float(np.abs(array).max(initial=0)) <= _LARGEST_NUMBER:
            raise ValueError(f"its '{name}' holds something that is not a number, or is far too large")
        return np.asarray(array, order="C")


def pack(strings: Iterable[str]) -> NDArray[np.uint8]:
    """Strings without line breaks as one array, which needs no pickle."""
    return np.frombuffer("\n".join(strings).encode(), np.uint8)


def unpack(packed: NDArray[np.uint8]) -> list[str]:
    """The reverse of `pack`."""
    return packed.tobytes().decode().split("\n") if len(packed) else []
