import pytest

from es_ake.text.pos import VERB
from tests.text.columns import read, spellings


def verbs(text):
    batch = read(text)
    return [word for word, part in zip(spellings(batch), batch.tokens.pos, strict=True) if part == VERB]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Herbicides harm frogs.", ["harm"]),
        ("Each solar farm powers schools.", ["powers"]),
        ("High prices slow migration.", ["slow"]),
        ("Fix race condition in scheduler.", ["Fix"]),
        ("Watchdog Fines Airline Over Late Refunds", ["Fines"]),
        ("We replaced brake pads.", ["replaced"]),
    ],
)
def test_verbs_that_could_be_nouns(text, expected):
    assert verbs(text) == expected


@pytest.mark.parametrize(
    "text",
    ["Search Engines For Patent Offices", "wage cuts and fare increases", "Access control for shared drives", "Design"],
)
def test_nouns_that_could_be_verbs(text):
    assert verbs(text) == []
