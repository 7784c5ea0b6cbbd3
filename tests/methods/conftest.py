import json

import numpy as np
import pytest

from es_ake import Extractor
from es_ake.vocabulary.build import build_vocabulary

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "solar", "panels", "inverter", "electricity", "bread", "yeast", "grid"]


@pytest.fixture(scope="session")
def encoder_folder(tmp_path_factory):
    """A tiny encoder, to which every known word is unlike every other."""
    onnx = pytest.importorskip("onnx")
    helper, from_array = onnx.helper, onnx.numpy_helper.from_array
    folder = tmp_path_factory.mktemp("encoder")
    embeddings = np.diag([0.01] * 4 + [1.0] * (len(WORDS) - 4)).astype(np.float32)
    rotation = np.linalg.qr(np.random.default_rng(0).normal(size=embeddings.shape))[0].astype(np.float32)
    graph = helper.make_graph(
        [helper.make_node("Gather", ["words", "input_ids"], ["x"]), helper.make_node("MatMul", ["x", "w"], ["y"])],
        "tiny",
        [helper.make_tensor_value_info("input_ids", onnx.TensorProto.INT64, ["texts", "tokens"])],
        [helper.make_tensor_value_info("y", onnx.TensorProto.FLOAT, ["texts", "tokens", len(WORDS)])],
        [from_array(embeddings, "words"), from_array(rotation, "w")],
    )
    onnx.save(
        helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 18)]), folder / "model.onnx"
    )
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {"type": "Lowercase"},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 2], "sep": ["[SEP]", 3]},
        "model": {
            "type": "WordPiece",
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
            "vocab": {word: number for number, word in enumerate(WORDS)},
        },
    }
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return folder


@pytest.fixture
def extractor_of(request):
    """Makes an extractor that has no steps unless it is given some."""

    def make(method, options=(), steps=(), **settings):
        options = dict(options)
        if method == "patternrank":
            options.setdefault("model", str(request.getfixturevalue("encoder_folder")))
        steps = {"pos": False, "thesaurus": False, "wikipedia": False} | dict(steps)
        return Extractor(method=method, options=options, steps=steps, **settings)

    return make


@pytest.fixture
def scores_of(extractor_of):
    """A text's keywords in lower case, best first, with their scores."""

    def scores(method, text, **settings):
        keywords = extractor_of(method, **{"top": 100} | settings).extract(text).keywords
        return {keyword.text.lower(): keyword.score for keyword in keywords}

    return scores


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    """A health thesaurus with "insulin pump" and "diabetes", and a Wikipedia with "insulin pump" and "blood sugar"."""
    home = tmp_path_factory.mktemp("vocabularies")
    (home / "terms.txt").write_text("insulin pump\ndiabetes\n")
    (home / "titles").write_text("page_title\nInsulin_pump\nBlood_sugar\n")
    build_vocabulary("clinic", home / "terms.txt", home, contexts=["health"])
    build_vocabulary("wikipedia", home / "titles", home)
    return home
