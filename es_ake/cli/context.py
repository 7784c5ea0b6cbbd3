"""`es-ake context`: classify documents, and train a classifier for contexts of one's own."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from es_ake.batches import batches
from es_ake.cli.inputs import InputOptions
from es_ake.cli.options import ConfigFile, Fields, Json, Language, given, with_option_groups
from es_ake.cli.output import print_json, print_table, safe_text
from es_ake.cli.progress import Progress
from es_ake.errors import AkeError, RefusedError
from es_ake.files import tag_list
from es_ake.files.documents import DEFAULT_FIELDS, DocumentReader
from es_ake.files.unpacking import is_hidden
from es_ake.settings import ExtractorSettings, home_folder, read_section

if TYPE_CHECKING:
    from es_ake.training.contexts.learning import LearnedContexts

log = logging.getLogger(__name__)

app = typer.Typer(help="Find documents' contexts, which choose their thesauri.", no_args_is_help=True)


@app.command()
@with_option_groups
def classify(
    *,
    files: Annotated[list[Path] | None, Argument(help="Files or folders.  [default: standard input]")] = None,
    field: Fields = None,
    classifier: Annotated[str | None, Option(help="One that `train` made.  [default: the built-in one]")] = None,
    language: Language = None,
    config: ConfigFile = None,
    inputs: InputOptions,
    json: Json = False,
) -> None:
    """Print each document's contexts, best first."""
    from es_ake.context import load_classifier
    from es_ake.pipeline.reading import Reader

    flags = given(classifier=classifier, language=language)
    settings = ExtractorSettings().updated(read_section(config, "extract") | flags)
    model, reader = load_classifier(settings.classifier, home_folder()), Reader(settings.language, settings.max_chars)
    documents = DocumentReader(inputs.reader(files or [], [*(field or DEFAULT_FIELDS), "id"]), field)
    for group in batches(documents, lambda document: document.parts):
        found: dict[int, tuple[str, ...]] = {}
        for places, _, batch in reader.read([document.parts for document in group]):
            found.update(zip(places, model.classify(batch), strict=True))
        for place, document in enumerate(group):
            record, contexts = document.record, found.get(place)
            name = record.name(["id"])
            if contexts is None:
                log.warning("%s: skipped: it is longer than max_chars, %s.", record.place, f"{settings.max_chars:,}")
            elif json:
                print_json({"id": name, "context": next(iter(contexts), None), "contexts": contexts})
            else:
                print(safe_text(name), ", ".join(contexts) or "none", sep="\t")
    if documents.failed:
        raise AkeError(f"Documents that could not be read: {documents.failed:,}.")


@app.command()
@with_option_groups
def train(
    *,
    name: Annotated[str, Argument(help="A name for the classifier, or a path that ends in .npz.")],
    files: Annotated[list[Path], Argument(help="Labelled files, or a file or folder for each context.")],
    label_field: Annotated[str | None, Option(help="The field that holds each document's contexts.")] = None,
    field: Fields = None,
    language: Language = None,
    inputs: InputOptions,
    json: Json = False,
) -> None:
    """Learn contexts of your own from examples. The label `none` marks examples of no context."""
    from es_ake.context.store import path_to_train, save_classifier
    from es_ake.training.contexts.examples import read_examples
    from es_ake.training.contexts.learning import learn_contexts

    path = path_to_train(name, home_folder())
    counts: Counter[str] = Counter()
    label_fields = [label_field] if label_field else []

    def labelled(progress: Progress) -> Iterator[tuple[Sequence[str], Sequence[str]]]:
        for label, paths in [("", files)] if label_field else _contexts_by_name(files):
            records = inputs.reader(paths, [*(field or DEFAULT_FIELDS), *label_fields])
            documents = DocumentReader(records, field, also=label_fields)
            for document in documents:
                counts["read"] += 1
                progress.advance()
                if labels := tag_list(document.record.source, label_field) if label_field else [label]:
                    yield document.parts, labels
            counts["failed"] += documents.failed

    with Progress("Reading") as progress:
        examples = list(read_examples(labelled(progress), language or "auto"))
    if left_out := counts["read"] - len(examples):
        log.warning("Documents left out for having no label, no words or too many: %s.", f"{left_out:,}")
    learned = learn_contexts(examples)
    save_classifier(learned.classifier, path)
    _report(learned, path, json)
    log.info("Saved %s. To use it, set classifier = %r under [extract].", path, name)
    if counts["failed"]:
        raise AkeError(f"Documents that could not be read, and so were not learned from: {counts['failed']:,}.")


def _contexts_by_name(files: list[Path]) -> list[tuple[str, list[Path]]]:
    """Each file or folder is a context. One folder alone holds them."""
    if len(files) == 1 and files[0].is_dir():
        files = [path for path in sorted(files[0].iterdir()) if not is_hidden(path.name)]
    elif len(files) == 1 and files[0].exists():
        raise RefusedError(
            "Name the field of the labels with --label-field, or give a file or folder for each context."
        )
    return [(path.absolute().name.partition(".")[0], [path]) for path in files]


def _report(learned: "LearnedContexts", path: Path, json: bool) -> None:
    classifier, examples, held_out, right = learned
    accuracy = right.total() / held_out.total()
    rows = [(label, examples[label], held_out[label], right[label]) for label in sorted(examples)]
    if json:
        labels = [dict(zip(("label", "examples", "held_out", "right"), row, strict=True)) for row in rows]
        print_json({"path": str(path), "contexts": classifier.names, "accuracy": accuracy, "labels": labels})
    else:
        print_table(("label", "examples", "held out", "right"), rows)
        print(f"Held-out accuracy: {accuracy:.0%} of {held_out.total():,} texts.")
