"""Li and Wang, Table 2: TextRank on Chinese abstracts, adding one kind of domain knowledge at a time."""

import tempfile
from pathlib import Path

from es_ake import Extractor
from es_ake.evaluation import Scores, score
from scripts.benchmarks.recipes import scores_of
from scripts.benchmarks.report import print_table
from scripts.keyword_sets import read_set

SETS = ("csl", "cnki-lis")
CUTOFFS = (5, 10, 15)
KNOWN_DOCUMENTS = 1000
KNOWLEDGE = ("components", "lengths", "frequencies")
REPORTED = {
    "TF-IDF": "16.9 / 17.2 / 16.1",
    "TextRank": "23.6 / 21.2 / 18.6",
    "+ components": "23.8 / 21.3 / 18.7",
    "+ lengths": "24.2 / 21.6 / 18.9",
    "+ frequencies": "25.6 / 22.4 / 19.2",
}
"""Means of the paper's four domains."""


def ablation(folder: Path, name: str) -> list[Scores]:
    """The scores for each row of REPORTED."""
    from jieba.analyse import extract_tags

    documents = read_set(folder, "dev", name)
    labels = [document["keywords"] for document in documents]
    rows = [score(labels, [extract_tags(document["input"], max(CUTOFFS)) for document in documents])]
    taught = read_set(folder, "train", name)[:KNOWN_DOCUMENTS]
    with tempfile.TemporaryDirectory() as scratch:
        known = Path(scratch, "known.txt")
        known.write_text("\n".join(keyword for document in taught for keyword in document["keywords"]), "utf-8")
        for used in range(len(KNOWLEDGE) + 1):
            options = {"known_keywords": str(known)} | {kind: kind in KNOWLEDGE[:used] for kind in KNOWLEDGE}
            extractor = Extractor(method="textrank", language="zh", top=max(CUTOFFS), options=options)
            rows.append(scores_of(extractor, documents))
    return rows


def print_textrank(folder: Path) -> None:
    def cells(scores: Scores) -> list[object]:
        means = " / ".join(f"{(scores.micro[k].f1 + scores.macro[k].f1) / 2:.1f}" for k in CUTOFFS)
        return [means, scores.micro[10].f1]

    columns = zip(REPORTED.items(), *(ablation(folder, name) for name in SETS), strict=True)
    header = ["F1 at 5 / 10 / 15", "reported", *(title for name in SETS for title in (name, "micro F1@10"))]
    print_table(header, ([*row, *(cell for scores in by_set for cell in cells(scores))] for row, *by_set in columns))
