"""What dictionaries say of English usage. It decides values, and never keys."""

from functools import cache

import numpy as np

from es_ake.numeric.npz import DATA, unpack
from es_ake.text.languages.english.keys import without_accents

USAGE_FILE = DATA / "en" / "usage.npz"


class Usage:
    """Lists of lower-case words, which scripts/models/usage.py builds."""

    def __init__(self) -> None:
        with np.load(USAGE_FILE) as arrays:
            lists = {name: frozenset(unpack(packed)) for name, packed in arrays.items()}
        self.irregular_plurals = lists["irregular_plurals"]
        self.own_plurals = lists["own_plurals"]
        """Those with a meaning of their own, such as "glasses"."""
        self.class_plurals = lists["class_plurals"]
        """Those that have a capital and are no names, such as "Democrats"."""
        self.unrelated_pairs = lists["unrelated_pairs"]
        """Two words that mean something else when closed up, such as "green house"."""
        self.open_pairs = lists["open_pairs"]
        """Compounds that some writers close up and dictionaries do not, such as "high school"."""
        self.titles = lists["titles"]
        self.countries = dict(line.split("\t") for line in lists["countries"])
        """The usual name of a country, by the `plain_name` of each of its names."""


@cache
def usage() -> Usage:
    """The shipped lists, read once a process."""
    return Usage()


def plain_name(name: str) -> str:
    """A name without its accents, full stops and hyphens. Initials keep their capitals, since "US" is not "us"."""
    name = name if name.isascii() else without_accents(name).replace("’", "'")
    name = name.replace(".", "").replace("-", " ").replace(" & ", " and ")
    return name if len(name) == 2 else name.lower().removeprefix("the ")
