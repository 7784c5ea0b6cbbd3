"""`search`, `similar` and `facets`."""

import dataclasses
import logging
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, style

from es_ake.cli.connection import ConnectionOptions, Index
from es_ake.cli.options import Fields, Json, at_most_one, with_option_groups
from es_ake.cli.output import print_csv, print_json, print_table, safe_text
from es_ake.errors import RefusedError

if TYPE_CHECKING:
    from es_ake.search.excerpts import Excerpt
    from es_ake.search.hits import Hit, Hits
    from es_ake.search.matching import Match
    from es_ake.search.query import Query
    from es_ake.search.searcher import Bucket, Facet, Searcher

log = logging.getLogger(__name__)

Text = Annotated[str, Argument(metavar="[QUERY]", help="Words that every document must have.", show_default=False)]
Csv = Annotated[bool, Option("--csv", help="Print CSV.")]
Size = Annotated[int, Option(help="Documents a page.")]
Page = Annotated[int, Option(help="Which page.")]
Closest = Annotated[
    bool | None,
    Option(
        "--closest/--no-closest",
        help="If no document has every word, take the closest. It is the default without --json or --csv.",
        show_default=False,
    ),
]

_BAR_CELLS = 32
_EIGHTHS = " ▏▎▍▌▋▊▉"
# Someone is waiting for the answer, unlike a worker's.
_PATIENCE = 3


@dataclasses.dataclass
class Filters:
    """The options that narrow a search. A document must pass them all."""

    keyword: Annotated[list[str] | None, Option("--keyword", "-k", help="Only documents with this keyword.")] = None
    any_keyword: Annotated[list[str] | None, Option(help="Only documents with at least one of these keywords.")] = None
    topic: Annotated[list[str] | None, Option(help="Only documents with this topic, or a narrower one.")] = None
    context: Annotated[list[str] | None, Option(help="Only documents in this context.")] = None
    concept: Annotated[list[str] | None, Option(help="Only documents under this thesaurus concept.")] = None
    where: Annotated[
        list[str] | None, Option(metavar="FIELD=VALUE", help="Only documents with this language, or value of a field.")
    ] = None

    def values_by_field(self) -> dict[str, list[str]]:
        values: dict[str, list[str]] = {}
        for name, equals, value in (each.partition("=") for each in self.where or ()):
            if not (name and equals):
                raise RefusedError("--where takes a field and a value, as in --where year=2024.")
            values.setdefault(name, []).append(value)
        return values

    def query(self, text: str, *keywords: str, closest: bool = False) -> "Query":
        from es_ake.search.query import Query

        every = [*(self.keyword or ()), *keywords], self.context or (), self.concept or (), self.topic or ()
        return Query(text, *every, self.any_keyword or (), self.values_by_field(), closest)


def open_searcher(
    index: str,
    connection: ConnectionOptions,
    fields: list[str] | None,
    facets: Iterable[str] = (),
    shown: Sequence[str] = (),
    **defaults: float,
) -> "Searcher":
    """The searcher of a command. `defaults` are settings of its connection."""
    from es_ake.search.searcher import Searcher

    cluster = connection.connect(patience=_PATIENCE, **defaults)
    return Searcher(index, cluster, fields or (), facets=list(facets), shown=shown)


@with_option_groups
def search(
    index: Index,
    text: Text = "",
    *,
    filters: Filters,
    closest: Closest = None,
    size: Size = 10,
    page: Page = 1,
    fields: Fields = None,
    as_json: Json = False,
    as_csv: Csv = False,
    connection: ConnectionOptions,
) -> None:
    """Find documents by their text, keywords, topics and context."""
    at_most_one({"--json": as_json, "--csv": as_csv})
    searcher = open_searcher(index, connection, fields, filters.values_by_field())
    selection = searcher.select(filters.query(text, closest=not (as_json or as_csv) if closest is None else closest))
    _explain(selection.match)
    _print_hits(searcher, searcher.search(selection, size, page), as_json, as_csv)


@with_option_groups
def similar(
    index: Index,
    document_id: Annotated[str, Argument(metavar="ID", help="A document's id, as `search` prints it.")],
    *,
    filters: Filters,
    size: Size = 10,
    page: Page = 1,
    fields: Fields = None,
    as_json: Json = False,
    as_csv: Csv = False,
    connection: ConnectionOptions,
) -> None:
    """Find the documents that are most like one."""
    at_most_one({"--json": as_json, "--csv": as_csv})
    searcher = open_searcher(index, connection, fields, filters.values_by_field())
    _print_hits(searcher, searcher.similar(document_id, filters.query(""), size, page), as_json, as_csv)


