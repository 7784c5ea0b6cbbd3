"""The same units of work on a Dask cluster."""

import copy
import ipaddress
import shutil
import uuid
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from msgspec.structs import replace

from es_ake.cluster.connection.transport import Cluster, connect
from es_ake.cluster.reader import SeqNoRange
from es_ake.cluster.state import Job, State, digest
from es_ake.errors import AkeError, MissingExtraError, RefusedError
from es_ake.settings import home_folder
from es_ake.worker.execution.pools import Pool
from es_ake.worker.execution.tasks import Outcome, Task
from es_ake.worker.planning.extractors import MismatchError, checksums_of, differences, local_extractor
from es_ake.worker.planning.profiles import Profiles

try:
    from distributed import Client, KilledWorker, WorkerPlugin, get_worker
except ImportError:
    raise MissingExtraError("--scheduler", "dask") from None

CONNECT_SECONDS = 10


class VocabularyShipment(WorkerPlugin):  # type: ignore[misc]
    """Writes files into a folder on every worker, also on those that join later."""

    def __init__(self, folder: str, files: dict[str, bytes]) -> None:
        self.folder, self.files = folder, files

    def setup(self, worker: Any) -> None:
        for name, data in self.files.items():
            file = Path(worker.local_directory, self.folder, name)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(data)

    def teardown(self, worker: Any) -> None:
        shutil.rmtree(Path(worker.local_directory, self.folder), ignore_errors=True)


class DaskPool(Pool):
    """The workers of a Dask scheduler. They get the vocabularies from us, and the profile from the cluster."""

    def __init__(self, address: str, cluster: Cluster) -> None:
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise RefusedError(f"Cannot reach the Dask scheduler at {address} ({error}). Check --scheduler.") from error
        self._executor = self._client.get_executor(pure=False)
        self._folders: dict[str, str] = {}
        self._shares_connection = _is_private(address) or not _may_have_secrets(cluster)

    def prepare(self, tasks: Sequence[Task]) -> None:
        try:
            self._client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise RefusedError("The Dask scheduler has no workers. Start some with `dask worker`.") from None
        self.capacity = 2 * max(1, sum(self._client.nthreads().values()))
        for task in tasks:
            if task.job.checksums and (key := _shipment(task.job)) not in self._folders:
                self._ship(key, task)

    def submit(self, task: Task, seq_nos: SeqNoRange, size: int) -> "Future[Outcome]":
        travelling = copy.copy(task)
        if not self._shares_connection:
            del travelling.cluster
        folder = self._folders.get(_shipment(task.job), "")
        future: Future[Outcome] = self._executor.submit(_Unit(travelling, folder, seq_nos, size))
        return future

    def is_crash(self, error: BaseException) -> bool:
        return isinstance(error, KilledWorker)

    def close(self) -> None:
        with suppress(OSError):
            self._executor.shutdown(wait=False)
            for folder in self._folders.values():
                self._client.unregister_worker_plugin(folder)
        self._client.close()

    def _ship(self, key: str, task: Task) -> None:
        job, home = replace(task.job, profile=None), home_folder(task.home)
        if "topics" not in job.checksums:  # Topics that are a profile's tags have no file to ship.
            job = replace(job, extract=job.extract | {"topics": None})
        extractor = local_extractor(job, task.home, Profiles(State(task.cluster)).read)
        files = {str(file.relative_to(home)): file.read_bytes() for file in extractor.files()}
        folder = f"es-ake-{uuid.uuid4().hex}"
        try:
            self._client.register_plugin(VocabularyShipment(folder, files), name=folder)
            self._folders[key] = folder
            by_worker = self._client.run(_checksums, job.extract, folder)
        except AkeError:
            raise
        except Exception as error:
            raise RefusedError(f"Dask cannot run es-ake ({error!r}). Install this release on every node.") from error
        for worker, checksums in by_worker.items():
            if found := differences(job.checksums, checksums):
                raise MismatchError(f"On the Dask worker {worker}, {', '.join(found)}. Install this release there.")


class _Unit:
    """An object, because Dask looks into a function's arguments and prints them when it fails."""

    def __init__(self, task: Task, folder: str, seq_nos: SeqNoRange, size: int) -> None:
        self.task, self.folder, self.seq_nos, self.size = task, folder, seq_nos, size

    def __call__(self) -> Outcome:
        self.task.home = str(Path(get_worker().local_directory, self.folder))
        if not hasattr(self.task, "cluster"):
            self.task.cluster = _own_connection()
        return self.task.run(self.seq_nos, self.size)


@cache
def _own_connection() -> Cluster:
    try:
        return Cluster(connect().settings, reached=True)
    except RefusedError as error:
        raise RefusedError(
            "Credentials are not sent to Dask unencrypted. Use a tls:// scheduler, or set ES_AKE_URL and the "
            f"credentials in each worker's environment. A worker said: {error}"
        ) from error


def _checksums(extract: dict[str, Any], folder: str, dask_worker: Any) -> dict[str, str]:
    from es_ake.extractor import Extractor

    return checksums_of(Extractor(home=Path(dask_worker.local_directory, folder), **extract))


def _shipment(job: Job) -> str:
    return digest([job.extract, job.checksums])


def _is_private(address: str) -> bool:
    parts = urlsplit(address if "://" in address else f"tcp://{address}")
    try:
        return parts.scheme == "tls" or ipaddress.ip_address(parts.hostname or "").is_loopback
    except ValueError:
        return parts.hostname == "localhost"


def _may_have_secrets(cluster: Cluster) -> bool:
    settings = cluster.settings
    return cluster.client is not None or bool(settings.api_key or settings.password or "@" in str(settings.url))
