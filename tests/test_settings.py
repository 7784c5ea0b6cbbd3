from contextlib import suppress

import pytest
from hypothesis import given

from es_ake.errors import RefusedError
from es_ake.settings import ExtractorSettings, merged, read_section
from tests.damage import damaged

GOOD = '[extract]\ntop = 5\n[extract.steps]\nwikipedia = false\n[extract.curation]\nblocked = ["café"]\n'


def settings_of(folder, content):
    (folder / "a.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return ExtractorSettings().updated(merged(read_section(folder / "a.toml", "extract"), {"steps": {"pos": True}}))


def test_a_flag_changes_one_step_and_keeps_the_rest_of_the_file(tmp_path):
    settings = settings_of(tmp_path, "\ufeff" + GOOD.replace("\n", "\r\n"))
    assert (settings.top, settings.steps.wikipedia, settings.steps.pos) == (5, False, True)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("top = 5", "top outside any table"),
        ("[extarct]", r"unknown table \[extarct\]"),
        ("[extract]\ntpo = 5", "no setting 'tpo'"),
        ("[extract]\nsteps = 5", "steps"),
        ("[extract]\ntop = " + "[" * 5000, "Cannot read"),
        ("[extract]\ntop = " + "9" * 5000, "Cannot read"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, content, message):
    with pytest.raises(RefusedError, match=message):
        settings_of(tmp_path, content)


@given(damaged([GOOD]))
def test_a_damaged_file_is_read_or_refused(tmp_path, content):
    with suppress(RefusedError):
        assert settings_of(tmp_path, content).top >= 1
