"""Wikipedia's list of page titles, too long to hold as Python strings."""

import logging
from collections.abc import Iterator
from itertools import islice

from es_ake.files import FileError, Stream
from es_ake.text.keys import term_keys
from es_ake.text.lexicon import english
from es_ake.vocabulary.labels import label_fault, without_tag

log = logging.getLogger(__name__)

HEADER = "page_title"
_BATCH = 10_000


def title_keys(stream: Stream, language: str) -> Iterator[list[str]]:
    """The titles' keys in batches, without English's common words, which say nothing by being titles."""
    keys = filter(None, term_keys(_titles(stream), language))
    if language == "en":
        is_common = english().is_common
        keys = filter(lambda key: " " in key or not is_common(key), keys)
    while batch := list(islice(keys, _BATCH)):
        yield batch


def _titles(stream: Stream) -> Iterator[str]:
    if "\t" in stream.opening.partition("\n")[0].strip():
        raise FileError(stream.name, 1, "this is a table, not one title a line. Use the all-titles-in-ns0 dump")
    for number, title in stream.filled_lines():
        if fault := label_fault(title):
            log.warning("Leaving out %s, line %d: %s.", stream.name, number, stream.decoding_fault(title) or fault)
        elif title != HEADER:
            yield without_tag(title.replace("_", " "))
