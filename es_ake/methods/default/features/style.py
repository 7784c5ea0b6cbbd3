"""A text's style, which tells a paper from a post or a news item. The people who tag those want different keywords."""

import numpy as np

from es_ake.methods.default.features.schema import COLUMN, SHORTLIST_ROW, STYLE_WIDTH, SURFACE_FEATURES
from es_ake.numeric.jit import Array, kernel
from es_ake.text.batch import Tokens
from es_ake.text.lexical_attrs import ZIPF, ZIPF_SCALE
from es_ake.text.pos import PARTICIPLE, POS_NAMES
from es_ake.text.tokeniser import LINE, PARAGRAPH, SENTENCE
from es_ake.text.word_flags import ALL_CAPITALS, HYPHENATED, INFLECTED, UNLISTED

_PARTS = len(POS_NAMES)
_FIRST = COLUMN["style noun"] - len(SURFACE_FEATURES)
_ROW_WIDTH = SHORTLIST_ROW.itemsize // 4
_TOKENS_READ = 1000


@kernel
def describe_style(tokens: Tokens, bounds: Array, named: Array) -> None:
    """Fill the "style" of the SHORTLIST_ROW `named`, whose parts are in the order in which the schema names them."""
    style, columns = np.empty(STYLE_WIDTH, np.float32), named.view(np.float32).reshape(len(named), _ROW_WIDTH)
    words, _, lexical_attrs, token_bounds, word_ids, breaks, pos, _ = tokens
    for text in range(len(bounds) - 1):
        begin, end = token_bounds[text], min(token_bounds[text + 1], token_bounds[text] + _TOKENS_READ)
        style[:] = 0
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
        for row in range(bounds[text], bounds[text + 1]):
            for part in range(STYLE_WIDTH):
                columns[row, _FIRST + part] = style[part]
