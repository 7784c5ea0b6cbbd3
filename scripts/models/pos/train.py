"""Train the network that gives English content words their parts of speech.

Usage: python -m scripts.models.pos.train KEYWORD_SETS PARSES
"""

import random
import sys
from itertools import accumulate
from pathlib import Path

import numpy as np
import spacy
from scipy.sparse import csr_matrix
from sklearn.neural_network import MLPClassifier
from spacy.tokens import DocBin

from es_ake.text.characters import code_points
from es_ake.text.languages import language_for
from es_ake.text.languages.english.grammar import split_joined_sentences
from es_ake.text.languages.english.pos_network import (
    INPUT_VALUES,
    INPUTS,
    MODEL_FILE,
    OUTCOMES,
    PosNetwork,
    describe_tokens,
)
from es_ake.text.languages.english.tagger import english_tagger, tag
from es_ake.text.pos import ADVERB, NOUN, OTHER, VERB
from es_ake.text.tokeniser import PADDING
from es_ake.text.word_flags import HYPHENATED
from es_ake.text.words import WordTable
from scripts.keyword_sets import TRAINING_SETS, read_set
from scripts.models.pos.sentences import UNLABELLED, Composer, Sentence, parsed_sentences, recased

COMPOSED_SENTENCES = 700_000
HIDDEN_UNITS = 64
EPOCHS = 6
BATCH = 2048
VERB_HANDICAP = 0.25
"""In log-odds. A noun taken for a verb loses a keyword, while the ranker may still pass over a verb."""
HIDDEN_UNIT = 48
"""The whole number that stands for 1 in the hidden layer."""


def terms(keyword_sets: Path) -> list[str]:
    """The training documents' keywords, which are noun phrases however much their first word looks like a verb."""
    documents = (
        document for name in TRAINING_SETS if name != "kpcrowd" for document in read_set(keyword_sets, "train", name)
    )
    return [keyword.lower() for document in documents for keyword in document["keywords"]]


def examples(sentences: list[Sentence]) -> tuple[np.ndarray, np.ndarray]:
    """The inputs and the part of speech of each content token, which is that of the word in which it ends."""
    words = [word for sentence in sentences for word in (*sentence[:-1], sentence[-1]._replace(space=PADDING))]
    word_ends = np.fromiter(accumulate(len(word.text + word.space) for word in words), int) + len(PADDING)
    chars, english = code_points(PADDING + "".join(word.text + word.space for word in words)), language_for("en")
    starts, ends, breaks, noise, _ = english.tokenise(chars, np.array([len(PADDING)]), word_ends[-1:] - len(PADDING))
    table = WordTable(english)
    word_ids = table.intern(chars, starts, ends, noise)
    split_joined_sentences(table.words, word_ids, breaks)
    tags = tag(english_tagger().model, table.words, word_ids, breaks)
    tokens, inputs = describe_tokens(table.words, english.lexical_attrs, word_ids, tags, breaks)
    pos = np.array([word.pos for word in words])[word_ends.searchsorted(ends[tokens])]
    pos[np.isin(pos, (ADVERB, OTHER)) & (table.words["flags"][word_ids[tokens]] & HYPHENATED != 0)] = NOUN
    return inputs[pos != UNLABELLED], pos[pos != UNLABELLED]


def fit(inputs: np.ndarray, pos: np.ndarray) -> PosNetwork:
    ones = np.ones(inputs.size, np.float32)
    rows = csr_matrix((ones, inputs.ravel(), np.arange(len(inputs) + 1) * INPUTS), (len(inputs), INPUT_VALUES))
    model = MLPClassifier([HIDDEN_UNITS], alpha=0.01, batch_size=BATCH, learning_rate_init=4e-3, random_state=0)
    for epoch in range(EPOCHS):
        model.partial_fit(rows, pos, classes=OUTCOMES)
        model._optimizer.learning_rate_init /= 2
        print(f"Epoch {epoch + 1}: loss {model.loss_:.3f}", file=sys.stderr)
    (embeddings, weights), (hidden_biases, biases) = model.coefs_, model.intercepts_
    embeddings[np.unique(inputs[:, 0])] += hidden_biases  # Every token has one of these rows.
    order = model.classes_.searchsorted(OUTCOMES)
    return PosNetwork(
        (embeddings * HIDDEN_UNIT).round().clip(-127, 127).astype(np.int8),
        np.ascontiguousarray(weights.T[order] / HIDDEN_UNIT),
        biases[order] - VERB_HANDICAP * (np.array(OUTCOMES, np.float32) == VERB).astype(np.float32),
    )


def main(keyword_sets: Path, parses: Path) -> None:
    docs, generator = list(DocBin().from_disk(parses).get_docs(spacy.blank("en").vocab)), random.Random(0)
    composer = Composer(docs, terms(keyword_sets), generator)
    sentences = [*parsed_sentences(docs), *(composer.sentence() for _ in range(COMPOSED_SENTENCES))]
    inputs, pos = examples([cased for sentence in sentences if (cased := recased(sentence, generator))])
    np.savez_compressed(MODEL_FILE, **fit(inputs, pos)._asdict())


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
