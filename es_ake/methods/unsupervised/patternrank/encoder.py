"""A sentence encoder, run by ONNX Runtime on one thread. Its vectors are means over tokens, of length 1."""

import hashlib
import logging
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

import numpy as np

from es_ake.errors import MissingExtraError, RefusedError
from es_ake.numeric.jit import Array

try:
    import onnxruntime
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from tokenizers import Tokenizer

    from es_ake.methods.unsupervised.patternrank.quantising import quantised
except ImportError as error:
    raise MissingExtraError("The method patternrank", "patternrank") from error

log = logging.getLogger(__name__)

_GRAPH_FILES = ("onnx/model.onnx", "model.onnx")
_PIECE_TOKENS = 256
_RUN_TOKENS = 512
_PADDING_STEP = 8
"""Pieces are padded to a multiple of this, in any batch, so that several have one length and can run together."""
_REMEMBERED_PHRASES = 40_000


def model_file(model: str, *names: str) -> Path:
    """The first of these files that a folder or a model of the Hugging Face Hub has. It is downloaded only once."""
    folder = Path(model).expanduser()
    if folder.is_dir():
        for name in names:
            if (folder / name).is_file():
                return folder / name
        raise RefusedError(f"The model folder {folder} has no {' or '.join(names)}.")
    failures = []
    for name in names:
        with suppress(ValueError):
            if isinstance(cached := try_to_load_from_cache(model, name), str):
                return Path(cached)
    log.info("Downloading %s of %s.", names[0], model)
    for name in names:
        try:
            return Path(hf_hub_download(model, name))
        except Exception as error:  # The hub's errors have no common base.
            failures.append(str(error).partition("\n")[0].partition(". ")[0].rstrip("."))
    raise RefusedError(
        f"'{model}' is no folder, and its {names[0]} cannot be downloaded: {failures[0]}. "
        "Check the connection, and name a folder or a model that has an ONNX export."
    )


class Encoder:
    """A text's vector does not depend on what it is batched with, so phrases' vectors can be remembered."""

    def __init__(self, model: str, quantise: bool = True) -> None:
        tokenizer_file, graph_file = model_file(model, "tokenizer.json"), model_file(model, *_GRAPH_FILES)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        try:
            graph = graph_file.read_bytes()
            self.checksum = hashlib.sha256(tokenizer_file.read_bytes() + graph).hexdigest()
            self._tokenizer = Tokenizer.from_file(str(tokenizer_file)).compile()
            runnable = quantised(graph) if quantise else graph
            self._session = onnxruntime.InferenceSession(runnable, options, ["CPUExecutionProvider"])
            self._inputs = [entry.name for entry in self._session.get_inputs()]
            bare, framed = (self._ids(["a"], is_framed)[0] for is_framed in (False, True))
            start = framed.index(bare[0])
            self._before, self._after = framed[:start], framed[start + len(bare) :]
            self._width = self._run([framed], len(framed)).shape[1]
        except Exception as error:  # Each of the three libraries has errors of its own.
            raise RefusedError(f"The model '{model}' is damaged, or is no sentence encoder: {error}") from error
        self._remembered: dict[str, Array] = {}

    def phrases(self, phrases: Sequence[str]) -> Array:
        """A row for each phrase."""
        vectors = {phrase: self._remembered.pop(phrase, None) for phrase in dict.fromkeys(phrases)}
        new = [phrase for phrase, vector in vectors.items() if vector is None]
        encoded = _unit(self._encode([ids[:_PIECE_TOKENS] for ids in self._ids(new)], 1))
        vectors.update(zip(new, map(np.copy, encoded), strict=True))
        self._remembered.update(vectors)  # type: ignore[arg-type]
        for oldest in list(islice(self._remembered, max(len(self._remembered) - _REMEMBERED_PHRASES, 0))):
            del self._remembered[oldest]
        return np.array([vectors[phrase] for phrase in phrases], np.float32).reshape(-1, self._width)

    def documents(self, texts: Sequence[str], most_pieces: int) -> Array:
        """A row for each text: the mean of its pieces, or of some that are evenly spread if there are too many."""
        pieces, owners = [], []
        for number, ids in enumerate(self._ids(texts)):
            if ids:
                split = np.array_split(ids, -(-len(ids) // _PIECE_TOKENS))
                chosen = np.linspace(0, len(split) - 1, min(len(split), most_pieces)).round().astype(int)
                pieces += [split[place].tolist() for place in chosen]
                owners += [number] * len(chosen)
        vectors = np.zeros((len(texts), self._width), np.float32)
        step = _PADDING_STEP if "attention_mask" in self._inputs else 1
        np.add.at(vectors, np.array(owners, np.int64), _unit(self._encode(pieces, step)))
        return _unit(vectors)

    def _ids(self, texts: Sequence[str], is_framed: bool = False) -> list[list[int]]:
        encode = self._tokenizer.encode
        return [list(encode(text, add_special_tokens=is_framed, padding=None, truncation=None).ids) for text in texts]

    def _encode(self, sequences: Sequence[list[int]], step: int) -> Array:
        """Run together the sequences that are as long, once padded to a multiple of `step`."""
        rows_by_length = defaultdict(list)
        for row, ids in enumerate(sequences):
            rows_by_length[len(ids) + -len(ids) % step + len(self._before) + len(self._after)].append(row)
        vectors = np.empty((len(sequences), self._width), np.float32)
        for length, rows in rows_by_length.items():
            size = _RUN_TOKENS // max(length, 1)
            for run in (rows[start : start + size] for start in range(0, len(rows), size)):
                vectors[run] = self._run([self._before + sequences[row] + self._after for row in run], length)
        return vectors

    def _run(self, sequences: list[list[int]], length: int) -> Array:
        ids = np.array([sequence + [0] * (length - len(sequence)) for sequence in sequences], np.int64)
        is_token = np.arange(length) < np.array([[len(sequence)] for sequence in sequences])
        inputs = {"input_ids": ids, "attention_mask": is_token.astype(np.int64), "token_type_ids": np.zeros_like(ids)}
        states: Array = self._session.run(None, {name: inputs[name] for name in self._inputs})[0]
        return states.sum(axis=1, where=is_token[..., None]) if states.ndim == 3 else states


def _unit(vectors: Array) -> Array:
    scaled: Array = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    return scaled
