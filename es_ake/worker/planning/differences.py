"""How two jobs differ, in words."""

from collections.abc import Iterator
from typing import Any

import msgspec

from es_ake.cluster.state import Job
from es_ake.settings import ExtractorSettings, Settings
from es_ake.worker.planning.extractors import differences
from es_ake.worker.settings import OutputSettings

_MAX_LISTED = 10


def described_changes(old: Job, new: Job) -> list[str]:
    """A clause for each setting, vocabulary or model that is not the same."""
    return [*_changes("", _choices(old), _choices(new)), *differences(old.checksums, new.checksums)]


def _choices(job: Job) -> dict[str, Any]:
    output, profile = OutputSettings().updated(job.output).names(job.extract), job.profile and job.profile[:12]
    own = {"fields": job.fields, "language_field": job.language_field, "profile": profile, "output": output}
    return own | msgspec.structs.asdict(ExtractorSettings().updated(job.extract))


def _changes(name: str, old: Any, new: Any) -> Iterator[str]:
    if isinstance(old, Settings):
        old, new = msgspec.structs.asdict(old), msgspec.structs.asdict(new)
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _changes(f"{name}.{key}" if name else key, old.get(key), new.get(key))
    elif isinstance(old, tuple) and isinstance(new, tuple) and {*old} != {*new}:
        gained, lost = [each for each in new if each not in old], [each for each in old if each not in new]
        parts = [f"{verb} {_shown(tuple(items))}" for verb, items in (("gains", gained), ("loses", lost)) if items]
        yield f"{name} {' and '.join(parts)}"
    elif old != new:
        yield f"{name} was {_shown(old)} and is now {_shown(new)}"


def _shown(value: Any) -> str:
    if isinstance(value, tuple):
        more = f" and {len(value) - _MAX_LISTED} more" if len(value) > _MAX_LISTED else ""
        return ", ".join(map(_shown, value[:_MAX_LISTED])) + more or "empty"
    return "not set" if value is None else msgspec.json.encode(value).decode()
