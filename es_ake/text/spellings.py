"""How one collection spells its phrases, and which of them are one. It is part of a profile, and `search` reads it."""

from collections.abc import Mapping
from typing import Any, TypeAlias

from numpy import uint8
from numpy.typing import NDArray

from es_ake.numeric.npz import Arrays, pack, unpack

Spellings: TypeAlias = Mapping[str, Mapping[str, str]]
"""For each language, the collection's value for a wording or for a value that the phrase alone would get."""

LARGEST_PROFILE = 256 * 2**20
_LONGEST_LINE = 600


def is_usable_spelling(language: str, form: str, value: str) -> bool:
    """Whether an entry is fit to be written to documents and terminals."""
    line = language + form + value
    return bool(language and form and value) and len(line) <= _LONGEST_LINE and line.isprintable()


def spelling_arrays(spellings: Spellings) -> dict[str, NDArray[Any]]:
    """The reverse of `read_spellings`."""
    entries = ((code, form, value) for code, table in spellings.items() for form, value in table.items())
    return {"spellings": pack("\t".join(entry) for entry in entries if is_usable_spelling(*entry))}


def read_spellings(arrays: Arrays) -> Spellings:
    """A profile's spellings, commonest first. One from the first release has none."""
    spellings: dict[str, dict[str, str]] = {}
    for line in unpack(arrays.checked("spellings", uint8, None)) if "spellings" in arrays else ():
        if len(entry := line.split("\t")) != 3 or not is_usable_spelling(*entry):
            raise ValueError("its 'spellings' are damaged")
        spellings.setdefault(entry[0], {})[entry[1]] = entry[2]
    return spellings
