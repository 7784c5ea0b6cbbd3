import os
import signal

import pytest
from distributed import Client, LocalCluster

from es_ake import RefusedError, connect, enrich, learn
from es_ake.vocabulary.build import build_vocabulary
from es_ake.worker.report import Monitor
from tests.worker.support import documents, matches, wrong_documents

TEXT = ["text"]


@pytest.fixture(scope="module")
def dask(server_url):
    options = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": "127.0.0.1:0"}
    scheduler = {"dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, scheduler_kwargs=scheduler, **options) as local,
        Client(local, set_as_default=False) as client,
    ):
        yield client


def test_one_shard_is_shared_out_with_vocabularies_and_profile_and_survives_a_killed_worker(
    cluster, indices, dask, tmp_path
):
    (tmp_path / "terms.txt").write_text("solar panel\n")
    build_vocabulary("power", tmp_path / "terms.txt", tmp_path, contexts=["economics"])
    index, victims = indices.create(documents(1200)), list(dask.run(os.getpid).values())[:1]

    class Killer(Monitor):
        def advance(self, counts):
            super().advance(counts)
            if victims and self.report.written > 200:
                os.kill(victims.pop(), signal.SIGKILL)

    settings = {"home": tmp_path, "context": "economics"}
    address, output = dask.scheduler.address, {"concepts": True}
    report = enrich(cluster, index, TEXT, scheduler=address, batch_size=50, output=output, monitor=Killer(), **settings)
    assert (victims, report.failed) == ([], 0)
    assert not wrong_documents(indices, index, **settings)
    assert matches(indices, index, {"term": {"ake_concepts": "power:solar panel"}})


def test_a_node_with_another_release_is_refused(cluster, indices, dask, monkeypatch):
    monkeypatch.setattr("es_ake.extractor.RESULTS_VERSION", -1)
    index = indices.create(documents(2))
    with pytest.raises(RefusedError, match=r"Dask worker.*engine is different"):
        enrich(cluster, index, TEXT, scheduler=dask.scheduler.address)
    assert indices.sources(index) == documents(2)


def test_credentials_do_not_cross_an_open_network(indices, proxy, dask, monkeypatch):
    monkeypatch.setattr("es_ake.worker.execution.dask_pool._is_private", lambda _: False)
    index = indices.create(documents(2))
    with pytest.raises(RefusedError, match="not sent to Dask unencrypted"):
        enrich(connect(proxy.url, api_key="secret"), index, TEXT, scheduler=dask.scheduler.address)


@pytest.mark.parametrize("topics", ["power", "tags"])
def test_topics_are_assigned_from_a_shipped_list_or_a_profile(cluster, indices, dask, tmp_path, topics):
    (tmp_path / "terms.txt").write_text("Solar panels\n")
    build_vocabulary("power", tmp_path / "terms.txt", tmp_path)
    texts = [f"Solar panels\n\nStreet {number} has solar panels on {number + 2} roofs." for number in range(30)]
    learn(texts, [["Solar panels"]] * 30, home=tmp_path).profile.save(tmp_path / "p")
    index, settings = indices.create([{"text": text} for text in texts]), {"home": tmp_path, "vocabularies": []}
    enrich(cluster, index, "text", scheduler=dask.scheduler.address, topics=topics, profile=tmp_path / "p", **settings)
    assert [source["ake_topics"] for source in indices.sources(index).values()] == [["Solar panels"]] * 30
