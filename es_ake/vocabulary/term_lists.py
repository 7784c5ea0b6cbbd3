"""Lists of terms: one a line, or a table with a column of labels."""

import logging
import re
from collections.abc import Iterator
from itertools import chain
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from es_ake.files import FileError, Stream, open_streams
from es_ake.files.tables import Row, cells_under, column_key, column_names, table_rows
from es_ake.text.keys import term_key
from es_ake.text.languages.codes import language_code
from es_ake.vocabulary.labels import label_fault, tidy
from es_ake.vocabulary.thesaurus import Thesaurus

log = logging.getLogger(__name__)

_LIST_HEADERS = ("label", "labels", "preflabel", "preferredlabel", "term", "terms", "keyword", "keywords")
# The names by which each field of an `Entry` goes as a column, best first, as `column_key` spells them.
_COLUMNS = {
    "label": (*_LIST_HEADERS, "preferredterm", "phrase", "tag", "tags", "name", "title"),
    "id": ("id", "uri", "conceptid", "identifier", "code"),
    "pref": ("pref", "preferred", "ispreferred"),
    "broader": ("broader", "parent", "parents", "broaderterm", "parentid"),
    "synonyms": ("synonyms", "synonym", "altlabel", "altlabels", "aliases"),
    "scheme": ("scheme", "inscheme"),
}
_TRUTHS = {
    **dict.fromkeys(("1", "1.0", "true", "t", "yes", "y", "x"), True),
    **dict.fromkeys(("0", "0.0", "false", "f", "no", "n", ""), False),
}
_IN_LANGUAGE = re.compile(r"(.+?)[\s_@]([a-z]{2,3})(?:-\w+)?", re.IGNORECASE)
_SEVERAL = re.compile(r"[|;\n]")


class Entry(NamedTuple):
    """One line or row of a list."""

    label: str
    id: str = ""
    preferred: bool | None = None
    broader: tuple[str, ...] = ()
    synonyms: tuple[str, ...] = ()
    schemes: tuple[str, ...] = ()


def read_terms(path: Path, encoding: str | None = None, language: str = "en") -> Iterator[str]:
    """Every term of a list, synonyms included."""
    for stream in open_streams(path, encoding):
        for entry in _entries(stream, language):
            yield from (entry.label, *entry.synonyms)


def read_term_list(stream: Stream, thesaurus: Thesaurus) -> None:
    """Rows with one id are one concept, and unless a column says otherwise the first has its preferred label."""
    links = []
    concept_of_label: dict[str, str] = {}
    for entry in _entries(stream, thesaurus.language):
        concept = entry.id or concept_of_label.get(entry.label.casefold(), entry.label)
        concept_of_label.setdefault(entry.label.casefold(), concept)
        preferred = concept not in thesaurus.labels if entry.preferred is None else entry.preferred
        thesaurus.add_label(concept, entry.label, preferred)
        for synonym in entry.synonyms:
            thesaurus.add_label(concept, synonym, preferred=False)
        for scheme in entry.schemes:
            thesaurus.schemes[scheme].add(concept)
        links += [(concept, parent) for parent in entry.broader]
    # pandas writes 1 as 1.0 in a column that has an empty cell.
    by_number = {concept.removesuffix(".0"): concept for concept in thesaurus.labels} if links else {}
    by_key: dict[str, str] = {}
    for concept, parent in links:
        if parent not in thesaurus.labels:
            known = by_number.get(parent.removesuffix(".0")) or concept_of_label.get(parent.casefold())
            if not known:
                # "Energy." and "Ｅｎｅｒｇｙ" are the concept Energy, and so is any of its synonyms.
                by_key = by_key or _concepts_by_key(thesaurus)
                known = by_key.setdefault(term_key(parent, thesaurus.language) or parent, parent)
            parent = parent if known == concept and parent.casefold() not in concept_of_label else known
        if parent not in thesaurus.labels:
            thesaurus.headings[parent] = parent
        thesaurus.broader[concept].add(parent)


def _concepts_by_key(thesaurus: Thesaurus) -> dict[str, str]:
    labels = [(preferred, label, concept) for concept, own in thesaurus.labels.items() for label, preferred in own]
    return {term_key(label, thesaurus.language): concept for _, label, concept in sorted(labels)}


def _entries(stream: Stream, language: str) -> Iterator[Entry]:
    for line, entry in _table_entries(stream, language) if _is_table(stream) else _line_entries(stream):
        for text in (entry.label, entry.id, *entry.synonyms):
            if fault := label_fault(text):
                raise FileError(stream.name, line, fault)
        yield entry


