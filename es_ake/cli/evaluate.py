"""`es-ake eval`: methods side by side on labelled files, or on the tagged documents of an index."""

import dataclasses
import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import msgspec
from typer import Argument, Option

from es_ake.batches import batches, extract_each
from es_ake.cli.connection import ConnectionOptions
from es_ake.cli.inputs import InputOptions
from es_ake.cli.options import ExtractOptions, Fields, Json, with_option_groups
from es_ake.cli.output import print_json, print_table
from es_ake.cli.progress import Progress
from es_ake.errors import AkeError, RefusedError
from es_ake.files import Record, tag_list
from es_ake.files.documents import DEFAULT_FIELDS, DocumentReader
from es_ake.files.records import names_a_file

if TYPE_CHECKING:
    from es_ake.evaluation import Scores
    from es_ake.extractor import Extractor
    from es_ake.facet_evaluation import FacetScores

log = logging.getLogger(__name__)


class _Example(NamedTuple):
    place: str
    parts: list[str]
    tags: list[str]


class _Row(NamedTuple):
    source: str
    method: str
    scores: "Scores"
    facets: "FacetScores"


@with_option_groups
def evaluate(
    *,
    sources: Annotated[list[str], Argument(metavar="FILE|INDEX...", help="Each is scored by itself.")],
    field: Fields = None,
    tags: Annotated[str, Option(help="The field with the right keywords: a list or a separated string.")] = "keywords",
    options: ExtractOptions,
    method: Annotated[list[str] | None, Option(envvar="ES_AKE_METHOD", help="Repeat it to compare methods.")] = None,
    top: Annotated[int | None, Option(help="The highest cut-off.  [default: 20]")] = None,
    sample: Annotated[int, Option(min=1, help="The most documents to take from an index.")] = 2000,
    inputs: InputOptions,
    connection: ConnectionOptions,
    json: Json = False,
) -> None:
    """Measure precision, recall, F1 and the facets against the keywords that documents already have."""
    counts: Counter[str] = Counter()
    examples = {
        source: _file_examples(inputs, Path(source), field, tags, counts)
        if names_a_file(source)
        else _index_examples(connection, source, field, tags, sample)
        for source in sources
    }

    from es_ake.evaluation import CUTOFFS, Scores
    from es_ake.extractor import Extractor
    from es_ake.facet_evaluation import FacetScores

    top = max(CUTOFFS) if top is None else top
    names: list[str | None] = [name.strip() for listed in method or () for name in listed.split(",")]
    choices = [dataclasses.replace(options, method=name, top=top).changes() for name in names or [None]]
    built = [Extractor(profile=options.profile, **settings) for settings in choices]
    extractors = {extractor.settings.method: extractor for extractor in built}
    cutoffs = [*(cutoff for cutoff in CUTOFFS if cutoff < top), top]

    rows = [row for source in examples for row in _score(source, examples[source], extractors, cutoffs, counts)]
    for name in extractors if len(examples) > 1 else ():
        _, _, scores, facets = zip(*(row for row in rows if row.method == name), strict=True)
        rows.append(_Row("(mean)", name, Scores.mean(scores), FacetScores.mean(facets)))
    (_print_lines if json else _print_tables)(rows)

    if counts["untagged"]:
        log.info("Documents left out for having no tags: %d.", counts["untagged"])
    if counts["failed"]:
        raise AkeError(f"Documents that failed and are not in these figures: {counts['failed']:,}.")


def _file_examples(
    inputs: InputOptions, path: Path, fields: list[str] | None, tags: str, counts: Counter[str]
) -> Iterator[_Example]:
    # Made at once, so that a missing file is refused before another is scored.
    documents = DocumentReader(inputs.reader([path], [*(fields or DEFAULT_FIELDS), tags]), fields, also=[tags])

    def examples() -> Iterator[_Example]:
        for document in documents:
            source = document.record.source
            # An empty list says that no keyword is right. A missing field says nothing.
            if (found := tag_list(source, tags)) or source.get(tags) == []:
                yield _Example(document.record.place, document.parts, found)
            else:
                counts["untagged"] += 1
        counts["failed"] += documents.failed

    return examples()


def _index_examples(
    connection: ConnectionOptions, index: str, fields: list[str] | None, tags: str, size: int
) -> Iterator[_Example]:
    from es_ake.cluster.sample import sample_sources
    from es_ake.cluster.state import remembered_fields

    log.info("There is no file %s, so it is taken for an index.", index)
    cluster = connection.connect()
    fields = fields or remembered_fields(cluster, index)
    hits = sample_sources(cluster, index, ["*"], size, {"exists": {"field": tags}})
    records = (Record(f"{index}, document {hit_id}", None, source) for hit_id, source in hits)
    for document in DocumentReader(records, fields, also=[tags]):
        if found := tag_list(document.record.source, tags):
            yield _Example(document.record.place, document.parts, found)


def _score(
    source: str,
    examples: Iterable[_Example],
    extractors: Mapping[str, "Extractor"],
    cutoffs: list[int],
    counts: Counter[str],
) -> list[_Row]:
    from es_ake.evaluation import F1Accumulator
    from es_ake.facet_evaluation import FacetAccumulator

    accumulators = {name: F1Accumulator(cutoffs) for name in extractors}
    facets = {name: FacetAccumulator() for name in extractors}
    with Progress(f"Scoring {source}") as progress:
        for batch in batches(examples, lambda example: example.parts):
            documents = [example.parts for example in batch]
            by_method = [extract_each(extractor, documents) for extractor in extractors.values()]
            for example, *outcomes in zip(batch, *by_method, strict=True):
                # Methods are compared on the same documents, so one that fails for any is scored for none.
                if errors := [outcome for outcome in outcomes if isinstance(outcome, Exception)]:
                    counts["failed"] += 1
                    log.error("%s: extraction failed: %s", example.place, errors[0])
                    continue
                if outcomes[0].skipped:
                    log.warning("%s: scored with no keywords, as %s.", example.place, outcomes[0].skipped)
                for name, result in zip(extractors, outcomes, strict=True):
                    accumulators[name].add(example.tags, [keyword.text for keyword in result.keywords])
                    facets[name].add(example.tags, [(keyword.value, keyword.text) for keyword in result.keywords])
            progress.advance(len(batch))
    if not any(accumulator.documents for accumulator in accumulators.values()):
        raise RefusedError(f"{source} has no tagged document to score. Name the field of tags with --tags.")
    return [_Row(source, name, accumulators[name].scores(), facets[name].scores()) for name in extractors]


def _print_lines(rows: Iterable[_Row]) -> None:
    for source, method, scores, facets in rows:
        print_json({"source": source, "method": method, **msgspec.structs.asdict(scores), "facets": facets})


def _print_tables(rows: list[_Row]) -> None:
    for average in ("micro", "macro"):
        print(f"{average.capitalize()} averages, in percent")
        columns = [f"{measure}@{cutoff}" for cutoff in rows[0].scores.micro for measure in ("P", "R", "F1")]
        cells = [
            [source, method, scores.documents]
            + [figure for measures in getattr(scores, average).values() for figure in msgspec.structs.astuple(measures)]
            for source, method, scores, _ in rows
        ]
        print_table(["source", "method", "documents", *columns], cells)
        print()
    print("The first ten keywords as facets, in percent")
    cells = [[source, method, *msgspec.structs.astuple(facets)] for source, method, _, facets in rows]
    print_table(["source", "method", "F1@10", "click", "top 50", "singles"], cells)
