"""Wikipedia's list of page titles, too long to hold as Python strings."""

import logging
from collections.abc import Iterator
from functools import partial
from itertools import islice

from es_ake.files import FileError, Stream
from es_ake.processes import map_in_order
from es_ake.text.keys import term_keys
from es_ake.text.languages.english.lexicon import english
from es_ake.vocabulary.labels import label_fault, without_tag

log = logging.getLogger(__name__)

HEADER = "page_title"
_BATCH = 20_000


def title_keys(stream: Stream, language: str, workers: int) -> Iterator[str]:
    """The titles' keys, as many lines at a time."""
    titles = _titles(stream)
    batches = iter(lambda: "\n".join(islice(titles, _BATCH)), "")
    return map_in_order(partial(_key_lines, language), batches, workers)


def _titles(stream: Stream) -> Iterator[str]:
    if "\t" in stream.opening.partition("\n")[0].strip():
        raise FileError(stream.name, 1, "this is a table, not one title a line. Use the all-titles-in-ns0 dump")
    for number, title in stream.filled_lines():
        if fault := label_fault(title):
            log.warning("Leaving out %s, line %d: %s.", stream.name, number, stream.decoding_fault(title) or fault)
        elif title != HEADER:
            yield title


def _key_lines(language: str, titles: str) -> str:
    """English's common words are left out, because they say nothing by being titles."""
    keys = filter(None, term_keys(map(without_tag, titles.replace("_", " ").split("\n")), language))
    if language == "en":
        is_common = english().is_common
        keys = filter(lambda key: " " in key or not is_common(key), keys)
    return "\n".join([*keys, ""])
