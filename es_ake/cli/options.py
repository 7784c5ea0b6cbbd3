"""Options that several commands share."""

import contextlib
import dataclasses
import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import msgspec
from typer import Option

from es_ake.errors import RefusedError
from es_ake.settings import ExtractorSettings, Steps, merged, read_section

Context = Annotated[str | None, Option(envvar="ES_AKE_CONTEXT", help="auto, none or a context's name.")]
Language = Annotated[str | None, Option(envvar="ES_AKE_LANGUAGE", help="auto or a code such as en.")]
Topics = Annotated[
    str | None,
    Option(metavar="VOCABULARY", envvar="ES_AKE_TOPICS", help="Assign topics from this thesaurus, or from `tags`."),
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Fields = Annotated[list[str] | None, Option("--field", "-f", help="A field that holds text. Repeat it for more.")]
Workers = Annotated[int | None, Option(min=1, envvar="ES_AKE_WORKERS", help="Processes.  [default: cores, to 8]")]
ConfigFile = Annotated[Path | None, Option("--config", envvar="ES_AKE_CONFIG", help="A TOML settings file.")]


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show each dataclass parameter of a command to Typer as that dataclass's fields.

    Groups that have a field of the same name, such as `config`, share one option.
    """
    parameters: dict[str, inspect.Parameter] = {}
    groups: dict[str, Any] = {}
    own = inspect.signature(command).parameters
    for name, parameter in own.items():
        if dataclasses.is_dataclass(parameter.annotation):
            groups[name] = parameter.annotation
            parameters |= inspect.signature(groups[name]).parameters
        else:
            parameters[name] = parameter

    @functools.wraps(command)
    def grouped(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(**{field.name: values[field.name] for field in dataclasses.fields(group)})
        command(**{name: values[name] for name in own})

    flat = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in parameters.values()]
    grouped.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    grouped.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return grouped


def given(**values: Any) -> dict[str, Any]:
    """The options that the user set."""
    return {name: value for name, value in values.items() if value is not None}


def at_most_one(options: dict[str, object]) -> None:
    """Refuse options that exclude each other."""
    if len(chosen := [name for name, value in options.items() if value]) > 1:
        raise RefusedError(f"{chosen[0]} and {chosen[1]} do not go together. Choose one.")


@dataclasses.dataclass
class ExtractOptions:
    """The options of every command that extracts keywords."""

    method: Annotated[str | None, Option(envvar="ES_AKE_METHOD", help="The extraction method.")] = None
    top: Annotated[int | None, Option(envvar="ES_AKE_TOP", help="Keywords a document.  [default: 10]")] = None
    min_score: Annotated[float | None, Option(envvar="ES_AKE_MIN_SCORE", help="Drop keywords below this.")] = None
    context: Context = None
    classifier: Annotated[str | None, Option(help="A classifier from `context train`.")] = None
    language: Language = None
    profile: Annotated[Path | None, Option(envvar="ES_AKE_PROFILE", help="A profile file from `learn`.")] = None
    topics: Topics = None
    topic_threshold: Annotated[float | None, Option(help="Drop topics below this score.  [default: 0.18]")] = None
    pos: Annotated[bool | None, Option("--pos/--no-pos", help="Filter by part-of-speech pattern.")] = None
    thesaurus: Annotated[bool | None, Option("--thesaurus/--no-thesaurus", help="Raise thesaurus terms.")] = None
    wikipedia: Annotated[bool | None, Option("--wikipedia/--no-wikipedia", help="Raise Wikipedia titles.")] = None
    pattern: Annotated[str | None, Option(help="paper, no-gerunds, noun-phrases, whole, or one like J*N+.")] = None
    thesaurus_factor: Annotated[float | None, Option(help="What a thesaurus term's score is multiplied by.")] = None
    wikipedia_factor: Annotated[float | None, Option(help="What a Wikipedia title's score is multiplied by.")] = None
    option: Annotated[list[str] | None, Option(metavar="KEY=VALUE", help="An option of the method. Repeatable.")] = None
    config: ConfigFile = None

    def changes(self) -> dict[str, Any]:
        """The extractor settings that the user chose: flags over the environment over the settings file."""
        in_file = read_section(self.config, "extract")
        steps = given(**{name: getattr(self, name) for name in Steps.__struct_fields__})
        named = {name: getattr(self, name, None) for name in ExtractorSettings.__struct_fields__}
        flags = given(**named | {"steps": steps or None})
        if self.option and isinstance(options := in_file.get("options", {}), dict):
            flags["options"] = options | dict(map(_method_option, self.option))
        return merged(in_file, flags)


def _method_option(text: str) -> tuple[str, Any]:
    """A value is JSON where it can be, so that numbers and true or false have their types."""
    key, equals, value = (part.strip() for part in text.partition("="))
    if not key or not equals:
        raise RefusedError(f"--option takes KEY=VALUE, such as longest=2, not '{text}'.")
    with contextlib.suppress(msgspec.DecodeError):
        value = msgspec.json.decode(value.lower() if value.lower() in ("true", "false") else value)
    return key.replace("-", "_"), value
