import random

import numpy as np
import pytest
from nltk.tag.perceptron import PerceptronTagger

from es_ake.text.languages.english.tagger import HISTORY, STRING_TEMPLATES, TAGS, english_tagger, tag_names
from tests.tagged import DOCUMENTS
from tests.text.columns import read, sentences


@pytest.fixture(scope="module")
def nltk_tagger():
    """NLTK's own decoder, given the shipped weights under their feature names."""
    tagger = english_tagger()
    model, strings = tagger.model, list(tagger.numbers)
    rows = {"bias": model.history_rows[0, 0, 0]}
    for string, slot in np.argwhere(model.string_rows):
        rows[f"{STRING_TEMPLATES[slot]} {strings[string]}"] = model.string_rows[string, slot]
    for string, last in np.argwhere(model.pair_rows):
        rows[f"i-1 tag+i word {HISTORY[last]} {strings[string]}"] = model.pair_rows[string, last]
    for last, before in np.ndindex(len(HISTORY), len(HISTORY)):
        names = (
            f"i-1 tag {HISTORY[last]}",
            f"i-2 tag {HISTORY[before]}",
            f"i tag+i-2 tag {HISTORY[last]} {HISTORY[before]}",
        )
        rows.update(zip(names, model.history_rows[last, before, 1:], strict=True))

    reference = PerceptronTagger(load=False)
    weights = model.weights.astype(int) - model.weights[0]
    reference.model.weights = {
        name: {TAGS[tag]: int(weights[row, tag]) / 1000 for tag in weights[row].nonzero()[0]}
        for name, row in rows.items()
    }
    reference.model.classes = set(TAGS)
    reference.tagdict = {word: TAGS[tag] for word, tag in tagger.settled.items()}
    return reference


def test_tags_equal_nltks_on_prose_and_on_shuffled_words(nltk_tagger):
    texts = [text for _, text in DOCUMENTS]
    shuffled = " ".join(texts).split()
    random.Random(0).shuffle(shuffled)
    batch = read(*texts, " ".join(shuffled), "1999 3rd -x x-1 İstanbul")
    expected = [tag for sentence in sentences(batch) for _, tag in nltk_tagger.tag(sentence)]
    assert len(expected) > 5000
    assert tag_names(batch.tokens) == expected


def test_a_known_sentence():
    assert tag_names(read("The old farmers planted rice.").tokens) == ["DT", "JJ", "NNS", "VBD", "NN", "."]
