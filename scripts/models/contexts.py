"""Train the shipped context classifier.

Usage: python -m scripts.models.contexts CONTEXT_TEXTS KEYWORD_SETS COLLECTIONS HOME

CONTEXT_TEXTS has a file of {"text", "source"} lines for each class. Of KEYWORD_SETS and COLLECTIONS only the training
split is read. HOME has the four built-in thesauri, whose terms teach words that the texts lack.
"""

import argparse
import json
import lzma
import random
import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from es_ake.context import Classifier
from es_ake.context.classifier import NO_CONTEXT
from es_ake.context.store import SHIPPED, save_classifier
from es_ake.training.contexts.examples import ContextExample, read_examples
from es_ake.training.contexts.fitting import train
from es_ake.vocabulary import installed
from es_ake.vocabulary.catalog import BUILT_IN_CONTEXTS
from scripts.keyword_sets import read_set

CONTEXT_OF_FILE = {
    "agriculture": "agriculture",
    "agriculture_titles": "agriculture",
    "biology": "health",
    "health": "health",
    "computer_science": "computer_science",
    "economics": "economics",
    "news": NO_CONTEXT,
    "other_humanities": NO_CONTEXT,
    "other_science": NO_CONTEXT,
}
CONTEXT_OF_SET = {
    **dict.fromkeys(["kdd", "www", "krapivin2009", "semeval2010", "nguyen2007", "inspec"], "computer_science"),
    **dict.fromkeys(["pubmed", "schutz2008"], "health"),
    "fao780": "agriculture",
    **dict.fromkeys(["duc2001", "kpcrowd"], NO_CONTEXT),
}
# Collections about everyday things. Those that are partly about computing, health or trade would teach the wrong thing.
EVERYDAY_COLLECTIONS = ("blog-personal", "legal-australia", "news-celebrity", "news-general", "qa-cooking", "web-pages")
# Learning these would send any text that speaks of contact information to computer science.
PLACEHOLDERS = re.compile(r"No contact information provided yet\.|An abstract is not available\.")

# A source weighs the root of its size times its emphasis. Emphasis and PRIOR_SHIFT were chosen by leaving out whole
# sources and parts of the training split. Economics needs both: it has few sources, and each is nearer in style to a
# source of another class than to the others.
EMPHASIS = {
    **dict.fromkeys(CONTEXT_OF_SET, 3.0),
    **dict.fromkeys(["pubmed", "schutz2008"], 6.0),
    **dict.fromkeys(["duc2001", "fao780", "semeval2010"], 15.0),
    **dict.fromkeys(["tib-sid:mat/phy/che", "cgiar-climate-articles", "stw"], 2.0),
    **dict.fromkeys(["bbc:business", "ag-news:business"], 0.5),
    **dict.fromkeys(["qa-cooking", "web-pages"], 4.0),
    "kpcrowd": 9.0,
    "inspec": 90.0,
    "arxiv:cs": 0.15,
    "tib-sid:inf": 0.3,
    "arxiv:econ": 30.0,
    "arxiv:q-fin": 20.0,
    "tib-sid:oek": 25.0,
}
PRIOR_SHIFT = {"agriculture": 0.5, "computer_science": 1.2, "economics": 2.9, "health": 0.6}
OPENING_CHARS = 300
TEXTS_PER_THESAURUS = 4000
TERMS_PER_TEXT = (3, 12)

Sources = dict[str, list[ContextExample]]


def examples_of(texts: Iterable[str], context: str) -> list[ContextExample]:
    return list(read_examples(((text, [context]) for text in texts), "en"))


def read_sources(context_texts: Path, keyword_sets: Path, collections: Path, home: Path) -> Sources:
    sources = {}
    for file, context in CONTEXT_OF_FILE.items():
        with lzma.open(context_texts / f"{file}.jsonl.xz", "rt", encoding="utf-8") as lines:
            records = [json.loads(line) for line in lines]
        for source in sorted({record["source"] for record in records}):
            sources[source] = examples_of((record["text"] for record in records if record["source"] == source), context)
    for name, context in CONTEXT_OF_SET.items():
        documents = read_set(keyword_sets, "train", name)
        sources[name] = examples_of((PLACEHOLDERS.sub("", document["input"]) for document in documents), context)
    for name in EVERYDAY_COLLECTIONS:
        texts = [document["input"] for document in read_set(collections, "train", name)]
        # Their openings stand for short texts, such as a product's description.
        sources[name] = examples_of([*texts, *(text[:OPENING_CHARS] for text in texts)], NO_CONTEXT)
    chance, thesauri = random.Random(0), installed(home)
    for name, contexts in BUILT_IN_CONTEXTS.items():
        for context in contexts:
            terms = sorted(thesauri[name].concept(number).label for number in range(thesauri[name].concept_count))
            lists = (chance.sample(terms, chance.randint(*TERMS_PER_TEXT)) for _ in range(TEXTS_PER_THESAURUS))
            sources[name] = examples_of(map(", ".join, lists), context)
    return sources


def train_on(sources: Sources) -> Classifier:
    trained = train(
        [
            example._replace(weight=EMPHASIS.get(source, 1.0) / len(examples) ** 0.5)
            for source, examples in sources.items()
            for example in examples
        ]
    )
    prior_shift = np.array([PRIOR_SHIFT[name] for name in trained.names], np.float32)
    return Classifier(trained.names, trained.languages, trained.model._replace(prior_shift=prior_shift))


def parse_folders(description: str) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    for folder in ("context_texts", "keyword_sets", "collections", "home"):
        parser.add_argument(folder, type=Path)
    return parser.parse_args()


def main() -> None:
    save_classifier(train_on(read_sources(**vars(parse_folders(__doc__)))), SHIPPED)


if __name__ == "__main__":
    main()
