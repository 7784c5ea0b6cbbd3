import pytest

from es_ake.errors import RefusedError


def test_a_missing_index_is_named(cluster, indices):
    with pytest.raises(RefusedError, match=f"no such index.*{indices.prefix}"):
        cluster.search(indices.name(), {})


def test_search_reads_every_shard(cluster, indices):
    index = indices.create([{"n": n} for n in range(9)], shards=3)
    assert cluster.search(index, {})["hits"]["total"]["value"] == 9
