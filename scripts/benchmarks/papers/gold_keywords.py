"""Altuncu et al., Tables 2 to 4: the tags, lengths and Wikipedia coverage of labelled keywords."""

from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np

from es_ake import Extractor
from es_ake.text.keys import term_keys
from es_ake.text.languages.english.lexicon import english
from es_ake.text.languages.english.tagger import tag_names
from scripts.benchmarks.report import print_table
from scripts.keyword_sets import ENGLISH_SETS, read_set

REPORTED_TAGS = {
    "NN": 28.05, "NN NN": 12.22, "JJ NN": 9.61, "NNS": 9.39, "JJ": 6.85,
    "JJ NNS": 4.59, "NN NNS": 4.51, "JJ NN NN": 1.97, "VBG": 1.68, "NN NN NN": 1.13,
}  # fmt: skip
REPORTED_LENGTHS = {"1 word": 36.45, "2 words": 45.55, "3 words": 12.73, "more": 5.12}
REPORTED_COVERAGE = {"a title": "", "a title or a common word": 64.39}


def print_gold_keywords(folder: Path) -> None:
    extractor = Extractor(language="en")
    titles = extractor.vocabularies["wikipedia"].trie

    def tag_counts(keywords: list[str]) -> list[int]:
        counts: Counter[str] = Counter()
        for _, _, batch in extractor.analyser.reader.read(keywords):
            tags = tag_names(batch.tokens)
            counts.update(" ".join(tags[start:end]) for start, end in pairwise(batch.tokens.bounds))
        return [counts[tags] for tags in REPORTED_TAGS]

    def length_counts(keywords: list[str]) -> list[int]:
        counts = Counter(min(len(keyword.split()), 4) for keyword in keywords)
        return [counts[length] for length in range(1, 5)]

    def coverage_counts(keywords: list[str]) -> list[int]:
        # The installed titles leave common words out, and nearly all of those are titles too.
        keys = list(term_keys(keywords))
        return [sum(key in titles for key in keys), sum(key in titles or english().is_common(key) for key in keys)]

    sets = {
        name: [keyword.lower() for document in read_set(folder, "dev", name) for keyword in document["keywords"]]
        for name in ENGLISH_SETS
    }
    tables = ((REPORTED_TAGS, tag_counts), (REPORTED_LENGTHS, length_counts), (REPORTED_COVERAGE, coverage_counts))
    for reported, count in tables:
        shares = {name: [100 * part / len(keywords) for part in count(keywords)] for name, keywords in sets.items()}
        shares |= {"mean": np.mean(list(shares.values()), axis=0).tolist(), "reported": list(reported.values())}
        print_table(["% of keywords", *reported], ([name, *row] for name, row in shares.items()))
