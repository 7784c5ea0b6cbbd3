"""The settings that decide a document's keywords, and the TOML file that can hold them."""

import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

import msgspec
import platformdirs
from msgspec import Meta

from es_ake.errors import RefusedError

SECTIONS = ("cluster", "extract", "output", "worker")

Factor = Annotated[float, Meta(gt=0, le=1000)]


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A group of settings that is checked on the way in and can be stored as JSON."""

    def as_dict(self) -> dict[str, Any]:
        """The settings that differ from their defaults, as plain data."""
        values: dict[str, Any] = msgspec.to_builtins(self)
        return values

    def updated(self, changes: Mapping[str, Any]) -> Self:
        """A checked copy with `changes` applied."""
        try:
            return msgspec.convert(merged(self.as_dict(), msgspec.to_builtins(dict(changes))), type(self))
        except (msgspec.ValidationError, TypeError) as error:
            self._refuse_unknown(changes)
            raise RefusedError(f"Bad setting: {error}") from error

    def _refuse_unknown(self, changes: Mapping[str, Any]) -> None:
        for name, value in changes.items():
            if name not in self.__struct_fields__:
                raise RefusedError(f"There is no setting {name!r}. Choose from: {', '.join(self.__struct_fields__)}.")
            if isinstance(group := getattr(self, name), Settings) and isinstance(value, Mapping):
                group._refuse_unknown(value)


class Steps(Settings, frozen=True):
    """The three rescoring steps. None leaves a choice to the method."""

    pos: bool | None = None
    thesaurus: bool | None = None
    wikipedia: bool | None = None
    pattern: str | None = None
    thesaurus_factor: Factor | None = None
    wikipedia_factor: Factor | None = None


class Curation(Settings, frozen=True):
    """A user's corrections to the keywords."""

    blocked: tuple[str, ...] = ()
    blocked_alone: tuple[str, ...] = ()
    blocked_patterns: tuple[str, ...] = ()
    always: tuple[str, ...] = ()
    synonyms: dict[str, tuple[str, ...]] = {}
    excluded_branches: tuple[str, ...] = ()


class ExtractorSettings(Settings, frozen=True):
    """The `[extract]` section, and the keyword arguments of `Extractor`."""

    method: str = "default"
    top: Annotated[int, Meta(ge=1, le=1000)] = 10
    min_score: Annotated[float, Meta(ge=0)] = 0.0
    context: str = "auto"
    language: str = "auto"
    max_chars: Annotated[int, Meta(ge=1, le=100_000_000)] = 5_000_000
    classifier: str | None = None
    vocabularies: tuple[str, ...] | None = None
    """None stands for all that are installed."""
    thesauri: dict[str, tuple[str, ...]] = {}
    topics: str | None = None
    topic_threshold: Annotated[float, Meta(gt=0, le=1)] | None = None
    options: dict[str, Any] = {}
    steps: Steps = Steps()
    curation: Curation = Curation()

    def __post_init__(self) -> None:
        set_field = msgspec.structs.force_setattr
        set_field(self, "method", self.method.strip().lower())
        set_field(self, "topics", (self.topics or "").strip().lower() or None)
        if self.vocabularies:
            set_field(self, "vocabularies", tuple(sorted({name.strip().lower() for name in self.vocabularies})))
        set_field(self, "context", context_key(self.context))
        set_field(self, "thesauri", {context_key(context): names for context, names in self.thesauri.items()})


def context_key(name: str) -> str:
    """A context's name however it was typed: `computer_science` for "Computer Science"."""
    return "_".join(re.findall(r"[^\W_]+", name.lower()))


def merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Apply `changes` to `base`. Steps change one by one; any other setting is replaced whole."""
    values = {**base, **changes}
    if isinstance(new := changes.get("steps"), Mapping):
        old = base.get("steps", {})
        values["steps"] = {**old, **new} if isinstance(old, Mapping) else old  # A bad one is left to be refused.
    return values


def read_section(path: Path | None, section: str) -> dict[str, Any]:
    """One table of a settings file; empty where there is no file or no such table."""
    if path is None:
        return {}
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError, RecursionError) as error:
        raise RefusedError(f"Cannot read the settings file {path}: {error}") from error
    for name, table in tables.items():
        if name not in SECTIONS or not isinstance(table, dict):
            fault = f"an unknown table [{name}]" if isinstance(table, dict) else f"{name} outside any table"
            raise RefusedError(f"{path} has {fault}. The tables are: {', '.join(SECTIONS)}.")
    return dict(tables.get(section, {}))


def home_folder(home: str | os.PathLike[str] | None = None) -> Path:
    """The folder of installed vocabularies and classifiers."""
    return Path(home or os.environ.get("ES_AKE_HOME") or platformdirs.user_data_dir("es-ake")).expanduser()
