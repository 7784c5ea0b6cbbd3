"""Settling an index's job between what it remembers and what the caller asks for."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec.structs import replace

from es_ake.cluster.state import Job, State
from es_ake.errors import RefusedError
from es_ake.files import field_parts
from es_ake.results import RESULTS_VERSION
from es_ake.settings import ExtractorSettings, Settings, Steps, home_folder
from es_ake.worker.planning.differences import described_changes
from es_ake.worker.planning.extractors import (
    MismatchError,
    checksums_of,
    forget_extractors,
    local_extractor,
)
from es_ake.worker.planning.profiles import Profiles, with_profile
from es_ake.worker.settings import OutputSettings, WorkerSettings

if TYPE_CHECKING:
    from es_ake.extractor import Extractor


class JobMaker:
    """Applies one caller's settings to jobs. It writes nothing."""

    def __init__(self, state: State, settings: WorkerSettings) -> None:
        forget_extractors()
        self.settings = settings
        self.profiles = Profiles(state)
        self.is_trial = False
        """Whether nothing will be written, so that any change may be tried."""
        self._chosen_profile = None
        if settings.profile:
            from es_ake.profile import Profile

            self._chosen_profile = self.profiles.add(Profile.load(settings.profile))

    def extractor(self, job: Job) -> "Extractor":
        return local_extractor(job, self.settings.home, self.profiles.read)

    def wanted(self, name: str, remembered: Job, may_differ: bool = False) -> Job:
        """The job with the caller's settings. A change is refused unless the caller means it."""
        settings, remembered = self.settings, self.taken_over(remembered)
        job = replace(
            with_profile(remembered, self._chosen_profile or remembered.profile),
            fields=tuple(dict.fromkeys(settings.fields)) or remembered.fields,
            language_field=(remembered if settings.language_field is None else settings).language_field or None,
            extract=_changed(_extractor_settings(remembered.extract, settings.extract)),
            output=_changed(OutputSettings().updated(remembered.output).updated(settings.output)),
            versions=settings.versions or remembered.versions,
        )
        if not job.fields:
            raise RefusedError(f"{name} has not been enriched yet. Name the fields that hold its text with --field.")
        # A caller who means a change gets the vocabularies that are installed now, as a first run does.
        may_differ |= settings.force
        is_open = may_differ or settings.change_settings or job.extract != remembered.extract
        if (checksums := checksums_of(self.extractor(replace(job, checksums={}) if is_open else job))) != job.checksums:
            job = replace(job, checksums=checksums, earlier_checksums=())
        if remembered.checksums and not (settings.change_settings or self.is_trial):
            self._refuse_changes(name, remembered, job, may_differ)
        return job

    def taken_over(self, job: Job) -> Job:
        """The job with this release's engine, if that is newer than its own. Nothing else may change unasked."""
        if not 0 < job.engine < RESULTS_VERSION:
            return job
        checksums = job.checksums | {"engine": str(RESULTS_VERSION)}
        if "classifier" in checksums and not job.extract.get("classifier"):
            from es_ake.context.store import load_classifier

            checksums["classifier"] = load_classifier(None, home_folder(self.settings.home)).checksum
        return replace(job, checksums=checksums, earlier_checksums=(*job.earlier_checksums, job.checksums))

    def with_first_profile(self, job: Job, sample: Iterable[Mapping[str, Any]]) -> Job:
        """The job with a profile learned from a sample, if that is large enough."""
        from es_ake.training.profiles.untagged import learn_profile

        profile = learn_profile(filter(None, (field_parts(each, job.fields) for each in sample)), self.extractor(job))
        return with_profile(job, self.profiles.add(profile)) if profile else job

    def lacks_profile(self, job: Job) -> bool:
        return self.settings.auto_profile and job.auto_profile and not job.profile

    def _refuse_changes(self, name: str, old: Job, new: Job, may_differ: bool) -> None:
        if old.engine > new.engine:
            raise MismatchError(
                f"{name} was enriched by a newer release of es-ake, whose engine is different. "
                "Upgrade this one, or pass --change-settings to rewrite every document with it."
            )
        changes = described_changes(old, new)
        # A forced rewrite or a copy takes new settings, but not the worse keywords of a missing vocabulary.
        if changes and not (may_differ and old.checksums.keys() <= new.checksums.keys()):
            raise MismatchError(
                f"{name} was enriched with other settings: {'; '.join(changes)}. "
                "Match them, or pass --change-settings to bring the documents up to date with the new ones."
            )


def _extractor_settings(remembered: dict[str, Any], chosen: dict[str, Any]) -> ExtractorSettings:
    """The caller's over the remembered ones. One method's options and steps do not carry over to another."""
    before = ExtractorSettings().updated(remembered)
    if ExtractorSettings().updated({"method": chosen.get("method", before.method)}).method != before.method:
        before = replace(before, options={}, steps=Steps())
    return before.updated(chosen)


def _changed(settings: Settings) -> dict[str, Any]:
    """The settings that are not equal to their defaults, as they will come back from the cluster.

    `as_dict` keeps a default that was typed out, and that would change the hash of every document.
    """
    defaults = msgspec.structs.asdict(type(settings)())
    return {
        name: _changed(value) if isinstance(value, Settings) else msgspec.json.decode(msgspec.json.encode(value))
        for name, value in msgspec.structs.asdict(settings).items()
        if value != defaults[name]
    }
