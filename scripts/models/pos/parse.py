"""Parse a few million words with spaCy, whose parses the part of speech network learns from.

Usage: python -m scripts.models.pos.parse KEYWORD_SETS NLTK_DATA SPACY_MODEL PARSES
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

import nltk
import spacy
from nltk.corpus import masc_tagged, wordnet
from nltk.tokenize.treebank import TreebankWordDetokenizer
from spacy.tokens import DocBin

from es_ake.text.clean import clean
from scripts.keyword_sets import TRAINING_SETS, read_set

CHARACTERS_PER_SET = 1_100_000
CHARACTERS_PER_DOCUMENT = 6000


def texts(keyword_sets: Path) -> Iterator[str]:
    """Papers and news, then mail, blogs and other everyday writing, then short sentences for the rarer words."""
    for name in TRAINING_SETS:
        size = 0
        for document in read_set(keyword_sets, "train", name):
            text = re.sub(r"\s+", " ", clean(document["text"]).text)
            start = max(len(text) - CHARACTERS_PER_DOCUMENT, 0) // 3
            yield text[start : start + CHARACTERS_PER_DOCUMENT]
            if (size := size + min(len(text), CHARACTERS_PER_DOCUMENT)) > CHARACTERS_PER_SET:
                break
    written = [name for name in masc_tagged.fileids() if name.startswith("written")]
    yield from map(TreebankWordDetokenizer().detokenize, masc_tagged.sents(written))
    for synset in wordnet.all_synsets():
        yield from (example for example in synset.examples() if example)


def main(keyword_sets: Path, nltk_data: Path, spacy_model: Path, parses: Path) -> None:
    nltk.data.path.insert(0, str(nltk_data))
    parser = spacy.load(spacy_model, exclude=["ner"])
    DocBin(["TAG", "HEAD", "DEP", "LEMMA"], docs=parser.pipe(texts(keyword_sets), batch_size=64)).to_disk(parses)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
