"""Which fields of an index hold our values, the text, the title and whatever else is to be shown or counted."""

from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any, Self

from msgspec import Struct

from es_ake.cluster.analysers import OUR_ANALYSERS, TITLE_NAMES
from es_ake.cluster.connection.transport import Cluster
from es_ake.cluster.mappings import all_fields, leaves, own_fields, read_mappings, role_of
from es_ake.cluster.state import Job, remembered_job
from es_ake.errors import RefusedError
from es_ake.search.errors import NotReadyError, QueryError

FACETS = ("keywords", "topics", "context", "concepts", "language")
_TEXT_TYPES = ("text", "match_only_text", "search_as_you_type")
_DATE_TYPES = ("date", "date_nanos")
_COUNTED_TYPES = ("keyword", "constant_keyword", "boolean", "byte", "short", "integer", "long", *_DATE_TYPES)
# Each word of a query is a clause for each field, and servers limit the clauses.
_MOST_GUESSED_FIELDS = 8


class Choices(Struct, frozen=True):
    """The fields that the operator named: to search, to count and filter by, and to show of a document."""

    searched: Sequence[str] = ()
    facets: Sequence[str] = ()
    shown: Sequence[str] = ()


class Layout(Struct, frozen=True):
    """What searching needs to know of a mapping."""

    own: dict[str, str]
    """The names of our fields, by role."""
    title: str | None
    body: list[str]
    searchable: dict[str, list[str]]
    """The indexed text fields, by the `nested` object that holds them; "" is the document itself."""
    unfolded: list[str]
    """Those that lack our analysers, so that their tokens may have accents, elided articles and markup."""
    unanalysed: list[str]
    """Those whose whole value is one token."""
    has_analyser: bool
    """Whether one names an analyser of its owner's, which may stem, or know the words of a script without spaces."""
    links: list[str]
    """The fields called `url`, in any case."""
    shown: list[str]
    facets: dict[str, str]
    """For each of the operator's facets, the field that is counted."""
    dates: list[str]
    """Those of them that are counted by year."""
    topic_list: str | None
    """The name of the vocabulary that the topics are from."""

    @classmethod
    def read(cls, cluster: Cluster, index: str, choices: Choices) -> Self:
        """The layout of an index. Its text is in the chosen fields, else in those that were enriched, else in any."""
        mappings = list(read_mappings(cluster, index).values())
        own = _own_fields(index, mappings)
        everything = [pair for mapping in mappings for pair in leaves(mapping)]
        mapped = {name: field for name, field in everything if not role_of(field)}
        texts = [name for name, field in mapped.items() if field.get("type") in _TEXT_TYPES]
        if unknown := [name for name in choices.searched if name not in dict(everything)]:
            raise RefusedError(f"{index} has no field {unknown[0]}. Its text fields are: {', '.join(texts)}.")
        job = remembered_job(cluster, index) or Job()
        chosen = [*(choices.searched or job.fields)]
        strings = [*chosen, *texts, *(name for name, field in mapped.items() if field.get("type") == "keyword")]
        title = next((name for wanted in TITLE_NAMES for name in strings if name.lower() == wanted), None)
        if not choices.searched:
            guessed = [name for name in texts if name.lower() not in ("id", "url")][:_MOST_GUESSED_FIELDS]
            chosen = list(dict.fromkeys([*([title] if title else []), *(chosen or guessed)]))

        nested = [name for each in mappings for name, field in all_fields(each) if field.get("type") == "nested"]
        searchable: dict[str, list[str]] = {}
        for name, field in dict(pair for wanted in chosen for pair in everything if pair[0] == wanted).items():
            if field.get("index", True):
                path = max((path for path in nested if name.startswith(f"{path}.")), key=len, default="")
                searchable.setdefault(path, []).append(name)
        analysers = [(name, field.get("analyzer", "standard")) for name, field in everything if name in chosen]
        owners = {name: analyser for name, analyser in analysers if name in texts and analyser not in OUR_ANALYSERS}
        counted = dict(_counted_field(index, name, mapped, nested) for name in choices.facets if name not in FACETS)
        return cls(
            own=own,
            title=title,
            body=[name for name in chosen if name != title],
            searchable=searchable,
            unfolded=list(owners),
            unanalysed=[name for name in searchable.get("", ()) if name not in texts],
            has_analyser=bool({*owners.values()} - {"standard"}),
            links=[name for name in mapped if name.lower() == "url"] or ["url"],
            shown=_shown_fields(index, choices.shown, mapped) or chosen,
            facets=counted,
            dates=[name for name in counted if mapped[name].get("type") in _DATE_TYPES],
            topic_list=job.extract.get("topics"),
        )

    @property
    def titles(self) -> list[str]:
        """The title, if there is one."""
        return [self.title] if self.title else []

    @property
    def texts(self) -> list[str]:
        """The title and the body."""
        return [*self.titles, *self.body]

    def field(self, role: str) -> str:
        """The name of the field to filter and count by, for one of our roles."""
        if role == "topics" and "all_topics" in self.own:  # So that a broader topic includes its narrower ones.
            return self.own["all_topics"]
        if role not in self.own:
            how = f"--store {role}" if role in ("concepts", "language") else f"{role} = true under [output]"
            how = "--topics VOCABULARY" if role == "topics" else how
            raise QueryError(f"The index has no {role} field. Run `es-ake enrich` with --change-settings and {how}.")
        return self.own[role]

    def facet_field(self, name: str) -> str:
        """The same for any facet, ours or the operator's."""
        if name not in FACETS and name not in self.facets:
            raise QueryError(f"There is no facet {name}. The facets are: {', '.join([*FACETS, *self.facets])}.")
        return self.facets.get(name) or self.field(name)


def _own_fields(index: str, mappings: Sequence[Mapping[str, Any]]) -> dict[str, str]:
    if not mappings:
        raise NotReadyError(f"No index is called {index}.")
    own: dict[str, str] = {}
    for mapping in mappings:
        for role, name in own_fields(mapping).items():
            if own.setdefault(role, name) != name:
                raise RefusedError(f"The indices of {index} call one field {own[role]} and {name}. Search each.")
    if "keywords" not in own:
        raise NotReadyError(f"{index} has no keywords yet. Run: es-ake enrich {index} --field FIELD")
    return own


def _counted_field(index: str, name: str, mapped: Mapping[str, Any], nested: Sequence[str]) -> tuple[str, str]:
    field = mapped.get(name, {})
    ways = {name: field} | {f"{name}.{sub}": inner for sub, inner in field.get("fields", {}).items()}
    if not any(name.startswith(f"{path}.") for path in nested):
        for way, each in ways.items():
            if each.get("type") in _COUNTED_TYPES and each.get("doc_values", True):
                return name, way
    raise RefusedError(
        f"There is no facet {name}. Name one of {', '.join(FACETS)}, or a field of {index} that is not nested "
        "and holds keywords, whole numbers, booleans or dates."
    )


def _shown_fields(index: str, patterns: Sequence[str], mapped: Mapping[str, Any]) -> list[str]:
    shown = []
    for pattern in patterns:
        if not (names := [name for name in mapped if fnmatchcase(name, pattern) or name.startswith(f"{pattern}.")]):
            raise RefusedError(f"{index} has no field {pattern} to show. Its fields are: {', '.join(mapped)}.")
        shown += names
    return list(dict.fromkeys(shown))
