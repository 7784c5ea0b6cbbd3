"""Schopf et al.: five extractors on Inspec, without any step."""

from pathlib import Path

from es_ake import Extractor
from scripts.benchmarks.recipes import NO_STEPS, scores_of
from scripts.benchmarks.report import print_table
from scripts.keyword_sets import read_set

CUTOFFS = (5, 10, 20)
# A method, its options, and the poster's F1 at each cut-off.
ROWS = {
    "YAKE": ("yake", {}, "15.4 / 18.5 / 19.7"),
    "SingleRank": ("lexrank", {"weighting": "none", "window": 10, "combine": "sum"}, "22.0 / 28.6 / 30.8"),
    "KeyBERT": ("patternrank", {"candidates": "ngrams", "full_text": True}, "7.8 / 10.3 / 11.8"),
    "PatternRank, noun phrases": ("patternrank", {"full_text": True}, "23.9 / 29.7 / 29.2"),
    "PatternRank, PoS pattern": ("patternrank", {"candidates": "pos", "full_text": True}, "24.4 / 31.0 / 31.4"),
}


def print_patternrank(folder: Path) -> None:
    documents = read_set(folder, "dev", "inspec")

    def ours(**settings: object) -> str:
        scores = scores_of(Extractor(top=max(CUTOFFS), **settings), documents)
        return " / ".join(f"{scores.micro[cutoff].f1:.1f}" for cutoff in CUTOFFS)

    rows = [
        [name, reported, ours(method=method, options=options, steps=NO_STEPS)]
        for name, (method, options, reported) in ROWS.items()
    ]
    rows.append(["`patternrank` with its defaults", "", ours(method="patternrank")])
    print_table(["F1 at 5 / 10 / 20", "reported", "ours"], rows)
