"""Deciding what to do to each index behind a name, and putting the state and the mappings in place for it."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, Self

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from es_ake.cluster.connection.errors import BlockedError, FullDiskError, RejectedError
from es_ake.cluster.connection.transport import Cluster, connect, name_lists, path
from es_ake.cluster.indices import Index, count, refresh, resolve
from es_ake.cluster.mappings import changes_for, marked_names
from es_ake.cluster.sample import sample_sources
from es_ake.cluster.state import Job, State, newest_job
from es_ake.cluster.write import preflight
from es_ake.errors import RefusedError
from es_ake.worker.enricher import field_names, owners_field
from es_ake.worker.planning.input_checks import check_inputs
from es_ake.worker.planning.jobs import JobMaker
from es_ake.worker.planning.profiles import SAMPLE_DOCUMENTS, with_profile
from es_ake.worker.settings import WorkerSettings

log = logging.getLogger(__name__)

_CHECKED_DOCUMENTS = 1000
_GROWTH_BEFORE_RESAMPLING = 1.25


class Assignment(Struct):
    """One index, its job, and the job that the cluster holds for it now."""

    index: Index
    job: Job
    stored: Job | None

    @property
    def is_new(self) -> bool:
        return self.job != self.stored

    @property
    def is_upgrade(self) -> bool:
        return self.stored is not None and 0 < self.stored.engine < self.job.engine

    def check_fields(self) -> None:
        """Refuse to write a field that is the owner's, or to read one of ours."""
        names = field_names(self.job, self.index).values()
        if shared := set(self.job.inputs) & {*names, *marked_names(self.index.mapping)}:
            raise RefusedError(f"The field {shared.pop()!r} cannot be both read and written.")
        preflight.check_output_fields(self.index, names)


