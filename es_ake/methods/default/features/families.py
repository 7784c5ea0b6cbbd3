"""Features from the words that a phrase shares with the title, and with its family: the phrases that have them too."""

import numpy as np

from es_ake.methods.default.features.surface import Described
from es_ake.numeric.jit import Array, inlined, kernel
from es_ake.text.batch import Tokens
from es_ake.text.pos import CONTINUES, STOP
from es_ake.text.tokeniser import LINE

FAMILY = np.dtype([("weight", np.float32), ("as_head", np.float32), ("size", np.float32)], align=True)
"""For one stem of a text: the chances of the phrases that have it, of the longer ones that end in it, and how many."""

_TITLE_TOKENS = 32


@kernel
def weigh_families(tokens: Tokens, described: Described, chances: Array) -> Array:
    """FAMILY (tokens), filled in at the first token of each stem. `chances` is float32, for the described phrases."""
    records, members, stem_firsts = described.phrases.records, described.members, described.stem_firsts
    phrase_flags, families = tokens.phrase_flags, np.zeros(len(stem_firsts), FAMILY)
    for row in range(len(members)):
        phrase = records[members[row]]
        last = phrase.start + phrase.length - 1
        for token in range(phrase.start, last + 1):
            if phrase_flags[token] & CONTINUES:
                family = families[stem_firsts[token]]
                family.weight += chances[row]
                family.size += 1
                if token == last > phrase.start:
                    family.as_head += chances[row]
    return families


@inlined
def title_end(breaks: Array, begin: int, end: int) -> int:
    """Where a text's first line ends, if it is short and more follows. Otherwise the text has no title."""
    for token in range(begin + 1, min(end, begin + _TITLE_TOKENS)):
        if breaks[token] >= LINE:
            return token
    return begin


@inlined
def family_weights(
    phrase_flags: Array, stem_firsts: Array, families: Array, start: int, length: int, chance: float
) -> tuple[float, float]:
    """The least and the most that other phrases give to one of a phrase's words."""
    least, most = np.inf, 0.0
    for token in range(start, start + length):
        if phrase_flags[token] & CONTINUES:
            others = max(families[stem_firsts[token]].weight - chance, 0.0)
            least, most = min(least, others), max(most, others)
    return min(least, most), most


@kernel
def describe_families(
    tokens: Tokens, described: Described, chances: Array, families: Array, rows: Array, bounds: Array, named: Array
) -> None:
    """Fill these features of a shortlist's SHORTLIST_ROW `named`, given its int64 `rows` among the described."""
    _, _, _, token_bounds, _, breaks, pos, phrase_flags = tokens
    records, mentions = described.phrases.records, described.phrases.mentions
    members, stem_firsts, all_bounds = described.members, described.stem_firsts, described.bounds
    for text in range(len(bounds) - 1):
        begin, total, title_words = token_bounds[text], 1e-3, 0
        end_of_title = title_end(breaks, begin, token_bounds[text + 1])
        for token in range(begin, end_of_title):
            title_words += phrase_flags[token] & CONTINUES != 0
        for row in range(all_bounds[text], all_bounds[text + 1]):
            total += chances[row]
        for place in range(bounds[text], bounds[text + 1]):
            phrase, chance, own = records[members[rows[place]]], chances[rows[place]], named[place]
            start, stop, content, in_title = phrase.start, phrase.start + phrase.length, 0, 0
            for token in range(start, stop):
                if phrase_flags[token] & CONTINUES:
                    content += 1
                    in_title += stem_firsts[token] < end_of_title
            least, most = family_weights(phrase_flags, stem_firsts, families, start, phrase.length, chance)
            head, is_in_title = families[stem_firsts[stop - 1]], mentions[phrase.first_mention].start < end_of_title
            own["weakest family"] = np.sqrt(least)
            own["strongest family"] = np.sqrt(most)
            own["family share"] = 2 * np.sqrt(least / total)
            own["heads a family"] = np.sqrt(head.as_head)
            own["family size"] = head.size / (head.size + 8)
            own["share of chances"] = 2 * np.sqrt(chance / total)
            own["has a title"] = end_of_title > begin
            own["title asks"] = end_of_title > begin and pos[end_of_title - 1] == STOP
            own["in the first line"] = is_in_title
            own["words in the title"] = in_title / max(content, 1)
            own["share of the title"] = is_in_title * content / max(title_words, 1)
