"""The speed of the papers' methods on one core, with their default steps, beside what each has to keep up with.

Usage: python -m scripts.benchmarks.method_speed KEYWORD_SETS [--rounds N]

Each measurement is CPU time in a new process, and the figure is the median of the rounds.
"""

import argparse
import statistics
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import numpy as np

from es_ake import Extractor
from es_ake.candidates.table import Candidates
from scripts.benchmarks.peers import PEERS
from scripts.benchmarks.recipes import sample
from scripts.benchmarks.report import print_table
from scripts.benchmarks.speed import KINDS, WARM_UP
from scripts.benchmarks.timing import in_new_process, seconds_to_exhaust
from scripts.keyword_sets import read_set

FAST_METHODS = ("kpminer", "rakun", "lexrank", "sifrank", "textrank")
YAKE_CHARACTERS = 600_000


def plain_patternrank(texts: Iterable[str], extractor: Extractor, tokenizer, session) -> Iterable[object]:
    """The usual way: float weights, one document at a time, cut at 256 tokens, and its phrases in one padded batch."""

    def embed(strings: list[str]) -> np.ndarray:
        rows = [list(tokenizer.encode(string, padding=None, truncation=None).ids)[:256] for string in strings]
        ids = np.array([row + [0] * (max(map(len, rows)) - len(row)) for row in rows], np.int64)
        mask = (ids != 0).astype(np.int64)
        states = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})[0]
        sums = (states * mask[..., None]).sum(axis=1)
        return sums / np.linalg.norm(sums, axis=1, keepdims=True)

    for _, _, batch in extractor.analyser.reader.read(texts):
        phrases = extractor.method.find(batch)
        rows = np.arange(len(phrases.records))
        wordings = Candidates(batch, phrases, rows, phrases.bounds).wordings(rows)[0]
        for text, start, end in zip(batch.texts, phrases.bounds, phrases.bounds[1:], strict=False):
            yield np.argsort(-embed(wordings[start:end]) @ embed([text])[0])[:10] if end > start else []


def runner(name: str) -> Callable[[list[str]], Iterable[object]]:
    if name.startswith("peer "):
        return partial(map, PEERS[name.removeprefix("peer ")]())
    if name != "plain patternrank":
        return Extractor(method=name).extract_many
    import onnxruntime
    from tokenizers import Tokenizer

    from es_ake.methods.unsupervised.patternrank.encoder import model_file
    from es_ake.methods.unsupervised.patternrank.ranker import Options

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model_file(Options().model, "onnx/model.onnx"), options)
    tokenizer = Tokenizer.from_file(str(model_file(Options().model, "tokenizer.json"))).compile()
    return partial(plain_patternrank, extractor=Extractor(method="patternrank"), tokenizer=tokenizer, session=session)


def seconds(name: str, texts: list[str]) -> float:
    run = runner(name)
    list(run([WARM_UP]))
    return seconds_to_exhaust(run(texts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    kinds = {
        kind: [document for name in KINDS[kind] for document in read_set(arguments.sets, "dev", name)]
        for kind in ("abstracts", "full papers")
    }

    def measure(name: str, documents: list[dict]) -> float:
        texts = [document["input"] for document in documents]
        return statistics.median(in_new_process(seconds, name, texts) for _ in range(arguments.rounds))

    def words_a_second(name: str) -> list[object]:
        row: list[object] = [name]
        for documents in kinds.values():
            timed = sample(documents, YAKE_CHARACTERS) if name.endswith("yake") else documents
            row.append(int(round(sum(len(each["input"].split()) for each in timed) / measure(name, timed), -2)))
        return row

    names = ["peer yake-rust", *FAST_METHODS, "peer yake", "yake"]
    print_table(["words a second", *kinds], map(words_a_second, names))
    inspec = read_set(arguments.sets, "dev", "inspec")
    rows = ([name, len(inspec) / measure(name, inspec)] for name in ("plain patternrank", "patternrank"))
    print_table(["method", "Inspec abstracts a second"], rows)


if __name__ == "__main__":
    main()
