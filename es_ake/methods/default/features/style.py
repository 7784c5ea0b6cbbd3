"""A text's style, which tells a paper from a post or a news item. The people who tag those want different keywords."""

import numpy as np

from es_ake.methods.default.features.schema import STYLE_WIDTH
from es_ake.numeric.jit import Array, kernel
from es_ake.text.batch import Tokens
from es_ake.text.lexical_attrs import ZIPF, ZIPF_SCALE
from es_ake.text.pos import PARTICIPLE, POS_NAMES
from es_ake.text.tokeniser import LINE, PARAGRAPH, SENTENCE
from es_ake.text.word_flags import ALL_CAPITALS, HYPHENATED, INFLECTED, UNLISTED

_PARTS = len(POS_NAMES)
_TOKENS_READ = 1000


@kernel
def styles_of(tokens: Tokens) -> Array:
    """float32 (texts, STYLE_WIDTH): the feature "style", in the order in which the schema names its parts."""
    words, _, lexical_attrs, bounds, word_ids, breaks, pos, _ = tokens
    styles = np.zeros((len(bounds) - 1, STYLE_WIDTH), np.float32)
    for text in range(len(styles)):
        begin, end, style = bounds[text], min(bounds[text + 1], bounds[text] + _TOKENS_READ), styles[text]
        sentences = lines = paragraphs = acronyms = hyphenated = plurals = unlisted = content = zipf = letters = 0
        for token in range(begin, end):
            word = words[word_ids[token]]
            style[pos[token]] += 1
            sentences += breaks[token] == SENTENCE
            lines += breaks[token] == LINE
            paragraphs += breaks[token] == PARAGRAPH
            if pos[token] <= PARTICIPLE:
                content += 1
                acronyms += word.flags & ALL_CAPITALS != 0
                hyphenated += word.flags & HYPHENATED != 0
                plurals += word.flags & INFLECTED != 0
                unlisted += word.flags & UNLISTED != 0
                zipf += lexical_attrs[word.last_row, ZIPF]
                letters += word.key_end - word.key_start
        for part, count in enumerate((sentences, lines, paragraphs, acronyms, hyphenated, plurals, unlisted)):
            style[_PARTS + part] = count
        for part in range(STYLE_WIDTH - 2):
            style[part] = 5 * np.sqrt(style[part] / max(end - begin, 1)) - 1
        style[-2], style[-1] = zipf / ZIPF_SCALE / max(content, 1) - 4, letters / max(content, 1) / 2 - 3
    return styles
