"""Which fields of an index hold our values, the text and the title."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Self

from msgspec import Struct

from es_ake.cluster.connection.transport import Cluster
from es_ake.cluster.mappings import leaves, own_fields, read_mappings
from es_ake.cluster.state import remembered_fields
from es_ake.errors import RefusedError

_TEXT_TYPES = ("text", "match_only_text", "search_as_you_type")
_TITLE_NAMES = ("title", "headline", "subject", "name")
# Each word of a query is a clause for each field, and servers limit the clauses.
_MOST_GUESSED_FIELDS = 8


class Layout(Struct, frozen=True):
    """What searching needs to know of a mapping."""

    own: dict[str, str]
    """The names of our fields, by role."""
    title: str | None
    body: list[str]
    searchable: dict[str, list[str]]
    """The indexed text fields, by the `nested` object that holds them; "" is the document itself."""
    has_analyser: bool
    """Whether one of them names an analyser, which may know the words of a script without spaces."""

    @classmethod
    def read(cls, cluster: Cluster, index: str, fields: Sequence[str] = ()) -> Self:
        """The layout of an index. Its text is in `fields`, else in those that were enriched, else in any text field."""
        mappings = read_mappings(cluster, index).values()
        own: dict[str, str] = {}
        for mapping in mappings:
            for role, name in own_fields(mapping).items():
                if own.setdefault(role, name) != name:
                    raise RefusedError(f"The indices of {index} call one field {own[role]} and {name}. Search each.")
        if "keywords" not in own:
            raise RefusedError(f"{index} has no keywords yet. Run: es-ake enrich {index} --field FIELD")

        mapped = {name: field for mapping in mappings for name, field in leaves(mapping)}
        texts = [name for name, field in mapped.items() if field.get("type") in _TEXT_TYPES]
        if unknown := [name for name in fields if name not in mapped]:
            raise RefusedError(f"{index} has no field {unknown[0]}. Its text fields are: {', '.join(texts)}.")
        chosen = [*fields] or remembered_fields(cluster, index)
        titles = (name for wanted in _TITLE_NAMES for name in [*chosen, *texts] if name.lower() == wanted)
        title = next(titles, None)
        if not fields:
            guessed = [name for name in texts if name not in ("id", "url")][:_MOST_GUESSED_FIELDS]
            chosen = list(dict.fromkeys([*([title] if title else []), *(chosen or guessed)]))

        nested = [path for mapping in mappings for path in _nested_paths(mapping)]
        searchable: dict[str, list[str]] = {}
        for name in chosen:
            if name in mapped and mapped[name].get("index", True):
                path = max((path for path in nested if name.startswith(f"{path}.")), key=len, default="")
                searchable.setdefault(path, []).append(name)
        analysers = {mapped.get(name, {}).get("analyzer", "standard") for name in chosen}
        return cls(own, title, [name for name in chosen if name != title], searchable, bool(analysers - {"standard"}))

    @property
    def texts(self) -> list[str]:
        """The title and the body."""
        return [self.title, *self.body] if self.title else self.body

    def field(self, role: str) -> str:
        """The name of the field to filter and count by, for one of our roles."""
        if role == "topics" and "all_topics" in self.own:  # So that a broader topic includes its narrower ones.
            return self.own["all_topics"]
        if role not in self.own:
            how = f"--store {role}" if role in ("concepts", "language") else f"{role} = true under [output]"
            how = "--topics VOCABULARY" if role == "topics" else how
            raise RefusedError(f"The index has no {role} field. Run `es-ake enrich` with --change-settings and {how}.")
        return self.own[role]


def _nested_paths(mapping: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    for name, field in mapping.get("properties", {}).items():
        if field.get("type") == "nested":
            yield prefix + name
        yield from _nested_paths(field, f"{prefix}{name}.")
