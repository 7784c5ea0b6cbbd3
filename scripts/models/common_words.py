"""Describe the commonest English spellings in advance. Run it after any change to how words are described.

Usage: python -m scripts.models.common_words
"""

import numpy as np

from es_ake.numeric.npz import pack
from es_ake.text.languages import language_for
from es_ake.text.languages.english.language import COMMON_WORDS_FILE
from es_ake.text.languages.english.lexicon import english
from es_ake.text.words import describe_all

LOWER_CASE_WORDS = 48_000
CAPITALISED_WORDS = 28_000


def main() -> None:
    lexicon = english()
    by_use = sorted(lexicon.words[1:], key=lambda word: -lexicon.zipf(word))
    spellings = by_use[:LOWER_CASE_WORDS] + [word.capitalize() for word in by_use[:CAPITALISED_WORDS]]
    described = describe_all(language_for("en"), spellings)
    columns = np.ascontiguousarray(described.descriptions.T)
    np.savez_compressed(COMMON_WORDS_FILE, spellings=pack(spellings), keys=described.keys, descriptions=columns)


if __name__ == "__main__":
    main()
