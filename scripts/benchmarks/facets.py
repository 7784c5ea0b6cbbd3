"""How clean the facets are: boilerplate, twins and nesting, on abstracts with a footer added to 60% of them.

Usage: python -m scripts.benchmarks.facets KEYWORD_SETS [SET...]

It also prints the top 50 values, for reading. Vocabularies come from ES_AKE_HOME.
"""

import random
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

from es_ake import Extractor
from es_ake.evaluation import stemmed
from es_ake.training.profiles.untagged import learn_profile
from scripts.benchmarks.report import print_table
from scripts.keyword_sets import read_set

FOOTER = (
    "Downloaded from the Northwind Digital Archive. Commercial redistribution is forbidden by the licence agreement."
)
BOILERPLATE = re.compile(
    "northwind|digital archive|commercial redistribution|license agreement|contact information|^abstract$"
)


def folded(value: str) -> str:
    """What two spellings of one concept share, judged without the product's own keys."""
    words = re.findall(r"[\w+#]+", value.lower().replace("'s", ""))
    singular = (re.sub("(?<=[^s])s$|(?<=x)es$", "", re.sub("ies$", "y", word)) for word in words)
    return "".join(singular).replace("our", "or").replace("is", "iz").replace("tre", "ter")


def twinned(values: list[str], others: Counter[str], fold) -> list[str]:
    spellings = defaultdict(set)
    for value in others:
        spellings[fold(value)].add(value)
    return [" = ".join(sorted(spellings[fold(value)])) for value in values if len(spellings[fold(value)]) > 1]


def main(folder: Path, names: list[str]) -> None:
    generator = random.Random(0)
    texts = [document["input"] for name in names for document in read_set(folder, "dev", name)]
    texts = [f"{text} {FOOTER}" if generator.random() < 0.6 else text for text in texts]
    extractor = Extractor(profile=learn_profile(texts, Extractor()))
    documents = [[keyword.value for keyword in result.keywords] for result in extractor.extract_many(texts)]
    counts = Counter(value for values in documents for value in values)
    top = [value for value, _ in counts.most_common(50)]
    nested = sum(
        any(f" {one} " in f" {other} " for other in values if other != one) for values in documents for one in values
    )
    twins, same_stem = twinned(top, counts, folded), twinned(top, counts, stemmed)
    print_table(
        ["documents", "boilerplate in the top 50", "twins in the top 50", "keywords inside another, %"],
        [
            [
                len(texts),
                sum(bool(BOILERPLATE.search(value)) for value in top),
                len(twins),
                100 * nested / counts.total(),
            ]
        ],
    )
    print("Top 50:", ", ".join(f"{value} ({counts[value]})" for value in top))
    print("Twins:", "; ".join(twins))
    print("Other words with the same stem:", "; ".join(same_stem))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or ["kdd", "www", "inspec"])
