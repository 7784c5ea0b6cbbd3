import io
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from es_ake import Extractor, Profile, RefusedError
from es_ake.numeric.npz import pack, unpack

# Learned from tests/tagged.py by the first release. It is never made again: every later release must open it.
FORMAT_1 = Profile.load(Path(__file__).parent / "format_1.profile")
FARMING = "Wheat and maize growers lost their harvest to drought, and the soil recovered slowly."


def changed(**arrays):
    buffer = io.BytesIO()
    np.savez(buffer, **{name: array for name, array in (FORMAT_1.arrays | arrays).items() if array is not None})
    return Profile.from_bytes(buffer.getvalue())


def best_three(profile):
    return {keyword.text for keyword in Extractor(profile=profile).extract(FARMING).keywords[:3]}


def test_format_1_still_works():
    assert FORMAT_1.tags["Informatics"] == 12
    assert best_three(FORMAT_1) == {"drought", "Agronomy & Husbandry", "slowly"}


def test_a_profile_survives_bytes_and_pickling():
    for copy in (Profile.from_bytes(FORMAT_1.to_bytes()), pickle.loads(pickle.dumps(FORMAT_1))):
        assert copy.checksum == FORMAT_1.checksum
        assert best_three(copy) == best_three(FORMAT_1)


def test_inputs_are_matched_by_name():
    names, weights, means = (FORMAT_1.arrays[f"tuned_{part}"] for part in ("inputs", "weights_0", "means"))
    reordered = changed(
        tuned_inputs=pack(unpack(names)[::-1]), tuned_weights_0=weights[:, ::-1], tuned_means=means[::-1]
    )
    assert Extractor(profile=reordered).extract(FARMING) == Extractor(profile=FORMAT_1).extract(FARMING)
    unknown = [f"later {name}" if name == "whole" else name for name in unpack(names)]
    with pytest.raises(RefusedError, match="reads the feature 'later whole'"):
        best_three(changed(tuned_inputs=pack(unknown)))


@pytest.mark.parametrize(("name", "message"), [("key_version", "keys have version 99"), ("ranker_generation", "later")])
def test_a_profile_of_other_keys_or_of_a_later_ranker_is_refused(name, message):
    with pytest.raises(RefusedError, match=message):
        best_three(changed(**{name: np.array(99, np.int64)}))


@pytest.mark.parametrize(
    "name", [name for name in FORMAT_1.arrays if name.startswith(("cue", "habit_", "tag_", "tuned"))]
)
def test_an_array_of_the_wrong_type_or_size_is_refused(name):
    array = FORMAT_1.arrays[name]
    shortened = [] if name in ("habit_language", "tuned_inputs") else [None, array[:-1]]
    for damaged in (array.astype(np.complex64), array[None], *shortened):
        with pytest.raises(RefusedError, match="cannot be used"):
            changed(**{name: damaged})


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("cue_tags", -1),
        ("cue_tags", len(FORMAT_1.tags)),
        ("cue_starts", -5),
        ("cue_starts", 2**31 - 1),
        ("cue_weights", np.nan),
        ("cue_weights", -1),
        ("cue_rarities", -1),
        ("habit_word_counts", -1),
        ("habit_phrase_counts", 3e38),
        ("habit_rules", np.inf),
        ("tuned_weights_0", 3e38),
        ("habit_language", ord("/")),
        ("totals", -1),
        ("tag_counts", -1),
        ("tags", 0x1B),
        ("tags", 0xFF),
    ],
)
def test_a_value_out_of_range_is_refused(name, value):
    array = FORMAT_1.arrays[name].copy()
    array[1] = value
    with pytest.raises(RefusedError, match="cannot be used"):
        changed(**{name: array})


def test_an_archive_that_cannot_be_unpacked_is_refused():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("totals.npy", bytes(range(9, 99)) * 9)
        archive.filelist[0].compress_type = zipfile.ZIP_BZIP2
    with pytest.raises(RefusedError, match="damaged"):
        Profile.from_bytes(buffer.getvalue())


@given(st.sampled_from(sorted(FORMAT_1.arrays)), st.integers(0), st.binary(min_size=1, max_size=8))
def test_any_damage_is_refused_or_harmless(name, place, noise):
    array = FORMAT_1.arrays[name].copy()
    raw = array.reshape(-1).view(np.uint8)
    for offset, byte in enumerate(noise if len(raw) else b""):
        raw[(place + offset) % len(raw)] = byte
    try:
        profile = changed(**{name: array})
    except RefusedError:
        return
    assert all(0 < keyword.score <= 1 for keyword in Extractor(profile=profile).extract(FARMING).keywords)
