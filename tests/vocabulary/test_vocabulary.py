import pickle
import subprocess
import sys
from pathlib import Path

import marisa_trie
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from es_ake.errors import RefusedError
from es_ake.results import Concept
from es_ake.text.words import key_lines
from es_ake.vocabulary import Vocabulary, container, installed
from es_ake.vocabulary.bloom import line_hashes, may_contain

FIRST_FORMAT = Path(__file__).with_name("format_1.vocab")
FIRST_FORMAT_SOURCE = "id,label,broader,scheme\n1,Energy,,power\n2,Wind farms,1,power\n2,Wind park,1,power\n"


def test_the_first_format_still_opens():
    vocabulary = Vocabulary(FIRST_FORMAT)
    key_id = vocabulary.trie["wind park"]
    assert vocabulary.concept(vocabulary.concept_numbers[key_id]) == Concept("format_1", "2", "Wind farms")
    assert not vocabulary.is_preferred[key_id]
    assert list(may_contain(vocabulary.bloom, line_hashes(key_lines(["tide", "wind park"]), 2), np.ones(2, bool))) == [
        1
    ]
    assert (vocabulary.ancestors(1), vocabulary.branch("power"), vocabulary.contexts) == ([0], {0, 1}, ("energy",))


def test_equal_input_gives_the_same_checksum_as_on_another_machine(build):
    checksum = Vocabulary(FIRST_FORMAT).checksum
    assert build("a.csv", FIRST_FORMAT_SOURCE, contexts=["energy"]).checksum == checksum
    assert build("a.csv", FIRST_FORMAT_SOURCE).checksum != checksum
    assert build("a.csv", FIRST_FORMAT_SOURCE + "3,Tide", contexts=["energy"]).checksum != checksum


@given(st.integers(0, FIRST_FORMAT.stat().st_size - 1), st.booleans())
def test_any_damage_is_found_at_load(tmp_path, at, cut):
    content = bytearray(FIRST_FORMAT.read_bytes())
    content[at] ^= 0x10
    (tmp_path / "own.vocab").write_bytes(content[:at] if cut else content)
    with pytest.raises(RefusedError, match="es-ake vocab remove own"):
        Vocabulary(tmp_path / "own.vocab")


def test_a_foreign_trie_is_refused(tmp_path):
    marisa_trie.BytesTrie([("a", b"b")]).save(str(tmp_path / "own.vocab"))
    with pytest.raises(RefusedError, match="not made by es-ake"):
        Vocabulary(tmp_path / "own.vocab")


def test_a_later_format_is_refused(monkeypatch):
    monkeypatch.setattr(container, "FORMAT_VERSION", 0)
    with pytest.raises(RefusedError, match="from a later es-ake"):
        Vocabulary(FIRST_FORMAT)


def test_an_open_vocabulary_outlives_a_rebuild(build, tmp_path):
    old = build("a.txt", "tide")
    build("a.txt", "wave\nswell")
    assert (list(old.trie), old.concept(0).label) == (["tide"], "tide")
    assert "wave" in installed(tmp_path / "home")["own"].trie


def test_it_is_pickled_as_its_path():
    pickled = pickle.dumps(Vocabulary(FIRST_FORMAT))
    assert len(pickled) < 1000
    assert "energy" in pickle.loads(pickled).trie


def test_opening_does_not_import_the_builders():
    code = "import sys, es_ake.vocabulary; sys.exit('pyoxigraph' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
