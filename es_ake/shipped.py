"""The data files that ship in the wheel, and how lists of strings are kept in them."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

DATA = Path(__file__).parent / "data"


def pack(strings: Iterable[str]) -> NDArray[np.uint8]:
    """Strings without line breaks as one array, which needs no pickle."""
    return np.frombuffer("\n".join(strings).encode(), np.uint8)


def unpack(packed: NDArray[np.uint8]) -> list[str]:
    """The reverse of `pack`."""
    return packed.tobytes().decode().split("\n") if len(packed) else []
