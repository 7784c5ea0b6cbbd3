import shutil
import sys

import numpy as np
import pytest

from es_ake import Extractor, RefusedError


@pytest.fixture
def encoder(encoder_folder):
    from es_ake.methods.unsupervised.patternrank import encoder

    return encoder


def test_the_patterns_differ(scores_of):
    text = "They sell a rotating inverter and a low-cost grid."
    assert scores_of("patternrank", text).keys() == {"inverter", "low-cost grid"}
    assert scores_of("patternrank", text, options={"candidates": "pos"}).keys() == {
        "rotating inverter",
        "low-cost grid",
    }
    assert "sell" in scores_of("patternrank", text, options={"candidates": "ngrams"})


@pytest.mark.parametrize("most_pieces", [3, 100])
def test_the_end_of_a_long_document_counts(scores_of, most_pieces):
    text = "The bread is here. " * 600 + "The inverter is here. " * 2000
    options = {"most_pieces": most_pieces, "full_text": True}
    assert list(scores_of("patternrank", text, options=options)) == ["inverter", "bread"]


def test_the_gist_counts_a_word_once_a_passage(scores_of):
    near = scores_of("patternrank", "The bread is here. " + "The inverter is here. " * 5)
    assert near["bread"] == pytest.approx(near["inverter"], abs=0.01)
    far = scores_of("patternrank", "The bread is here. " + "The inverter is here. " * 500)
    assert far["inverter"] > far["bread"] + 0.2


def test_quantised_vectors_are_close(encoder, encoder_folder):
    exact, quick = (encoder.Encoder(str(encoder_folder), flag).phrases(["solar grid"])[0] for flag in (False, True))
    assert not np.array_equal(exact, quick)
    assert exact @ quick > 0.999


def test_phrases_are_remembered_up_to_a_bound(encoder, encoder_folder, monkeypatch):
    monkeypatch.setattr(encoder, "_REMEMBERED_PHRASES", 2)
    model = encoder.Encoder(str(encoder_folder))
    vectors = model.phrases(["solar", "bread", "solar", "yeast"])
    monkeypatch.setattr(model, "_run", lambda *_: 1 / 0)
    assert np.array_equal(model.phrases(["yeast", "bread"]), vectors[[3, 1]])
    with pytest.raises(ZeroDivisionError):
        model.phrases(["solar"])


def test_a_models_files_are_checked(encoder_folder, tmp_path):
    def checksums():
        return Extractor(method="patternrank", options={"model": str(tmp_path)}).checksums()

    with pytest.raises(RefusedError, match=r"has no tokenizer\.json"):
        checksums()
    shutil.copytree(encoder_folder, tmp_path, dirs_exist_ok=True)
    before = checksums()
    (tmp_path / "tokenizer.json").write_text((tmp_path / "tokenizer.json").read_text().replace("yeast", "flour"))
    assert checksums() != before
    (tmp_path / "model.onnx").write_bytes(b"not a model")
    with pytest.raises(RefusedError, match="damaged"):
        checksums()


def test_a_missing_folder_is_refused(encoder, tmp_path):
    with pytest.raises(RefusedError, match="is no folder"):
        encoder.Encoder(str(tmp_path / "missing"))


def test_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    for name in ("encoder", "ranker"):
        monkeypatch.delitem(sys.modules, f"es_ake.methods.unsupervised.patternrank.{name}", raising=False)
    with pytest.raises(RefusedError, match=r"\[patternrank\]"):
        Extractor(method="patternrank")
