"""The YAML or TOML at the top of a Markdown file, as fields."""

import logging
import re
import tomllib
from contextlib import suppress
from datetime import datetime
from typing import Any

import msgspec

from es_ake.files.json_values import MAX_DEPTH
from es_ake.files.record import Record

log = logging.getLogger(__name__)

FRONT_MATTER = re.compile(
    r"""\ufeff?\s*+(?P<fence>---|\+\+\+)[ \t]*+\r?\n
    (?=(?:[ \t]*+(?:\#.*+)?\r?\n)*+[ \t]*+["']?[\w.-]++["']?[ \t]*+[:=])  # A key, where a rule would have prose.
    (?P<fields>(?:.*+\n)+?)
    (?:(?P=fence)|\.\.\.)[ \t]*+(?:\r?\n|\Z)""",
    re.VERBOSE,
)
_TIMESTAMP = re.compile(r"(\d{4}-\d\d-\d\d[ T][\d:.]+) ?(Z|[-+][\d:]+)?")


def with_front_matter(record: Record) -> Record:
    """A text's record with its front matter as fields. Where that cannot be read, it stays in the text."""
    text = record.source["text"]
    if not (block := FRONT_MATTER.match(text)):
        return record
    # The padding makes the parser count lines as the file does.
    source = "\n" * text.count("\n", 0, block.start("fields")) + block["fields"]
    try:
        fields = _yaml_fields(source) if block["fence"] == "---" else msgspec.to_builtins(tomllib.loads(source))
    except (ValueError, RecursionError) as error:
        log.warning("%s: the front matter gives no fields, and stays in the text: %s.", record.place, error)
        return record
    if "text" in fields:
        fields["front_matter_text"] = fields.pop("text")
    return Record(record.file, record.line, {**fields, "text": text[block.end() :].lstrip("\r\n")})


def _yaml_fields(source: str) -> dict[str, Any]:
    import yaml

    # This loader leaves every value a string. Others read the tag `no` as false, and the version 3.10 as 3.1.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    depth = 0
    try:
        # Aliases can multiply a few lines into gigabytes, and deep nesting overflows the loader's stack.
        for event in yaml.parse(source, loader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if isinstance(event, yaml.AliasEvent) or depth > MAX_DEPTH:
                raise ValueError(f"it has an alias, or is nested more than {MAX_DEPTH} deep")
        fields = yaml.load(source, loader)
    except yaml.YAMLError as error:
        raise ValueError(re.sub(r'\s+in "<.*?>",', " at", str(error)).replace("\n", ", ")) from error
    if not isinstance(fields, dict):
        raise ValueError("it is not a list of names and values")
    return {name: _indexable(value) for name, value in fields.items()}


def _indexable(value: Any) -> Any:
    """A field that is mapped as a date takes neither an empty string nor a space before the time."""
    if isinstance(value, str) and (timestamp := _TIMESTAMP.fullmatch(value)):
        with suppress(ValueError):
            return datetime.fromisoformat("".join(timestamp.groups(""))).isoformat()
    return None if value == "" else value
