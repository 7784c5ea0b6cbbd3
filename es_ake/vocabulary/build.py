"""Building a vocabulary from a publisher's file or a user's."""

import hashlib
import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Literal

import marisa_trie
import msgspec

from es_ake.errors import RefusedError
from es_ake.files import FileError, Stream, open_streams
from es_ake.text.keys import KEY_VERSION
from es_ake.vocabulary.bloom import build_bloom
from es_ake.vocabulary.catalog import (
    BUILT_IN_CONTEXTS,
    WIKIPEDIA,
    checked_language,
    context_names,
    stored_name,
    vocabulary_path,
)
from es_ake.vocabulary.container import Manifest, write_container
from es_ake.vocabulary.formats import reader_for, titles
from es_ake.vocabulary.term_lists import read_term_list
from es_ake.vocabulary.thesaurus import Thesaurus, compile_thesaurus
from es_ake.vocabulary.vocabulary import Vocabulary

log = logging.getLogger(__name__)

_NOTES = re.compile(r"(readme|licen[cs]e|copying|changelog)(\.\w+)?", re.IGNORECASE)


def build_vocabulary(
    name: str,
    path: Path,
    home: Path,
    language: str = "en",
    contexts: Sequence[str] | None = None,
    encoding: str | None = None,
    on_read: Callable[[int], None] = lambda size: None,
    workers: int = 1,
) -> Vocabulary:
    """Build the vocabulary `name` from a file and install it. On any error, one of that name stays as it was.

    With no `contexts`, a built-in thesaurus serves its own context and any other serves every document.
    `workers` processes share a long list of titles.
    """
    language = checked_language(language)
    name = stored_name(name, language)
    family = name.removesuffix(f"-{language}")
    contexts = context_names(contexts or BUILT_IN_CONTEXTS.get(family, ()))
    streams = _data_streams(path, encoding, on_read)
    if not (first := next(streams, None)):
        raise RefusedError(f"{path} holds no file to build from.")

    is_titles = family == WIKIPEDIA or first.opening.partition("\n")[0].strip() == titles.HEADER
    kind: Literal["wikipedia", "thesaurus"] = "wikipedia" if is_titles else "thesaurus"
    digest = hashlib.sha256(msgspec.json.encode([kind, language, contexts]))
    if is_titles:
        trie, arrays = marisa_trie.Trie(_title_keys(chain([first], streams), language, workers, digest.update)), {}
    else:
        thesaurus = Thesaurus(language)
        for stream in chain([first], streams):
            reader_for(stream)(stream, thesaurus)
        compiled = compile_thesaurus(thesaurus)
        trie, arrays = compiled.trie, compiled.arrays
        digest.update(compiled.content)
    if not len(trie):
        raise RefusedError(f"{path} has no terms in the language {language!r}. Check the file and --language.")

    target = vocabulary_path(home, name)
    arrays = {**arrays, "sieve": build_bloom(trie)}
    write_container(target, Manifest(kind, language, contexts, KEY_VERSION, digest.hexdigest()), trie, arrays)
    return Vocabulary(target)


def _data_streams(path: Path, encoding: str | None, on_read: Callable[[int], None]) -> Iterator[Stream]:
    for stream in open_streams(path, encoding, on_read):
        if stream.name != str(path) and _NOTES.fullmatch(Path(stream.name).name):
            log.info("Leaving out %s, which is about the data.", stream.name)
        else:
            yield stream


def _title_keys(
    streams: Iterable[Stream], language: str, workers: int, on_content: Callable[[bytes], None]
) -> Iterator[str]:
    for stream in streams:
        if reader_for(stream) is not read_term_list:
            raise FileError(stream.name, None, "this is a thesaurus, not a list of titles. Give it another name")
        for lines in titles.title_keys(stream, language, workers):
            on_content(lines.encode())
            yield from lines.splitlines()
