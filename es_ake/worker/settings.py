"""The settings of a run."""

import os
import re
from collections.abc import Mapping
from typing import Annotated, Any, Self

import msgspec
from msgspec import Meta, field

from es_ake.cluster.state import Versions
from es_ake.errors import RefusedError
from es_ake.settings import ExtractorSettings, Settings, merged

_FIELD_NAME = re.compile(r"[^\W_][\w-]{0,199}(\.\w[\w-]{0,199}){0,9}")


class OutputSettings(Settings, frozen=True):
    """The `[output]` section: each field's name, or true for its usual name, or false to leave it out."""

    keywords: str = "ake_keywords"
    hash: str = "ake_hash"
    context: str | bool = True
    labels: str | bool = True
    scores: str | bool = False
    concepts: str | bool = False
    language: str | bool = False
    topics: str | bool = True
    all_topics: str | bool = True
    """The topics, and every broader one. Both fields are written only where topics are assigned."""

    def __post_init__(self) -> None:
        self._check(list(self.names().values()))

    def _check(self, names: list[str]) -> None:
        chosen = msgspec.structs.astuple(self)
        for name in (*(each for each in chosen if isinstance(each, str)), *names):
            if not _FIELD_NAME.fullmatch(name):
                raise ValueError(f"{name!r} cannot name a field. Use letters, digits, _ and -, and dots after objects")
            if names.count(name) > 1 or any(other.startswith(f"{name}.") for other in names):
                raise ValueError(f"two output fields have the same name, {name!r}")

    def names(self, extract: Mapping[str, Any] | None = None) -> dict[str, str]:
        """The name of each field that is written with these extractor settings, by role."""
        chosen = msgspec.structs.asdict(self)
        names = {role: f"ake_{role}" if name is True else name for role, name in chosen.items() if name}
        if not (extract and extract.get("topics")):
            return {role: name for role, name in names.items() if role not in ("topics", "all_topics")}
        try:
            self._check(list(names.values()))
        except ValueError as error:
            raise RefusedError(f"Bad setting: {error}") from error
        return names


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
