"""`es-ake learn`: a profile from files or from an index."""

import logging
from collections.abc import Iterable, Iterator
from itertools import chain, tee
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from es_ake.cli.connection import ConnectionOptions
from es_ake.cli.inputs import InputOptions
from es_ake.cli.options import Context, ExtractOptions, Fields, Json, Language, Topics, with_option_groups
from es_ake.cli.output import print_json, print_table
from es_ake.cli.profile_report import learned_facts, print_learned
from es_ake.cli.progress import Progress
from es_ake.errors import AkeError, RefusedError
from es_ake.files import Record, tag_list
from es_ake.files.documents import DEFAULT_FIELDS, DocumentReader
from es_ake.files.records import names_a_file
from es_ake.settings import merged

if TYPE_CHECKING:
    from es_ake.cluster.connection.transport import Cluster
    from es_ake.cluster.state import Job
    from es_ake.profile import Profile
    from es_ake.training.profiles.learning import Learned

log = logging.getLogger(__name__)

_DEFAULT_OUTPUT = Path("es-ake.profile")
_UNTAGGED_SAMPLE = 5000
_WHOLE_SAMPLE = 20


@with_option_groups
def learn(
    *,
    sources: Annotated[list[str], Argument(metavar="FILE...|INDEX", help="Files of one collection, or one index.")],
    field: Fields = None,
    tags: Annotated[str | None, Option(help="The field with your tags: a list or a separated string.")] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help=f"Write this file, and change no index.  [default for files: {_DEFAULT_OUTPUT}]"),
    ] = None,
    topics: Topics = None,
    context: Context = None,
    language: Language = None,
    inputs: InputOptions,
    connection: ConnectionOptions,
    json: Json = False,
) -> None:
    """Learn a collection's boilerplate, spellings and word frequencies and, with --tags, how it is tagged."""
    settings = ExtractOptions(context=context, language=language, topics=topics, config=connection.config).changes()
    _check_apart(field or [], tags)
    also = [] if tags is None else [tags]
    if len(sources) > 1 or names_a_file(sources[0]):
        output = output or _DEFAULT_OUTPUT
        documents = DocumentReader(
            inputs.reader([*map(Path, sources)], [*(field or DEFAULT_FIELDS), *also]), field, also
        )
        learned = _learn(documents, tags, _profile_at(output), settings)
        learned.profile.save(output)
        _report(learned, str(output), json)
        if documents.failed:
            raise AkeError(f"Records that could not be read, and were not learned from: {documents.failed:,}.")
    else:
        log.info("There is no file %s, so it is taken for an index.", sources[0])
        learned = _learn_index(connection.connect(), sources[0], field, tags, output, settings)
        _report(learned, str(output or sources[0]), json)


def _check_apart(fields: list[str], tags: str | None) -> None:
    if tags in fields:
        raise RefusedError(f"'{tags}' holds the tags, so it cannot be a --field too. Name only the fields of text.")


def _learn_index(
    cluster: "Cluster",
    index: str,
    fields: list[str] | None,
    tags: str | None,
    output: Path | None,
    settings: dict[str, Any],
) -> "Learned":
    from es_ake.worker.planning.profiles import index_profile, set_index_profile

    job, fields = index_job(cluster, index, fields)
    _check_apart(fields, tags)
    earlier = _profile_at(output) if output else None
    if tags is None and not (earlier and earlier.tags):
        earlier = index_profile(cluster, index)
    documents = DocumentReader(sampled_records(cluster, index, fields, tags), fields, [] if tags is None else [tags])
    learned = _learn(documents, tags, earlier, merged(job.extract, settings))
    if output:
        learned.profile.save(output)
    else:
        set_index_profile(cluster, index, learned.profile, fields)
        log.info("`es-ake enrich` or a running `watch` will bring the documents of %s up to date.", index)
    return learned


def index_job(cluster: "Cluster", index: str, fields: list[str] | None) -> tuple["Job", list[str]]:
    """What an index remembers, and the fields that hold its text."""
    from es_ake.cluster.indices import resolve
    from es_ake.cluster.state import Job, State, newest_job

    job = newest_job(State(cluster).jobs(resolve(cluster, index))) or Job()
    if not (fields := fields or list(job.fields)):
        raise RefusedError(f"{index} has not been enriched, so name its text with --field.")
    return job, fields


