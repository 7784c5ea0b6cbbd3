"""Posts on social networks: retweet marks, short links and hashtags."""

import re
from collections.abc import Iterator

from es_ake.text.clean.edits import Edit, omission, omitting
from es_ake.text.clean.rules import Rule

_DOMAINS = "com org net gov edu co ly be me gl".split()
_AFTER_DOMAIN = "|".join(rf"(?<=\w\.{domain}/)" for domain in _DOMAINS)
_PATH = re.compile(rf"/(?:{_AFTER_DOMAIN})[\w/#?=&%-]++")
# The tokeniser knows any address that has a scheme or "www".
_HOST = re.compile(r"(?<![\w./@-])(?!www\.)[a-z\d.-]++\Z")
_LONGEST_HOST = 60
_RETWEET = re.compile(r"[RMH](?<!\w.)T:? (?=@\w)")
_HASHTAG = re.compile(r"#(?<![\w/&]#)([A-Za-z]{4,60}+)\d{0,4}+(?!\w)")
_WORD_START = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")


def _link_edits(text: str) -> Iterator[Edit]:
    done = 0
    for path in _PATH.finditer(text):
        if host := _HOST.search(text, max(path.start() - _LONGEST_HOST, done), path.start()):
            yield omission(text, host.start(), path.end())
        done = path.end()


def _hashtag_edits(text: str) -> Iterator[Edit]:
    # Searching cleans its excerpts too, and seldom needs the lexicon or numpy.
    from es_ake.text.languages.english.lexicon import english

    for tag in _HASHTAG.finditer(text):
        if not english().zipf(tag[1].lower()):  # Unlike #JavaScript, it is no word as it stands.
            yield from ((*gap.span(), " ") for gap in _WORD_START.finditer(text, *tag.span(1)))


RETWEETS = Rule({"@": r"(?<=[T:] @)\w"}, lambda text: omitting(_RETWEET, text))
LINKS = Rule({"/": r"(?<=\.[a-z]{2}/)|(?<=\.[a-z]{3}/)"}, _link_edits)
HASHTAGS = Rule({"#": r"(?<![\w/&]#)[A-Za-z][a-z]{0,30}+[A-Z]"}, _hashtag_edits)
