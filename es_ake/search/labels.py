"""The usual spelling of a value, voted on by a sample of the documents that have it."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import msgspec

from es_ake.cluster.connection.transport import Cluster, path
from es_ake.files import field_values
from es_ake.search.layout import Layout

_VOTERS = 15
_VALUES_A_REQUEST = 100
_MOST_KEPT = 50_000


def spellings(source: Mapping[str, Any], layout: Layout) -> dict[str, str]:
    """A document's keyword values, each with the document's own wording."""
    values = [str(value) for value in field_values(source, layout.field("keywords"))]
    texts = [str(text) for text in field_values(source, layout.own["labels"])] if "labels" in layout.own else []
    return dict(zip(values, texts if len(texts) == len(values) else values, strict=True))


def usual_spelling(value: str, texts: Iterable[str]) -> str:
    """The commonest of the texts that spell this value out; an acronym or a synonym would hide what it is."""
    if value != value.lower() and not value.split(" ")[0].isupper():
        return value  # Only a curated name has such capitals.
    letters = _letters(value)
    votes = Counter(
        text for text in texts if (spelt := _letters(text))[:2] == letters[:2] and 2 * len(spelt) > len(letters)
    )
    for text in list(votes):
        # "Soil moisture" starts a sentence, if "soil moisture" is written too.
        if " " in text and text == text.capitalize() and text != text.lower() and text.lower() in votes:
            votes[text.lower()] += votes.pop(text)
    return min(votes, key=lambda text: (-votes[text], not text.islower(), text), default=value)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text))).casefold()


class Labels:
    """Looks up usual spellings, and remembers them. Safe to share between threads."""

    def __init__(self, cluster: Cluster, index: str, layout: Layout) -> None:
        self._cluster = cluster
        self._index = index
        self._layout = layout
        self._known: dict[str, str] = {}

    def of(self, values: Sequence[str]) -> dict[str, str]:
        """The label of each value."""
        if len(self._known) > _MOST_KEPT:
            self._known = {}
        known = self._known
        missing = [value for value in values if value not in known] if "labels" in self._layout.own else []
        for start in range(0, len(missing), _VALUES_A_REQUEST):
            known.update(self._fetch(missing[start : start + _VALUES_A_REQUEST]))
        return {value: known.get(value, value) for value in values}

    def _fetch(self, values: list[str]) -> dict[str, str]:
        # A search for each value stops at its first few documents; `top_hits` in an aggregation would visit them all.
        field = self._layout.field("keywords")
        sample = {"size": _VOTERS, "track_total_hits": False, "_source": [field, self._layout.field("labels")]}
        lines: list[dict[str, Any]] = []
        for value in values:
            lines += {}, {**sample, "query": {"constant_score": {"filter": {"term": {field: value}}}}}
        body = msgspec.json.Encoder().encode_lines(lines)
        wanted = "responses.status,responses.hits.hits._source"
        replies = self._cluster.request("POST", path(self._index, "_msearch"), body, filter_path=wanted)["responses"]
        return {
            value: usual_spelling(value, (spellings(hit["_source"], self._layout).get(value, "") for hit in hits))
            for value, reply in zip(values, replies, strict=True)
            if (hits := reply.get("hits", {}).get("hits"))
        }