@with_option_groups
def facets(
    index: Index,
    text: Text = "",
    *,
    filters: Filters,
    closest: Closest = None,
    size: Annotated[int, Option(help="How many values.")] = 20,
    by: Annotated[
        str, Option(help="What to count: keywords, topics, context, concepts, language or a field.")
    ] = "keywords",
    tree: Annotated[bool, Option("--tree", help="The topics or concepts above and just below the last given.")] = False,
    typical: Annotated[bool, Option("--typical", help="The keywords that set these documents apart.")] = False,
    related: Annotated[str | None, Option(metavar="KEYWORD", help="The keywords that go with this one.")] = None,
    prefix: Annotated[str | None, Option(help="The keywords in which a word starts so.")] = None,
    fields: Fields = None,
    as_json: Json = False,
    as_csv: Csv = False,
    connection: ConnectionOptions,
) -> None:
    """Count the keywords of an index, or of the documents that a search finds."""
    at_most_one({"--json": as_json, "--csv": as_csv})
    at_most_one({"--by": by != "keywords", "--typical": typical, "--related": related, "--prefix": prefix})
    searcher = open_searcher(index, connection, fields, [by, *filters.values_by_field()])
    closest = not (as_json or as_csv) if closest is None else closest
    selection = searcher.select(filters.query(text, *([related] if related else []), closest=closest))
    _explain(selection.match)
    path: list[Bucket] = []
    facet: Facet
    if tree:
        facet = branch = searcher.tree(selection, size, by)
        path = branch.path
    elif typical or related:
        facet = searcher.typical(selection, size)
    elif prefix:
        facet = searcher.suggest(prefix, selection, size)
    else:
        facet = searcher.facets(selection, size, by)
    if as_json:
        print_json(facet)
    elif as_csv:
        print_csv(["value", "label", "count"], ((bucket.value, bucket.label, bucket.count) for bucket in facet.buckets))
    else:
        _print_chart(path, facet.buckets)
        log.info("%s %s.", "Among" if facet.buckets else "No values among", _documents(facet.total))
    if not facet.exact:
        log.warning("These counts are right, but the values are so evenly spread that a commoner one may be missing.")


def _explain(match: "Match") -> None:
    if match.explanation:
        log.warning("%s", safe_text(match.explanation))


def _print_hits(searcher: "Searcher", found: "Hits", as_json: bool, as_csv: bool) -> None:
    if as_json:
        print_json(found)
    elif as_csv:
        header = ["id", "index", "score", "title", "excerpt", "keywords", "contexts"]
        header += ["topics"] if "topics" in searcher.layout.own else []
        print_csv(header, (_hit_row(hit)[: len(header)] for hit in found.hits))
    else:
        for hit in found.hits:
            _print_hit(hit)
        log.info("%s of %s.", f"{len(found.hits):,}", _documents(found.total))


def _documents(count: int) -> str:
    return "1 document" if count == 1 else f"{count:,} documents"


def _hit_row(hit: "Hit") -> tuple[object, ...]:
    lists = "; ".join(hit.keywords), "; ".join(hit.contexts), "; ".join(hit.topics)
    return hit.id, hit.index, hit.score, hit.title.text, hit.excerpt.text, *lists


def _print_hit(hit: "Hit") -> None:
    print(f"{_highlighted(hit.title, bold=True)}  {_styled(f'[{hit.id}]', dim=True)}".lstrip())
    topics = _styled("; ".join(hit.topics), "green")
    for line in (_highlighted(hit.excerpt, bold=False), topics, _styled(", ".join(hit.keywords), "cyan")):
        if line:
            print(f"  {line}")
    print()


def _highlighted(excerpt: "Excerpt", bold: bool) -> str:
    line, done = "", 0
    for start, end in excerpt.marks:
        line += _styled(excerpt.text[done:start], bold=bold) + _styled(excerpt.text[start:end], "yellow", bold=True)
        done = end
    return line + _styled(excerpt.text[done:], bold=bold)


def _styled(text: str, colour: str | None = None, bold: bool | None = None, dim: bool | None = None) -> str:
    text = safe_text(text)
    return style(text, colour, bold=bold, dim=dim) if text and sys.stdout.isatty() else text


def _print_chart(path: Sequence["Bucket"], buckets: Sequence["Bucket"]) -> None:
    rows = [*(("", bucket) for bucket in path), *(("  " if path else "", bucket) for bucket in buckets)]
    most = max([1, *(bucket.count for _, bucket in rows)])
    print_table(None, ((indent + bucket.label, bucket.count, _bar(bucket.count / most)) for indent, bucket in rows))


def _bar(share: float) -> str:
    cells, eighths = divmod(max(round(share * _BAR_CELLS * 8), 1), 8)
    return "█" * cells + _EIGHTHS[eighths]
