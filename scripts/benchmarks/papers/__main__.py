"""Reproduce the three papers' tables on the dev sets, as Markdown.

Usage: python -m scripts.benchmarks.papers KEYWORD_SETS [--part NAME]... [--heat-map FILE.png]

Vocabularies come from ES_AKE_HOME.
"""

import argparse
from pathlib import Path

from scripts.benchmarks.papers.gold_keywords import print_gold_keywords
from scripts.benchmarks.papers.patternrank import print_patternrank
from scripts.benchmarks.papers.steps import print_steps
from scripts.benchmarks.papers.textrank import print_textrank


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path)
    parts = {
        "steps": lambda folder: print_steps(folder, arguments.heat_map),
        "gold": print_gold_keywords,
        "patternrank": print_patternrank,
        "textrank": print_textrank,
    }
    parser.add_argument("--part", action="append", choices=parts)
    parser.add_argument("--heat-map", type=Path)
    arguments = parser.parse_args()
    for name in arguments.part or parts:
        parts[name](arguments.sets)


if __name__ == "__main__":
    main()
