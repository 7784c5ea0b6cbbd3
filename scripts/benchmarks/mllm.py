"""Annif's MLLM, the supervised peer, taught from fao780 with AGROVOC.

Usage: python -m scripts.benchmarks.mllm KEYWORD_SETS AGROVOC.rdf.gz ANNIF

ANNIF is the `annif` program, in an environment of its own that has NLTK's punkt_tab data.
"""

import argparse
import csv
import gzip
import subprocess
import tempfile
from pathlib import Path

from es_ake.evaluation import f1_at
from scripts.benchmarks.report import print_table
from scripts.keyword_sets import read_set

PROJECT = """
[mllm]
name = MLLM
language = en
backend = mllm
analyzer = snowball(english)
vocab = agrovoc
"""


def write_corpus(folder: Path, documents: list[dict], subjects: dict[str, str]) -> None:
    """Annif's full-text format. A label that the vocabulary lacks is left out."""
    folder.mkdir()
    for number, document in enumerate(documents):
        (folder / f"{number}.txt").write_text(document["input"], "utf-8")
        known = [subjects[label.lower()] for label in document["keywords"] if label.lower() in subjects]
        (folder / f"{number}.tsv").write_text("".join(known), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("sets", "agrovoc", "annif"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)

        def annif(*words: str) -> None:
            subprocess.run([arguments.annif.absolute(), *words], cwd=folder, check=True, stdout=subprocess.DEVNULL)

        (folder / "projects.cfg").write_text(PROJECT)
        (folder / "agrovoc.rdf").write_bytes(gzip.decompress(arguments.agrovoc.read_bytes()))
        annif("load-vocab", "--language", "en", "agrovoc", "agrovoc.rdf")
        with (folder / "data/vocabs/agrovoc/subjects.csv").open(encoding="utf-8") as table:
            subjects = {
                row["label_en"].lower(): f"<{row['uri']}>\t{row['label_en']}\n" for row in csv.DictReader(table)
            }
        write_corpus(folder / "train", read_set(arguments.sets, "train", "fao780"), subjects)
        annif("train", "mllm", "train")

        def row(name: str) -> list[object]:
            documents = read_set(arguments.sets, "dev", name)
            write_corpus(folder / name, documents, subjects)
            annif("index", "--limit", "10", "mllm", name)
            results = [(folder / name / f"{number}.annif").read_text("utf-8") for number in range(len(documents))]
            found = [[line.split("\t")[1] for line in result.splitlines()] for result in results]
            labels = [document["keywords"] for document in documents]
            known = [label.lower() in subjects for own in labels for label in own]
            return [name, f1_at(labels, found), 100 * sum(known) / len(known)]

        print_table(["set", "MLLM's F1@10", "% of labels that are preferred in AGROVOC"], map(row, ["fao780", "fao30"]))


if __name__ == "__main__":
    main()
