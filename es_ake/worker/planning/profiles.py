"""The profile that an index keeps with its state, and the one that it had before."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from es_ake.cluster.connection.transport import connect
from es_ake.cluster.indices import resolve, resolve_some
from es_ake.cluster.state import Job, State, StoredProfile
from es_ake.errors import RefusedError

if TYPE_CHECKING:
    from es_ake.profile import Profile

SAMPLE_DOCUMENTS = 2000


class Profiles:
    """Profiles by checksum: those in the cluster, and those that have yet to be stored there."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._unsaved: dict[str, Profile] = {}
        self._kept: dict[str, StoredProfile] = {}

    def add(self, profile: "Profile") -> str:
        self._unsaved[profile.checksum] = profile
        return profile.checksum

    def read(self, checksum: str) -> "Profile":
        from es_ake.profile import Profile

        return self._unsaved.get(checksum) or Profile.from_bytes(self.stored_bytes(checksum))

    def stored_bytes(self, checksum: str) -> bytes:
        if stored := self._kept.get(checksum) or self._state.get(StoredProfile, checksum):
            return stored.data
        raise RefusedError("The index's profile is missing from the worker state. Make another with `es-ake learn`.")

    def keep(self, job: Job) -> None:
        """Hold on to a job's profiles for the indices that will inherit it, since its own index may be deleted."""
        found = {each: self._kept.get(each) or self._state.get(StoredProfile, each) for each in _checksums([job])}
        self._kept = {checksum: stored for checksum, stored in found.items() if stored}

    def save(self, inherited: Iterable[Job] = ()) -> None:
        """Store the new profiles, and any that were kept for these jobs."""
        kept = {checksum: self._kept[checksum] for checksum in _checksums(inherited) & self._kept.keys()}
        self._state.put(kept | {checksum: StoredProfile(each.to_bytes()) for checksum, each in self._unsaved.items()})
        self._unsaved.clear()

    def drop_unused(self, jobs: Iterable[Job | None]) -> None:
        """Delete the profiles of jobs that have been replaced, unless another job has them."""
        holders = ("profile", "previous_profile")
        unused = [each for each in _checksums(jobs) if not any(self._state.may_hold(name, each) for name in holders)]
        self._state.delete(StoredProfile, unused)


def _checksums(jobs: Iterable[Job | None]) -> set[str]:
    return {checksum for job in jobs if job for checksum in (job.profile, job.previous_profile) if checksum}


def with_profile(job: Job, checksum: str | None) -> Job:
    return job if checksum == job.profile else replace(job, profile=checksum, previous_profile=job.profile)


def index_profile(cluster: Any, index: str) -> "Profile | None":
    """The profile in use for an index, or for the newest index behind a name."""
    cluster = connect(cluster)
    state = State(cluster)
    checksums = [job.profile for job in state.jobs(resolve(cluster, index)) if job and job.profile]
    return Profiles(state).read(checksums[-1]) if checksums else None


def set_index_profile(cluster: Any, index: str, profile: "Profile", fields: Sequence[str] = ()) -> None:
    """Give every index behind a name a profile, which makes its documents stale. `fields` serve where it has none."""

    def change(job: Job, profiles: Profiles) -> Job:
        return replace(with_profile(job, profiles.add(profile)), fields=job.fields or tuple(fields))

    _change_jobs(cluster, index, change)


def roll_back_profile(cluster: Any, index: str) -> None:
    """Swap an index's profile for the one before it, or for none. Doing it twice changes nothing."""

    def change(job: Job, _: Profiles) -> Job:
        if not (job.profile or job.previous_profile):
            raise RefusedError(f"{index} has had no profile, so there is none to roll back.")
        return replace(with_profile(job, job.previous_profile), auto_profile=False)

    _change_jobs(cluster, index, change)


def _change_jobs(cluster: Any, target: str, change: Callable[[Job, Profiles], Job]) -> None:
    cluster = connect(cluster)
    state = State(cluster)
    profiles = Profiles(state)
    indices = resolve_some(cluster, target)
    jobs = state.jobs(indices)
    changed = {index.uuid: change(job or Job(), profiles) for index, job in zip(indices, jobs, strict=True)}
    profiles.save()
    state.put(changed)
    profiles.drop_unused(jobs)
