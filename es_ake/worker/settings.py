"""The settings of a run."""

import os
from collections.abc import Mapping
from typing import Annotated, Any, Self

import msgspec
from msgspec import Meta, field

from es_ake.cluster.state import Versions
from es_ake.errors import RefusedError
from es_ake.settings import ExtractorSettings, Settings, merged

# A dotted name would reach into the owner's objects, or stand beside them as a second copy.
FieldName = Annotated[str, Meta(pattern=r"^[^\W_][\w-]*\Z", max_length=200)]


class OutputSettings(Settings, frozen=True):
    """The `[output]` section: each field's name, or true for its usual name, or false to leave it out."""

    keywords: FieldName = "ake_keywords"
    hash: FieldName = "ake_hash"
    context: FieldName | bool = True
    labels: FieldName | bool = True
    scores: FieldName | bool = False
    concepts: FieldName | bool = False
    language: FieldName | bool = False

    def __post_init__(self) -> None:
        if len(set(self.names().values())) < len(self.names()):
            raise ValueError("two output fields have the same name")

    def names(self) -> dict[str, str]:
        """The name of each field that is written, by role."""
        chosen = msgspec.structs.asdict(self)
        return {role: f"ake_{role}" if name is True else name for role, name in chosen.items() if name}


class WorkerSettings(Settings, frozen=True):
    """The `[worker]` section, and the keyword arguments of `enrich`, `watch` and the like."""

    fields: tuple[str, ...] = ()
    language_field: str | None = None
    extract: dict[str, Any] = field(default_factory=dict)
    output: dict[str, Any] = field(default_factory=dict)
    """Like `extract`, only what the caller chose: the rest is as the index remembers it."""
    profile: str | None = None
    auto_profile: bool = True
    home: str | None = None
    versions: Versions | None = None
    change_settings: bool = False
    force: bool = False
    query: str | dict[str, Any] | None = None
    workers: Annotated[int, Meta(ge=1, le=256)] = 1
    scheduler: str | None = None
    batch_size: Annotated[int, Meta(ge=1, le=5000)] = 2000
    max_rate: Annotated[float, Meta(gt=0)] | None = None
    interval: Annotated[float, Meta(ge=0.05)] = 0.5
    sweep_interval: Annotated[float, Meta(ge=0.05)] = 60.0

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Self:
        """Checked settings from keyword arguments, among which an `Extractor`'s may stand."""
        own = {name: os.fspath(value) if isinstance(value, os.PathLike) else value for name, value in values.items()}
        if isinstance(own.get("fields"), str):
            own["fields"] = [own["fields"]]
        if hasattr(own.get("query"), "to_dict"):  # A Query or a Search of elasticsearch.dsl, or of its twin.
            own["query"] = own["query"].to_dict()
        extract = {name: own.pop(name) for name in ExtractorSettings.__struct_fields__ if name in own}
        settings = cls().updated({**own, "extract": merged(own.get("extract", {}), extract)})
        ExtractorSettings().updated(settings.extract)
        OutputSettings().updated(settings.output)
        return settings

    def query_dsl(self) -> dict[str, Any] | None:
        """The query, which may be given as Query DSL, as its JSON or in the query string syntax."""
        query = self.query
        if isinstance(query, str):
            if not query.lstrip().startswith("{"):
                return {"query_string": {"query": query}}
            try:
                query = msgspec.json.decode(query, type=dict[str, Any])
            except msgspec.DecodeError as error:
                raise RefusedError(f"The query starts like JSON, but is not: {error}") from error
        return query.get("query", query) if query else None
