"""`es-ake vocab`: install, build, list, look in and remove vocabularies."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from es_ake.cli.inputs import Encoding
from es_ake.cli.options import Json
from es_ake.cli.output import print_json, print_table
from es_ake.cli.progress import Progress
from es_ake.errors import AkeError, RefusedError
from es_ake.settings import home_folder

if TYPE_CHECKING:
    from es_ake.vocabulary import Vocabulary

log = logging.getLogger(__name__)

app = typer.Typer(
    help="Manage the Wikipedia titles and thesauri that raise keywords and give topics.", no_args_is_help=True
)

Language = Annotated[str, Option(help="The language of the terms, such as fr.")]
_NONE_INSTALLED = "No vocabulary is installed in %s. `es-ake vocab install` gets the built-in ones."


@app.command()
def install(
    names: Annotated[list[str] | None, Argument(help="wikipedia, agrovoc, mesh, cso or stw.  [default: all]")] = None,
    language: Language = "en",
    update: Annotated[bool, Option("--update", help="Download again those that are installed.")] = False,
    mirror: Annotated[str | None, Option(envvar="ES_AKE_MIRROR", help="A URL with the publishers' files.")] = None,
    json: Json = False,
) -> None:
    """Download vocabularies from their publishers and build them."""
    from es_ake.vocabulary import catalog, download

    home, language = home_folder(), catalog.checked_language(language)
    names = names or [
        name for name in catalog.BUILT_IN_CONTEXTS if language == "en" or name not in catalog.ENGLISH_ONLY
    ]
    sources = {name: download.addresses(name, language, mirror) for name in map(str.lower, names)}
    built, failed = [], []
    for name, urls in sources.items():
        if not update and catalog.stored_name(name, language) in catalog.vocabulary_paths(home):
            log.info("%s is installed already. --update downloads it again.", name)
            continue
        log.info("Downloading %s", urls[0])
        try:
            built.append(_download_and_build(name, urls, language))
        except AkeError as error:
            log.error("%s", error)
            failed.append(name)
    _describe(built, json)
    if failed:
        raise AkeError(f"Not installed: {', '.join(failed)}.")


@app.command()
def build(
    name: Annotated[str, Argument(help="A built-in name, or your own.")],
    file: Annotated[Path, Argument(help="Wikipedia titles, SKOS, MeSH XML, CSO CSV or a list of terms.")],
    language: Language = "en",
    context: Annotated[
        list[str] | None, Option(help="A context to serve. Repeat it for more.  [default: every document]")
    ] = None,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Build a vocabulary from a file, replacing any of that name."""
    _describe([_build(name, file, language=language, contexts=context, encoding=encoding)], json)


@app.command("list")
def list_installed(json: Json = False) -> None:
    """Show the installed vocabularies, checking each."""
    _describe(_installed(), json)


@app.command()
def lookup(phrase: Annotated[list[str], Argument(help="The phrase, in any spelling.")], json: Json = False) -> None:
    """Show which vocabularies hold a phrase, and as what concept."""
    from es_ake.text.keys import term_key

    text = " ".join(phrase).encode(errors="replace").decode()
    vocabularies = _installed()
    matches = [
        _match(vocabulary, key)
        for vocabulary in vocabularies
        if (key := term_key(text, vocabulary.language)) in vocabulary.trie
    ]
    if json:
        for match in matches:
            print_json(match)
    elif matches:
        rows = [(m["vocabulary"], m["key"], m["label"], m["id"], "; ".join(m["broader"][:3])) for m in matches]
        print_table(("vocabulary", "key", "concept", "id", "broader"), rows)
    if vocabularies and not matches:
        log.info("No vocabulary holds %r.", text)


@app.command()
def remove(name: Annotated[str, Argument(help="A name that `vocab list` shows.")]) -> None:
    """Delete an installed vocabulary."""
    from es_ake.vocabulary.catalog import vocabulary_paths

    paths = vocabulary_paths(home_folder())
    if not (path := paths.get(name) or paths.get(name.lower())):
        raise RefusedError(f"No vocabulary {name!r} is installed. Installed: {', '.join(paths) or 'none'}.")
    path.unlink()
    log.info("Removed %s.", path.stem)


def _installed() -> list["Vocabulary"]:
    from es_ake.vocabulary import installed

    if not (vocabularies := installed(home_folder())):
        log.info(_NONE_INSTALLED, home_folder())
    return list(vocabularies.values())


def _download_and_build(name: str, urls: list[str], language: str) -> "Vocabulary":
    from es_ake.vocabulary.download import downloaded

    def show(done: int, total: int | None) -> None:
        progress.total = total and total // 1000
        progress.advance(done // 1000 - progress.done)

    with Progress(f"Downloading {name}", unit="kB") as progress, downloaded(urls, home_folder(), show) as file:
        progress.close()
        return _build(name, file, language=language)


def _build(name: str, file: Path, **options: Any) -> "Vocabulary":
    from es_ake.processes import default_workers
    from es_ake.vocabulary.build import build_vocabulary

    read = 0

    def show(size: int) -> None:
        nonlocal read
        read += size
        progress.advance(read // 1000 - progress.done)

    with Progress(f"Building {name}", file.stat().st_size // 1000 if file.is_file() else None, "kB") as progress:
        return build_vocabulary(name, file, home_folder(), on_read=show, workers=default_workers(), **options)


def _describe(vocabularies: list["Vocabulary"], json: bool) -> None:
    facts: list[dict[str, Any]] = [
        {
            "name": vocabulary.name,
            "kind": vocabulary.kind,
            "language": vocabulary.language,
            "contexts": vocabulary.contexts,
            "terms": len(vocabulary.trie),
            "concepts": vocabulary.concept_count,
            "bytes": vocabulary.files[0].stat().st_size,
            "checksum": vocabulary.checksum,
        }
        for vocabulary in vocabularies
    ]
    if json:
        for fact in facts:
            print_json(fact)
    elif facts:
        rows = [
            fact | {"contexts": ", ".join(fact["contexts"]) or "(all)", "checksum": fact["checksum"][:12]}
            for fact in facts
        ]
        print_table(list(facts[0]), [list(row.values()) for row in rows])


def _match(vocabulary: "Vocabulary", key: str) -> dict[str, Any]:
    match: dict[str, Any] = {"vocabulary": vocabulary.name, "key": key, "id": None, "label": None, "broader": []}
    if vocabulary.kind == "thesaurus":
        number = int(vocabulary.concept_numbers[vocabulary.trie[key]])
        concept = vocabulary.concept(number)
        broader = [vocabulary.concept(ancestor).label for ancestor in vocabulary.ancestors(number)]
        match |= {"id": concept.id, "label": concept.label, "broader": broader}
    return match
