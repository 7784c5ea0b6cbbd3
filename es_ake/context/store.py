"""Classifier files: arrays in a NumPy archive, checked before any kernel reads them."""

import re
import zipfile
from functools import cache
from pathlib import Path

import numpy as np

from es_ake.context.classifier import NONE, Classifier, Model
from es_ake.errors import RefusedError
from es_ake.files import atomic_write
from es_ake.shipped import DATA, pack, unpack

FORMAT_VERSION = 1
SHIPPED = DATA / "contexts.npz"
MAX_CONTEXTS = 100

_MAX_BYTES = 50_000_000
_NAME = re.compile(r"\w[\w-]{0,63}")
_SUFFIX = ".npz"


def is_context_name(name: str) -> bool:
    """Whether a context can have this name. `auto` and `none` mean something else to `--context`."""
    return bool(_NAME.fullmatch(name)) and name not in (NONE, "auto")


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
            format=FORMAT_VERSION,
            names=pack(classifier.names),
            languages=pack(classifier.languages),
            **classifier.model._asdict(),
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


def _read(path: Path) -> tuple[list[str], list[str], Model]:
    with path.open("rb") as file:
        try:
            with np.lib.npyio.NpzFile(file, allow_pickle=False) as arrays:
                # Nothing compressed is opened, so a small file cannot unpack to a huge one.
                if path.stat().st_size > _MAX_BYTES or any(
                    part.compress_type for part in zipfile.ZipFile(file).filelist
                ):
                    raise ValueError
                if (version := int(arrays["format"])) > FORMAT_VERSION:
                    raise RefusedError(f"The classifier {path} has format {version}, from a later es-ake. Upgrade.")
                names, languages = unpack(arrays["names"]), unpack(arrays["languages"])
                model = Model(*(arrays[name] for name in Model._fields))
            if not _is_sound(names, model):
                raise ValueError
        except RefusedError:
            raise
        except Exception as error:  # zipfile and numpy raise a dozen kinds for damaged input.
            raise RefusedError(
                f"The classifier {path} is damaged, or was not made by es-ake. Copy it or train it again."
            ) from error
    return names, languages, model


def _is_sound(names: list[str], model: Model) -> bool:
    """Kernels do not check their indices, so every shape is checked here."""
    words, contexts = len(model.words), len(names)
    layout = [(np.uint32, (words,)), (np.int8, (words, contexts)), *[(np.float32, (contexts,))] * 3]
    return bool(
        0 < len(set(names)) == contexts <= MAX_CONTEXTS
        and all(map(is_context_name, names))
        and all(array.dtype.isnative for array in model)
        and [(array.dtype.type, array.shape) for array in model] == layout
        and (model.words[1:] > model.words[:-1]).all()
        and np.isfinite([model.scale, model.bias, model.lean]).all()
    )
