"""The profile, and its file: a zip of arrays, which can run no code."""

import hashlib
import io
import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from es_ake.errors import RefusedError
from es_ake.files import atomic_write
from es_ake.numeric.jit import Array
from es_ake.numeric.npz import Arrays
from es_ake.profile.boilerplate import Boilerplate
from es_ake.profile.frequencies import Frequencies
from es_ake.profile.statistics import read_statistics
from es_ake.profile.tag_model import TagModel
from es_ake.profile.tags import read_tags
from es_ake.profile.topic_model import TopicModel
from es_ake.text.batch import Batch
from es_ake.text.keys import check_key_version
from es_ake.text.spellings import LARGEST_PROFILE, read_spellings
from es_ake.text.values import Valuer

FORMAT_VERSION = 1


class Profile:
    """What was learned from one collection. It never changes, so every worker gives the same result."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.arrays = arrays = Arrays({"format": np.array([FORMAT_VERSION], np.int64), **arrays})
        if (version := arrays.checked("format", np.int64, 1)[0]) > FORMAT_VERSION:
            raise ValueError(f"it has format {version}, from a later es-ake")
        check_key_version(arrays)
        self.documents, self.words = arrays.checked("totals", np.int64, 2).tolist()
        """The size of the sample that it was learned from."""
        if self.documents < 1 or self.words < 0:
            raise ValueError("its 'totals' are out of range")
        self.frequencies = Frequencies.read(arrays)
        self.boilerplate = Boilerplate.read(arrays)
        self.spellings = read_spellings(arrays)
        self.statistics = read_statistics(arrays)
        """By language, what the default method knows of the collection's phrases."""
        self.tags = read_tags(arrays) if "tags" in arrays else {}
        """The learned tags in their usual spellings, commonest first, and how many documents had each."""
        self.tag_model = TagModel.read(arrays, len(self.tags)) if self.tags and "habit_language" in arrays else None
        """None unless learning from tags helped."""
        self.topic_model = TopicModel.read(arrays) if "topic_names" in arrays else None

    @classmethod
    def from_bytes(cls, data: bytes, name: str = "The profile") -> Self:
        """Read what `to_bytes` gave."""
        try:
            return cls(Arrays.from_bytes(data, LARGEST_PROFILE))
        except ValueError as error:
            raise RefusedError(f"{name} cannot be used: {error}. Make one with `es-ake learn`.") from error

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a profile file."""
        try:
            with Path(path).open("rb") as file:
                return cls.from_bytes(file.read(LARGEST_PROFILE), f"The profile {path}")
        except OSError as error:
            raise RefusedError(f"Cannot read the profile {path}: {error.strerror}.") from error

    def to_bytes(self) -> bytes:
        """The profile as the content of a file."""
        buffer = io.BytesIO()
        np.savez_compressed(buffer, allow_pickle=False, **self.arrays)
        return buffer.getvalue()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a profile file."""
        with atomic_write(Path(path)) as file:
            file.write(self.to_bytes())

    def __reduce__(self) -> tuple[type[Self], tuple[dict[str, Array]]]:
        return type(self), (dict(self.arrays),)

    @cached_property
    def checksum(self) -> str:
        """Of the content, however it was compressed."""
        digest = hashlib.sha256()
        for name, array in sorted(self.arrays.items()):
            digest.update(f"{name}{array.shape}".encode() + array.tobytes())
        return digest.hexdigest()

    def valuer(self, language: str, synonyms: Mapping[str, Sequence[str]] | None = None) -> Valuer:
        """Gives values as this collection spells them."""
        tags = self.tags if self.tag_model and self.tag_model.language == language else ()
        return Valuer(language, self.spellings.get(language), synonyms, tags)

    def mask_boilerplate(self, batch: Batch) -> None:
        """Keep the batch's footers, headings and placeholders out of every phrase."""
        if len(found := self.boilerplate.tokens_in(batch)):
            batch.mask(found)