def _is_table(stream: Stream) -> bool:
    lines = [line.strip() for line in stream.opening.splitlines()[:10]]
    # No term holds a tab, so a spreadsheet's .txt leaves no doubt.
    if stream.suffix in (".csv", ".tsv", ".tab") or any("\t" in line for line in lines):
        return True
    cells = [re.split("[,;|]", line.replace('"', "")) for line in lines]
    headers = [len(row) > 1 and any(_column(cell)[0] in _LIST_HEADERS for cell in row) for row in cells]
    # Further down a plain list, such a line is a term with a comma in it.
    return any(headers[:1] if stream.suffix == ".txt" else headers)


def _column(name: str) -> tuple[str, str | None]:
    """A column's key, and the language that a name such as `label_en` gives it."""
    parts = _IN_LANGUAGE.fullmatch(name.strip())
    # In `term_id`, the ending is not the code of Indonesian.
    if parts and column_key(parts[1]) in _COLUMNS["label"] + _COLUMNS["synonyms"] and column_key(name) != "termid":
        code = language_code(parts[2])
        return (column_key(parts[1]), code) if code else (column_key(name), None)
    return column_key(name), None


def _line_entries(stream: Stream) -> Iterator[tuple[int, Entry]]:
    first = True
    for number, line in stream.filled_lines():
        if fault := stream.decoding_fault(line):
            raise FileError(stream.name, number, fault)
        if not (label := tidy(line)).startswith("# "):
            if first and column_key(label) in _LIST_HEADERS:
                log.info("%s, line %d: taken for a header, and left out.", stream.name, number)
            else:
                yield number, Entry(label)
            first = False


def _table_entries(stream: Stream, language: str) -> Iterator[tuple[int, Entry]]:
    expected = [*_COLUMNS["label"], *(f"{name}_{language}" for name in _COLUMNS["label"]), "uri"]
    rows = table_rows(stream, "," if stream.suffix == ".csv" else "\t", expected, header_optional=True)
    if not (header := next(rows, None)):
        return
    columns = [_column(cell) for cell in header.cells]
    own = {key for key, code in columns if code == language}
    keys = [key if code == language or (not code and key not in own) else "" for key, code in columns]
    others = sorted({code for key, code in columns if code and code != language and key in _COLUMNS["label"]})
    column_of = {
        field: keys.index(name) for field, names in _COLUMNS.items() for name in reversed(names) if name in keys
    }
    if "label" not in column_of:
        if others:
            cause = f"no column has labels in {language!r}. Choose with --language from: {', '.join(others)}"
            raise FileError(stream.name, header.line, cause)
        yield from ((row.line, _headless_entry(stream, row)) for row in chain([header], rows))
        return
    names = column_names(stream, header)
    if unused := [name for column, name in enumerate(names) if name and column not in column_of.values()]:
        log.info("%s: these columns are not used: %s.", stream.name, ", ".join(unused))
    by_field = itemgetter(*(column_of.get(field, -1) for field in _COLUMNS))
    untranslated = 0
    for row in rows:
        if row.cells != header.cells:
            # A field without a column takes the empty cell that is added here.
            label, concept, flag, *lists = by_field([*cells_under(stream, names, row), ""])
            preferred = _TRUTHS.get(flag.strip().lower()) if "pref" in column_of else None
            if not label.strip():
                if others:
                    untranslated += 1
                    continue
                raise FileError(stream.name, row.line, "this row has no label")
            if flag and preferred is None:
                cause = f"{flag!r} does not say whether the label is preferred. Write 1 or 0"
                raise FileError(stream.name, row.line, cause)
            yield row.line, Entry(tidy(label), tidy(concept), preferred, *map(_several, lists))
    if untranslated:
        log.warning("%s: left out %d rows that have no label in %r.", stream.name, untranslated, language)


def _several(cell: str) -> tuple[str, ...]:
    return tuple(filter(None, map(tidy, _SEVERAL.split(cell)))) if cell else ()


def _headless_entry(stream: Stream, row: Row) -> Entry:
    match [cell for cell in map(tidy, row.cells) if cell]:
        case [label] if not row.fault:
            return Entry(label)
        case [uri, label, *_] if not row.fault and re.match("<?https?://", uri):
            return Entry(label, uri.strip("<>"))
    cause = "there are several cells, and no header says which is the term. Add one that names a column `label`"
    raise FileError(stream.name, row.line, row.fault or f"{cause}, and quote any term that holds the separator")
