import contextlib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from es_ake.context import load_classifier
from es_ake.context.store import save_classifier
from es_ake.errors import RefusedError
from es_ake.numeric.npz import pack

FORMAT_1 = Path(__file__).with_name("format_1.npz")


def test_a_format_1_file_still_knows_its_words(classify, tmp_path):
    classifier = load_classifier(str(FORMAT_1), tmp_path)
    texts = "Simmer the onions in butter.", "The violins open the symphony.", "Hello there."
    assert classify(classifier, *texts) == [("cooking",), ("music",), ()]
    assert classifier.files == []


def test_a_saved_classifier_is_found_by_name(tmp_path):
    original = load_classifier(str(FORMAT_1), tmp_path)
    save_classifier(original, tmp_path / "classifiers" / "desks.npz")
    loaded = load_classifier("Desks", tmp_path)
    assert loaded.files == [tmp_path / "classifiers" / "desks.npz"]
    assert loaded.checksum == original.checksum != load_classifier(None, tmp_path).checksum
    with pytest.raises(RefusedError, match="Trained: desks"):
        load_classifier("desk", tmp_path)


def test_a_name_cannot_leave_the_home_folder(tmp_path):
    with pytest.raises(RefusedError, match="cannot name a classifier"):
        load_classifier("../desks", tmp_path)


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("format", lambda array: array + 1, "later es-ake"),
        ("weights", lambda array: array[:-1], "cannot be used"),
        ("weights", lambda array: array.astype(object), "cannot be used"),
        ("words", lambda array: array[::-1], "cannot be used"),
        ("bias", lambda array: array * np.nan, "cannot be used"),
        ("names", lambda _: pack(["cooking"]), "cannot be used"),
        ("names", lambda _: pack(["cooking", "\x1b[2J"]), "cannot be used"),
    ],
)
def test_arrays_that_do_not_fit_are_refused(tmp_path, name, change, message):
    with np.load(FORMAT_1) as arrays:
        np.savez(tmp_path / "odd.npz", **dict(arrays) | {name: change(arrays[name])})
    with pytest.raises(RefusedError, match=message):
        load_classifier(str(tmp_path / "odd.npz"), tmp_path)


def test_a_classifier_stores_its_key_version_and_another_is_refused(tmp_path):
    save_classifier(load_classifier(str(FORMAT_1), tmp_path), tmp_path / "new.npz")
    with np.load(tmp_path / "new.npz") as arrays:
        np.savez(tmp_path / "later.npz", **dict(arrays) | {"key_version": arrays["key_version"] + 1})
    with pytest.raises(RefusedError, match="keys have version 2"):
        load_classifier(str(tmp_path / "later.npz"), tmp_path)


def test_an_archive_that_unpacks_to_too_much_is_refused(tmp_path):
    with np.load(FORMAT_1) as arrays:
        np.savez_compressed(tmp_path / "packed.npz", **arrays, padding=np.zeros(2**26, np.uint8))
    with pytest.raises(RefusedError, match="unpacks to more than 48 MB"):
        load_classifier(str(tmp_path / "packed.npz"), tmp_path)


@given(st.integers(0, FORMAT_1.stat().st_size - 1), st.binary(max_size=2), st.booleans())
def test_damage_never_gives_another_classifier(tmp_path, at, patch, cut):
    content = FORMAT_1.read_bytes()
    (tmp_path / "bad.npz").write_bytes(content[:at] + patch + (b"" if cut else content[at + len(patch) :]))
    intact = load_classifier(str(FORMAT_1), tmp_path).checksum
    with contextlib.suppress(RefusedError):
        assert load_classifier(str(tmp_path / "bad.npz"), tmp_path).checksum == intact
