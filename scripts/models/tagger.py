"""Compile NLTK's averaged perceptron tagger to arrays.

Usage: python -m scripts.models.tagger NLTK_DATA
"""

import pickle
import sys
from pathlib import Path

import numpy as np

from es_ake.numeric.npz import DATA, pack
from es_ake.text.languages.english.tagger import HISTORY, STRING_TEMPLATES, TAGS


def main(nltk_data: Path) -> None:
    name = "averaged_perceptron_tagger"
    weights, tagdict, classes = pickle.loads((nltk_data / "taggers" / name / f"{name}.pickle").read_bytes())
    if sorted(classes, reverse=True) != list(TAGS):
        sys.exit("This model has other tags than the tagger expects.")
    features = sorted(feature for feature in weights if weights[feature])
    entries = [
        (row, TAGS.index(tag), round(weight * 1000))
        for row, feature in enumerate(features)
        for tag, weight in weights[feature].items()
    ]
    np.savez_compressed(DATA / "en" / "tagger.npz", **compiled(features, entries, tagdict))


def compiled(features: list[str], entries: list[tuple[int, int, int]], tagdict: dict[str, str]) -> dict:
    """Number the strings that features mention, and list each feature's row under its string and template."""
    strings = {"": 0}
    string_rows, pair_rows = [], []
    history_rows = np.zeros((len(HISTORY), len(HISTORY), 4), np.int32)
    row_of = {feature: row + 1 for row, feature in enumerate(features)}
    for feature, row in row_of.items():
        if feature.startswith("i-1 tag+i word "):
            tag, word = feature.removeprefix("i-1 tag+i word ").split(" ", 1)
            pair_rows.append((strings.setdefault(word, len(strings)), HISTORY.index(tag), row))
        for slot, template in enumerate(STRING_TEMPLATES):
            if feature.startswith(template + " "):
                string_rows.append((strings.setdefault(feature[len(template) + 1 :], len(strings)), slot, row))
    for last, last_tag in enumerate(HISTORY):
        for before, before_tag in enumerate(HISTORY):
            names = ("bias", f"i-1 tag {last_tag}", f"i-2 tag {before_tag}", f"i tag+i-2 tag {last_tag} {before_tag}")
            history_rows[last, before] = [row_of.get(name, 0) for name in names]
    rows, tags, thousandths = np.array(entries, np.int32).T
    return {
        "strings": pack(strings),
        "string_rows": np.array(string_rows, np.int32).T,
        "pair_rows": np.array(pair_rows, np.int32).T,
        "history_rows": history_rows,
        "weight_counts": np.bincount(rows + 1).astype(np.uint8),
        "weight_tags": tags.astype(np.uint8),
        "weights": thousandths,
        "settled_words": pack(tagdict),
        "settled_tags": np.array([TAGS.index(tag) for tag in tagdict.values()], np.uint8),
    }


if __name__ == "__main__":
    main(Path(sys.argv[1]))
