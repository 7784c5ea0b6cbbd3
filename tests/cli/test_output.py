import contextlib
import io
import json
import logging
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from es_ake.cli import output
from es_ake.cli.progress import Progress

ANY_TEXT = st.text(st.characters() | st.sampled_from("\x1b\x9b\u202e\n\ud800"))


def is_safe(text):
    return "\u202e" not in text and not any(unicodedata.category(char) in ("Cc", "Cs") for char in text)


@given(ANY_TEXT)
def test_any_text_is_made_safe(text):
    assert is_safe(output.safe_text(text))


@given(ANY_TEXT)
def test_json_is_safe_and_loses_nothing(text):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        output.print_json({"text": text})
    assert is_safe(printed.getvalue().removesuffix("\n"))
    assert json.loads(printed.getvalue()) == {"text": text}


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1"])
def test_a_formula_stays_text(text):
    assert output.csv_text([[text]]).startswith("\"'")


def test_csv_keeps_numbers_and_quotes_text(capsys):
    output.print_csv(["value", "score"], [["a;=1", -0.5]])
    assert capsys.readouterr().out == '"value","score"\n"a;=1",-0.5\n'


def test_a_table_aligns_wide_characters_and_numbers(capsys):
    output.print_table(["term", "count"], [["水稻", 1200], ["a\x1b", 3]])
    assert capsys.readouterr().out == "term  count\n水稻  1,200\na\ufffd        3\n"


def test_results_are_utf8_in_any_locale(monkeypatch):
    monkeypatch.setattr("sys.stdout", stdout := io.TextIOWrapper(io.BytesIO(), "ascii", write_through=True))
    output.write_utf8()
    output.print_json("水")
    assert stdout.buffer.getvalue().decode() == '"水"\n'


def test_messages_lose_their_escapes(capsys):
    output.MessageHandler().emit(logging.makeLogRecord({"msg": "a\x1b[2J\nb"}))
    assert capsys.readouterr().err == "a\ufffd[2J\nb\n"


@pytest.mark.parametrize("terminal", [False, True])
def test_progress_shows_the_rate_and_the_time_left(monkeypatch, capsys, caplog, terminal):
    caplog.set_level(logging.INFO, "es_ake")
    monkeypatch.setattr("sys.stderr.isatty", lambda: terminal)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "120")
    monkeypatch.setattr("time.monotonic", lambda: -60)
    with Progress("Reading", total=400) as progress:
        monkeypatch.setattr("time.monotonic", lambda: 0)  # A slow start does not count against the rate.
        progress.advance(50)
        assert not caplog.text + capsys.readouterr().err
        monkeypatch.setattr("time.monotonic", lambda: 20)
        progress.advance(50)
    assert "100 of 400 documents, 5 a second, 0:01:00 left" in (capsys.readouterr().err if terminal else caplog.text)
