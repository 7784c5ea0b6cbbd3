from es_ake.cluster.sample import sample_sources


def test_a_sample_is_seeded_spread_out_and_the_same_for_equal_indices(cluster, indices):
    first, second = (indices.create([{"t": str(n)} for n in range(1500)], shards=2) for _ in range(2))

    def numbers(index, seed=0):
        return [int(source["t"]) for _, source in sample_sources(cluster, index, ["t"], 300, seed=seed)]

    sample = numbers(first)
    assert sample == numbers(second) != numbers(first, seed=1)
    assert len(set(sample)) == 300
    assert 100 < sum(number < 750 for number in sample) < 200


def test_routed_documents_are_found_with_only_the_fields_asked_for(cluster, indices):
    index = indices.create(shards=2)
    indices.put(index, [{"t": "a"}, {"t": "b", "tags": "x"}], routing="r")
    assert list(sample_sources(cluster, index, ["t"], 10, {"exists": {"field": "tags"}})) == [("1", {"t": "b"})]