def sampled_records(cluster: "Cluster", index: str, fields: list[str], tags: str | None) -> Iterator[Record]:
    """A sample of all the documents, after one of those that have tags."""
    from es_ake.cluster.sample import sample_sources
    from es_ake.training.profiles.learning import MAX_DOCUMENTS

    wanted = [*fields, *filter(None, [tags])]
    tagged = sample_sources(cluster, index, wanted, MAX_DOCUMENTS, {"exists": {"field": tags}}) if tags else ()
    # A few come whole, so that a misspelt field can be told what it should be.
    whole = sample_sources(cluster, index, ["*"], _WHOLE_SAMPLE)
    for hit_id, source in chain(whole, tagged, sample_sources(cluster, index, wanted, _UNTAGGED_SAMPLE)):
        yield Record(f"{index}, document {hit_id}", None, source)


def _profile_at(path: Path) -> "Profile | None":
    """The profile that is about to be replaced. Any other file is safe from a mistyped --output."""
    from es_ake.profile import Profile

    try:
        return Profile.load(path) if path.exists() and path.stat().st_size else None
    except RefusedError as error:
        raise RefusedError(
            f"{path} exists and is not a usable profile. Remove it, or choose another --output."
        ) from error


def _learn(
    documents: DocumentReader, tags: str | None, earlier: "Profile | None", settings: dict[str, Any]
) -> "Learned":
    from es_ake.training.profiles import learning

    def parts_and_tags() -> Iterable[tuple[list[str], list[str]]]:
        with Progress("Reading") as progress:
            for document in documents:
                progress.advance(1)
                yield document.parts, [] if tags is None else tag_list(document.record.source, tags)

    if tags is None:
        if earlier and earlier.tags:
            log.info("What was learned from tags earlier is kept. To learn that again, pass --tags.")
        return learning.learn((parts for parts, _ in parts_and_tags()), earlier=earlier, **settings)
    firsts, seconds = tee(parts_and_tags())
    learned = learning.learn((parts for parts, _ in firsts), (own for _, own in seconds), **settings)
    if not learned.tagged:
        raise RefusedError(f"No document has a tag in '{tags}'. Name another field, or learn without --tags.")
    if learned.profile.tag_model is None:
        log.info("Learning from the tags did not improve the keywords, so the profile keeps the default ranker.")
    elif settings.get("method", "default") != "default":
        log.warning("Only the default method uses the tuned ranker, and the method set is %s.", settings["method"])
    return learned


def _report(learned: "Learned", destination: str, json: bool) -> None:
    profile = learned.profile
    facts: dict[str, object] = {"profile": destination, "documents": profile.documents, "tags": len(profile.tags)}
    if learned.tagged:
        facts |= {
            "tagged_documents": learned.tagged,
            "language": learned.language,
            "held_out": learned.held_out,
            "f1_before": learned.before,
            "f1_after": learned.after,
        }
    facts["tuned"] = profile.tag_model is not None
    if topics := learned.topics:
        facts |= {
            "topics": topics.list_name,
            "topic_f1_before": topics.before.f1,
            "topic_f1_after": topics.after.f1,
            "topic_precision": topics.after.precision,
            "topic_recall": topics.after.recall,
        }
    implies_topics = profile.topic_model and profile.topic_model.implied_threshold <= 1
    facts["implies_tags"] = bool(implies_topics or (profile.tag_model and profile.tag_model.implies))
    if topics and topics.after.implied_precision is not None:
        facts["implied_precision"] = topics.after.implied_precision
    if json:
        print_json(facts | learned_facts(profile))
    else:
        names = [name.replace("topic_f1", "topic F1").replace("f1", "F1@10").replace("_", " ") for name in facts]
        print_table(None, zip(names, map(_shown, facts.values()), strict=True))
        print_learned(profile)


def _shown(fact: object) -> str:
    if isinstance(fact, bool):
        return "yes" if fact else "no"
    return f"{fact:.1f}" if isinstance(fact, float) else f"{fact:,}" if isinstance(fact, int) else str(fact)
