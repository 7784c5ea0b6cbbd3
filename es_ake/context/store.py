"""Classifier files: arrays in a NumPy archive, checked before any kernel reads them."""

import re
from functools import cache
from pathlib import Path

import numpy as np

from es_ake.context.classifier import NO_CONTEXT, Classifier, Weights
from es_ake.errors import RefusedError
from es_ake.files import atomic_write
from es_ake.numeric.npz import DATA, Arrays, pack, unpack
from es_ake.text.keys import KEY_VERSION, check_key_version

FORMAT_VERSION = 1
SHIPPED = DATA / "contexts.npz"
MAX_CONTEXTS = 100

_MAX_BYTES = 48 * 2**20
_NAME = re.compile(r"\w[\w-]{0,63}")
_SUFFIX = ".npz"
_WEIGHT_ARRAYS = ("words", "weights", "scale", "bias", "lean")


def is_context_name(name: str) -> bool:
    """Whether a context can have this name. `auto` and `none` mean something else to `--context`."""
    return bool(_NAME.fullmatch(name)) and name not in (NO_CONTEXT, "auto")


def classifier_path(name_or_path: str, home: Path) -> Path:
    """Where a classifier is kept: under `home`, unless it is named by a path that ends in .npz."""
    if name_or_path.lower().endswith(_SUFFIX):
        return Path(name_or_path).expanduser()
    if not _NAME.fullmatch(name_or_path):
        raise RefusedError(
            f"{name_or_path!r} cannot name a classifier. "
            f"Use up to 64 letters, digits, hyphens and underscores, or a path that ends in {_SUFFIX}."
        )
    return home / "classifiers" / f"{name_or_path.lower()}{_SUFFIX}"


def path_to_train(name_or_path: str, home: Path) -> Path:
    """The same for a new classifier, which may replace an old one but no other file."""
    path = classifier_path(name_or_path, home)
    if path.exists() and path == Path(name_or_path).expanduser():
        try:
            _read(path)
        except RefusedError as error:
            raise RefusedError(f"{path} exists and is not a classifier. Remove it, or choose another name.") from error
    return path


def save_classifier(classifier: Classifier, path: Path) -> None:
    """Publish a classifier, replacing any at `path`."""
    with atomic_write(path) as file:
        np.savez(
            file,
            allow_pickle=False,
            format=FORMAT_VERSION,
            key_version=KEY_VERSION,
            names=pack(classifier.names),
            languages=pack(classifier.languages),
            **dict(zip(_WEIGHT_ARRAYS, classifier.model, strict=True)),
        )


def load_classifier(name_or_path: str | None, home: Path) -> Classifier:
    """A classifier that `es-ake context train` saved, or with None the shipped one."""
    if name_or_path is None:
        return _shipped()
    path = classifier_path(name_or_path, home)
    if not path.is_file():
        trained = ", ".join(sorted(file.stem for file in home.glob(f"classifiers/*{_SUFFIX}"))) or "none"
        raise RefusedError(f"There is no classifier {path}. `es-ake context train` makes one. Trained: {trained}.")
    return Classifier(*_read(path), [path] if path.is_relative_to(home) else [])


@cache
def _shipped() -> Classifier:
    return Classifier(*_read(SHIPPED))


def _read(path: Path) -> tuple[list[str], list[str], Weights]:
    try:
        with path.open("rb") as file:
            arrays = Arrays.from_bytes(file.read(_MAX_BYTES), _MAX_BYTES)
        if (version := int(arrays.checked("format", np.int64))) > FORMAT_VERSION:
            raise RefusedError(f"The classifier {path} has format {version}, from a later es-ake. Upgrade.")
        check_key_version(arrays)
        names, languages = (unpack(arrays.checked(name, np.uint8, None)) for name in ("names", "languages"))
        if not (0 < len(set(names)) == len(names) <= MAX_CONTEXTS and all(map(is_context_name, names))):
            raise ValueError("its contexts have bad names")
        words = arrays.checked("words", np.uint32, None)
        if (words[1:] <= words[:-1]).any():
            raise ValueError("its words are out of order")
        weights = arrays.checked("weights", np.int8, len(words), len(names))
        scale, bias, prior_shift = (arrays.checked(name, np.float32, len(names)) for name in _WEIGHT_ARRAYS[2:])
    except ValueError as error:
        raise RefusedError(f"The classifier {path} cannot be used: {error}. Copy it or train it again.") from error
    return names, languages, Weights(words, weights, scale, bias, prior_shift)
