"""Cleaning takes linear time, also on text that opens markup again and again and never closes it."""

import time

import pytest

from es_ake.text.clean import clean

# Makes every rule run, whatever follows.
MARKS = (
    "{{a}} [/b] [[oat]] :a:`b` \\'e $a$ \\emph{a} #OatRye RT @a a.com/b A/1 (a; b)\n.. _a:\n> oats\n at a.b(c)\n"
    "00:00:01 --> 00:00:02\n"
)
PIECES = [
    "{{",
    "{{a|",
    "[a b=",
    "[[a:",
    "<ref>",
    "`a ",
    "a::\n\n",
    "\\begin{align}",
    "\\(",
    "$a ",
    "a.",
    "1:11:11 ",
    " ",
]
PIECES += ["\n", "A: b\n", "On 1:11 ", "a.com/", "A/1 (", "\n at a ", "---\na: ", "风 ", "\nThanks,\nBo", ">"]


def seconds(text):
    started = time.process_time()
    clean(text)
    return time.process_time() - started


@pytest.mark.parametrize("piece", PIECES, ids=repr)
def test_ten_times_the_text_does_not_take_a_hundred_times_as_long(piece):
    clean(MARKS)
    short, long = (seconds(MARKS + piece * (size // len(piece))) for size in (10_000, 100_000))
    assert long < 30 * short + 0.05
