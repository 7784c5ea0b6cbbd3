"""Posts on social networks: retweet marks, short links and hashtags."""

import re
from collections.abc import Iterator
from functools import partial

from es_ake.text.clean.edits import Edit, omitting
from es_ake.text.clean.rules import Rule

_DOMAINS = ("com", "org", "net", "gov", "edu", "co", "ly", "be", "me", "gl")
# The tokeniser knows an address by its scheme or by "www".
_LINK = rf"(?<![\w./@-])(?:[a-z\d-]++\.)++(?:{'|'.join(_DOMAINS)})/[\w/#?=&%-]++"
_FURNITURE = re.compile(rf"\b(?:RT|MT|HT):? (?=@\w)|{_LINK}")
_HASHTAG = re.compile(r"#(?<![\w/&]#)([A-Za-z]{4,60}+)\d{0,4}+(?!\w)")
_WORD_START = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")


def _hashtag_edits(text: str) -> Iterator[Edit]:
    # Searching cleans its excerpts too, and seldom needs the lexicon or numpy.
    from es_ake.text.languages.english.lexicon import english

    for tag in _HASHTAG.finditer(text):
        if not english().zipf(tag[1].lower()):  # Unlike #JavaScript, it is no word as it stands.
            yield from ((*gap.span(), " ") for gap in _WORD_START.finditer(text, *tag.span(1)))


FURNITURE = Rule(
    {"@": r"(?<=[T:] @)\w", "/": "|".join(rf"(?<=\w\.{domain}/)\w" for domain in _DOMAINS)},
    partial(omitting, _FURNITURE),
)
HASHTAGS = Rule({"#": r"(?<![\w/&]#)[A-Za-z][a-z]{0,30}+[A-Z]"}, _hashtag_edits)
