from es_ake import Profile, enrich, index_status, learn
from es_ake.worker.planning.profiles import index_profile, set_index_profile
from tests.collection import FARMING, SAILING, posts
from tests.worker.support import command, wrong_documents


def sources(texts, start=0):
    return {str(number): {"text": text} for number, text in enumerate(texts, start)}


def test_a_first_enrich_learns_statistics_and_status_says_when_they_are_outgrown(cluster, indices, server_url):
    index = indices.create(sources(posts(FARMING, 60)))
    assert index_status(cluster, index).advice is None
    enrich(cluster, index, ["text"])
    assert list(index_profile(cluster, index).statistics) == ["en"]
    assert index_status(cluster, index).advice is None
    indices.put(index, sources(posts(FARMING, 200, seed=1), 60))
    assert "outgrown" in index_status(cluster, index).advice
    with command(server_url, "index", "status", index) as process:
        assert f"es-ake learn {index}" in process.communicate()[0]


def test_status_says_when_the_subjects_have_changed(cluster, indices):
    index = indices.create(sources(posts(FARMING, 100)))
    enrich(cluster, index, ["text"])
    indices.put(index, sources(posts(SAILING, 120), 100))
    assert "drifted" in index_status(cluster, index).advice
    set_index_profile(cluster, index, learn(posts(FARMING, 100) + posts(SAILING, 120)).profile)
    assert index_status(cluster, index).advice is None


def test_a_profile_of_the_first_release_works_and_status_asks_for_a_new_one(cluster, indices):
    texts = posts(FARMING, 60)
    index, arrays = indices.create(sources(texts)), learn(texts).profile.arrays
    earlier = Profile({name: array for name, array in arrays.items() if not name.startswith("statistics")})
    set_index_profile(cluster, index, earlier, ["text"])
    assert enrich(cluster, index).written == 60
    assert not wrong_documents(indices, index)
    assert "no phrase statistics" in index_status(cluster, index).advice
