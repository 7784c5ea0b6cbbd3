"""Build the word vectors: a sentence encoder run on each of the lexicon's commonest words, reduced by PCA.

Usage: python -m scripts.models.vectors
"""

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from es_ake.numeric.npz import DATA
from es_ake.text.languages.english.lexicon import english

ENCODER = "Xenova/all-MiniLM-L6-v2"
WORDS = 72_000
DIMENSIONS = 64
BATCH = 512


def encode(words: list[str]) -> np.ndarray:
    tokenizer = Tokenizer.from_file(hf_hub_download(ENCODER, "tokenizer.json")).compile()
    session = onnxruntime.InferenceSession(hf_hub_download(ENCODER, "onnx/model.onnx"))
    pieces = [[piece for piece in tokenizer.encode(word).ids if piece] for word in words]
    vectors = np.zeros((len(words), 384), np.float32)
    lengths = np.array([len(word_pieces) for word_pieces in pieces])
    for length in np.unique(lengths):
        alike = np.flatnonzero(lengths == length)
        for batch in np.array_split(alike, len(alike) // BATCH + 1):
            ids = np.array([pieces[row] for row in batch], np.int64)
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            vectors[batch] = session.run(None, inputs)[0].mean(axis=1)
    return vectors


def main() -> None:
    lexicon = english()
    vectors = encode(lexicon.words[1:WORDS])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    # The axes follow the words that texts use, not the long tail of names.
    weights = np.array([lexicon.zipf(word) ** 3 for word in lexicon.words[1:WORDS]], np.float32)
    vectors -= np.average(vectors, axis=0, weights=weights)
    axes = np.linalg.eigh(np.cov(vectors.T, aweights=weights))[1][:, ::-1][:, :DIMENSIONS]
    reduced = vectors @ axes
    reduced /= np.linalg.norm(reduced, axis=1, keepdims=True)
    unknown = np.zeros((1, DIMENSIONS))
    np.save(DATA / "en" / "vectors.npy", np.vstack([unknown, reduced * 127]).round().astype(np.int8))


if __name__ == "__main__":
    main()
