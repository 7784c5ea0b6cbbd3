"""The public keyword sets that models are trained on and benchmarks are run on, as FOLDER/SPLIT/NAME.jsonl.xz."""

import json
import lzma
from pathlib import Path

ENGLISH_SETS = [
    "citeulike180", "duc2001", "fao30", "fao780", "inspec", "kdd", "kpcrowd", "krapivin2009", "nguyen2007", "pubmed",
    "schutz2008", "semeval2010", "semeval2017", "theses100", "wiki20", "www",
]  # fmt: skip
TAUGHT_FROM = {"fao30": "fao780", "wiki20": "krapivin2009"}
"""The sets that have no training split, and the nearest that has."""
EXTRA_SET = "elsevier-cs-lis"
TRAINING_SETS = [*(name for name in ENGLISH_SETS if name not in TAUGHT_FROM), EXTRA_SET]


def read_set(folder: Path, split: str, name: str) -> list[dict]:
    """A set's documents. Each gains an "input": its title, a blank line and its text."""
    with lzma.open(folder / split / f"{name}.jsonl.xz", "rt", encoding="utf-8") as lines:
        documents = [json.loads(line) for line in lines]
    for document in documents:
        document["input"] = "\n\n".join(filter(None, (document.get("title"), document["text"])))
    return documents


def read_training_set(data: Path, name: str) -> list[dict]:
    """The training documents of a keyword set or a collection, from a folder that has `keywords` and `collections`."""
    is_collection = (data / "collections" / "train" / f"{name}.jsonl.xz").exists()
    return read_set(data / ("collections" if is_collection else "keywords"), "train", name)
