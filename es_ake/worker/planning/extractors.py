"""The extractor of a job. Each process builds its own, from settings and paths."""

import threading
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from es_ake.cluster.state import Job, digest
from es_ake.errors import RefusedError
from es_ake.settings import home_folder

if TYPE_CHECKING:
    from es_ake.extractor import Extractor
    from es_ake.profile import Profile

_MAX_KEPT = 4


class MismatchError(RefusedError):
    """This machine would give other keywords than the index has."""


class _Kept(threading.local):
    """Dask runs several threads in a process, and an extractor serves one at a time."""

    def __init__(self) -> None:
        self.extractors: dict[str, Extractor] = {}


_kept = _Kept()


def forget_extractors() -> None:
    """Let the next extractor see the vocabularies as they are now."""
    _kept.extractors.clear()


def local_extractor(job: Job, home: str | None, read_profile: Callable[[str], "Profile"]) -> "Extractor":
    """The extractor that this machine has for a job's settings and profile."""
    from es_ake.extractor import Extractor
    from es_ake.vocabulary.catalog import vocabulary_paths

    settings = job.extract
    if job.checksums:  # One that was installed since is not used, and one that has gone shows in the checksums.
        here = list(vocabulary_paths(home_folder(home)))
        if (remembered := [name for name in here if f"vocabulary:{name}" in job.checksums]) != here:
            settings = settings | {"vocabularies": remembered}
    key = digest([settings, job.profile, home])
    if key not in _kept.extractors:
        if len(_kept.extractors) >= _MAX_KEPT:
            forget_extractors()
        profile = read_profile(job.profile) if job.profile else None
        _kept.extractors[key] = Extractor(profile=profile, home=home, **settings)
    return _kept.extractors[key]


def matching_extractor(job: Job, home: str | None, read_profile: Callable[[str], "Profile"]) -> "Extractor":
    """The same, refused unless its engine and vocabularies are those that the job remembers."""
    for _ in range(2):
        extractor = local_extractor(job, home, read_profile)
        if (checksums := checksums_of(extractor)) == job.checksums:
            return extractor
        forget_extractors()  # The right vocabularies may have been installed since it was built.
    raise MismatchError(
        f"This worker differs from what the index remembers: {', '.join(differences(job.checksums, checksums))}. "
        "Give it the same release of es-ake and the same vocabularies."
    )


def checksums_of(extractor: "Extractor") -> dict[str, str]:
    """All but the profile's, which a job keeps apart."""
    return {name: checksum for name, checksum in extractor.checksums().items() if name != "profile"}


def differences(remembered: Mapping[str, str], here: Mapping[str, str]) -> list[str]:
    """In words, how two sets of checksums differ."""
    return [
        f"{name} is {'missing here' if name not in here else 'different' if name in remembered else 'new'}"
        for name in sorted({*remembered, *here})
        if remembered.get(name) != here.get(name)
    ]