class Planner:
    """Plans one target, again and again as indices come and go."""

    def __init__(self, cluster: Cluster, target: str, settings: WorkerSettings) -> None:
        self.cluster, self.target, self.settings = cluster, target, settings
        self.state = State(cluster)
        self.jobs = JobMaker(self.state, settings)
        self.refused: dict[str, RefusedError] = {}
        """The indices that the last plan left out."""
        self._planned: set[str] = set()
        self._has_begun = False
        """Until it has, a refusal is the caller's mistake and ends the command. Later it only leaves an index out."""
        self._template = Job()

    @classmethod
    def of(cls, cluster: Any, target: str, fields: Sequence[str], settings: Mapping[str, Any]) -> Self:
        """From the arguments of a public function."""
        return cls(connect(cluster), target, WorkerSettings.of({**settings, "fields": fields}))

    def assign(self) -> list[Assignment]:
        """Every index with its job. Once planned, an index follows its stored job, which others may change."""
        indices = resolve(self.cluster, self.target)
        stored = self.state.jobs(indices)
        self._template = newest_job(stored) or self._template
        self.refused, assignments = {}, []
        for index, job in zip(indices, stored, strict=True):
            if index.uuid not in self._planned:
                assignments.append(Assignment(index, self._first_job(index, job), job))
            elif job and job.checksums:
                assignments.append(Assignment(index, job, job))
            else:
                self.refused[index.name] = RefusedError(f"{index.name} has been stripped since this run began.")
        return assignments

    def assign_copy(self, resumed: Job | None) -> Assignment:
        """The one index of the target, with the job for a copy of it. A new copy is free to differ from its source."""
        (index,) = resolve(self.cluster, self.target)
        remembered = resumed or replace(self.state.get(Job, index.uuid) or Job(), inherited_versions=0)
        return Assignment(index, self.jobs.wanted(index.name, remembered, may_differ=not resumed), resumed)

    def plan(
        self, assignments: Sequence[Assignment], in_place: bool = True, waits_for_disk: bool = False
    ) -> list[Assignment]:
        """The assignments that are safe, with a first profile where one is due. Nothing is written yet."""
        refresh(self.cluster, [each.index.name for each in assignments if each.is_new and not each.index.is_closed])
        safe = []
        for each in assignments:
            try:
                self._check(each, in_place)
                safe.append(each)
            except RefusedError as error:
                self.refused[each.index.name] = error
        # Old indices of a data stream are often read-only, and there is no way to name the stream without them.
        tolerated = BlockedError if safe else FullDiskError if waits_for_disk else ()
        for refusal in () if self._has_begun else self.refused.values():
            if not isinstance(refusal, tolerated):
                raise refusal
        # An index that is left out may be closed, and would spoil any search that names it.
        target = next(name_lists(each.index.name for each in reversed(safe)), "") if self.refused else self.target
        if safe and not self._planned:
            self._check_inputs(target, safe)
        self._learn_profile(target, [each for each in safe if self.jobs.lacks_profile(each.job)])
        return safe

    def commit(self, assignments: Sequence[Assignment]) -> None:
        """Store the jobs, and map our fields before any is written."""
        changed = [each for each in assignments if each.is_new]
        self.jobs.profiles.save(each.job for each in changed if not each.stored)
        self.state.put({each.index.uuid: each.job for each in changed})
        self.jobs.profiles.drop_unused(each.stored for each in changed)
        if upgraded := [each.index.name for each in changed if each.is_upgrade]:
            log.warning(
                "This release gives other keywords than the one before, and takes over %s. Their documents count as "
                "stale until `es-ake enrich` has rewritten them.",
                ", ".join(upgraded),
            )
        by_properties = defaultdict(list)
        for each in assignments:
            if properties := changes_for(each.index.mapping, field_names(each.job, each.index)):
                by_properties[msgspec.json.encode(properties)].append(each.index.name)
                each.index.mapping.setdefault("properties", {}).update(properties)
            if each.is_new and each.index.rebuilds_source:
                log.warning("%s rebuilds _source, so keywords lose their order, labels and scores.", each.index.name)
        for encoded, names in by_properties.items():
            for listed in name_lists(names):
                self._put_mapping(listed, encoded)
        if assignments and all(each.index.name in self.refused for each in assignments):
            raise self.refused[assignments[-1].index.name]
        self._has_begun = True
        self._planned |= {each.index.uuid for each in assignments}
        self._template = newest_job([each.job for each in assignments]) or self._template
        self.jobs.profiles.keep(self._template)

    def _put_mapping(self, listed: str, properties: bytes) -> None:
        try:
            self.cluster.request("PUT", path(listed, "_mapping"), {"properties": msgspec.Raw(properties)})
        except RejectedError as error:
            if "," not in listed:
                self.refused[listed] = error
            for name in listed.split(",") if "," in listed else ():
                self._put_mapping(name, properties)

    def _first_job(self, index: Index, stored: Job | None) -> Job:
        if stored and stored.checksums and self._has_begun:
            return self.jobs.taken_over(stored)
        if stored and stored.fields:
            return self.jobs.wanted(index.name, stored)
        # A new index, after a rollover, carries on as the others do.
        own = stored or Job(versions=self._template.versions)
        job = replace(self._template, versions=own.versions, inherited_versions=own.inherited_versions)
        job = with_profile(job, own.profile or job.profile)
        return self.jobs.taken_over(job) if self._planned and job.checksums else self.jobs.wanted(index.name, job)

    def _check(self, each: Assignment, in_place: bool) -> None:
        index, job = each.index, each.job
        names, ours = field_names(job, index).values(), marked_names(index.mapping)
        each.check_fields()
        if in_place:
            preflight.check_rewritable(self.cluster, index, job, probe=each.is_new or self.settings.force)
        if each.is_new and index.may_hide([*names, *ours]):
            for _, source in sample_sources(self.cluster, index.name, [*names, *ours], _CHECKED_DOCUMENTS):
                if (name := owners_field(source, [*names, *ours])) and name not in ours:
                    raise RefusedError(preflight.name_in_use(index, name))

    def _check_inputs(self, target: str, assignments: Sequence[Assignment]) -> None:
        known = {name for each in assignments if each.stored for name in each.stored.inputs}
        asked = dict.fromkeys(name for each in assignments for name in each.job.inputs if name not in known)
        check_inputs(self.cluster, target, [each.index for each in assignments], assignments[-1].job, asked)
        if query := self.settings.query_dsl():
            try:
                count(self.cluster, target, query)
            except RejectedError as error:
                raise RefusedError(f"The query is not valid. {error}") from error

    def _learn_profile(self, target: str, lacking: Sequence[Assignment]) -> None:
        if not lacking:
            return
        job, documents = lacking[-1].job, count(self.cluster, target)
        if documents <= max(each.job.sampled for each in lacking) * _GROWTH_BEFORE_RESAMPLING:
            return
        sample = sample_sources(self.cluster, target, job.fields, SAMPLE_DOCUMENTS)
        checksum = self.jobs.with_first_profile(job, (source for _, source in sample)).profile
        for each in lacking:
            each.job = replace(with_profile(each.job, checksum), sampled=documents)
