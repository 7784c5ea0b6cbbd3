"""The scripts that are written without spaces."""

import re

UNSPACED = (
    "\u0e01-\u0e3a\u0e40-\u0e4e\u0e81-\u0ece\u0edc-\u0edf"  # Thai and Lao
    "\u1000-\u103f\u1050-\u108f\u1780-\u17d3"  # Burmese and Khmer
    "\u3041-\u3096\u3099\u309a\u309d-\u309f\u30a1-\u30fa\u30fc-\u30ff\u31f0-\u31ff\uff66-\uff9f"  # kana
    "\u3005-\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"  # Han
)
"""Their letters, for a character class."""
_LONGEST_QUOTED_WORD = 6


def is_clause(token: str) -> bool:
    """Whether a token that no segmenter has seen is rather a clause than a word."""
    may_be = len(token) > _LONGEST_QUOTED_WORD and not token.isascii() and max(token) >= UNSPACED[0]
    return may_be and len(re.findall(f"[{UNSPACED}]", token)) > _LONGEST_QUOTED_WORD
