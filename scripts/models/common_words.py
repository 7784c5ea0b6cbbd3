"""Describe the commonest English spellings in advance. Run it after any change to how words are described.

Usage: python -m scripts.models.common_words
"""

import numpy as np

from es_ake.shipped import pack
from es_ake.text.english import COMMON_WORDS_FILE, english_language
from es_ake.text.lexicon import english
from es_ake.text.words import describe_all

LOWER_CASE_WORDS, CAPITALISED_WORDS = 48_000, 28_000


def main() -> None:
    lexicon = english()
    by_use = sorted(lexicon.words[1:], key=lambda word: -lexicon.zipf(word))
    spellings = by_use[:LOWER_CASE_WORDS] + [word.capitalize() for word in by_use[:CAPITALISED_WORDS]]
    described = describe_all(english_language(), spellings)
    columns = np.ascontiguousarray(described.descriptions.T)
    np.savez_compressed(COMMON_WORDS_FILE, spellings=pack(spellings), keys=described.keys, descriptions=columns)


if __name__ == "__main__":
    main()
