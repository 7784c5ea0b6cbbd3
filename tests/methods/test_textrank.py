import numpy as np
import pytest

from es_ake import Extractor, RefusedError
from es_ake.candidates.phrases import find_phrases
from es_ake.candidates.table import Candidates
from es_ake.methods.unsupervised.textrank.ranker import accessor_varieties, phrase_edges
from es_ake.numeric.npz import pack
from es_ake.profile import Profile
from es_ake.training.profiles.untagged import learn_profile

TEXT = "本文研究了数字图书馆的信息服务，分析了知识管理在数字图书馆中的作用，并讨论了信息服务的问题。"
NO_KNOWLEDGE = {"lengths": False, "components": False, "frequencies": False}


def phrases_of(text):
    batch = next(Extractor(language="en").analyser.reader.read([text])).batch
    phrases = find_phrases(batch.tokens, 3)
    return batch.tokens, phrases, Candidates(batch, phrases, np.arange(len(phrases.records)), phrases.bounds).keys


def test_the_network_links_near_phrases_that_share_no_word():
    tokens, phrases, keys = phrases_of("apple banana cherry lemon mango")
    is_vertex = np.array([" " not in key or key in ("banana cherry", "banana cherry lemon") for key in keys])
    _, left, right = phrase_edges(tokens, phrases, is_vertex, 2)
    links = {(keys[one], keys[other]) for one, other in zip(left, right, strict=True)}
    assert {other for one, other in links if one == "banana"} == {"cherry", "lemon"}
    assert {other for one, other in links if one == "banana cherry"} == {"lemon", "mango"}
    assert ("apple", "mango") in links  # by way of the long phrase
    assert all(set(one.split()).isdisjoint(other.split()) for one, other in links)


def test_accessor_variety_counts_each_neighbour_once():
    tokens, phrases, keys = phrases_of("the apple is the apple was an apple is")
    assert accessor_varieties(tokens, phrases, np.full(len(tokens.phrase_flags), 3.0))[keys.index("apple")] == 6 * 6


@pytest.fixture
def known(tmp_path):
    (tmp_path / "known.txt").write_text("知识管理\n" * 8 + "信息服务\n数字图书馆\n", "utf-8")
    return tmp_path / "known.txt"


def test_each_kind_of_knowledge_has_its_own_effect(scores_of, known):
    def scores(**switches):
        options = {"known_keywords": str(known)} | NO_KNOWLEDGE | switches
        return scores_of("textrank", TEXT, language="zh", options=options)

    plain = scores()
    assert plain == scores_of("textrank", TEXT, language="zh")
    assert {"数字图书馆", "信息服务", "知识管理"} <= plain.keys()
    assert scores(frequencies=True)["知识管理"] == pytest.approx(2 * plain["知识管理"])
    by_length = scores(lengths=True)
    assert by_length["信息服务"] / by_length["数字图书馆"] > 1.5 * plain["信息服务"] / plain["数字图书馆"]
    assert {"数字图书馆", "信息服务"} <= scores(components=True).keys() < plain.keys()


def test_the_profiles_tags_are_known_keywords(scores_of, known):
    plain = learn_profile([f"第{number}章讨论数字图书馆。" for number in range(60)], Extractor(language="zh"))
    tags = {"tags": pack(["知识管理", "信息服务", "数字图书馆"]), "tag_counts": np.array([8, 1, 1], np.int32)}
    from_tags = scores_of("textrank", TEXT, language="zh", profile=Profile(plain.arrays | tags))
    assert from_tags != scores_of("textrank", TEXT, language="zh", profile=plain)
    assert from_tags == scores_of(
        "textrank", TEXT, language="zh", profile=plain, options={"known_keywords": str(known)}
    )


def test_the_files_content_decides_the_checksum(known):
    def checksums():
        return Extractor(method="textrank", options={"known_keywords": str(known)}).checksums()

    before = checksums()
    known.write_text("\n".join(reversed(known.read_text("utf-8").split())), "utf-8")
    assert checksums() == before
    known.write_text("知识管理\n", "utf-8")
    assert checksums() != before


@pytest.mark.parametrize("name", ["missing.txt", "empty.txt"])
def test_a_useless_file_is_refused(tmp_path, name):
    (tmp_path / "empty.txt").touch()
    with pytest.raises(RefusedError, match=name):
        Extractor(method="textrank", options={"known_keywords": str(tmp_path / name)})
