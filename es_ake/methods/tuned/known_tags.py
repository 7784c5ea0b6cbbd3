"""A collection's tags as one language reads them, and where texts mention them, whatever their grammar."""

from collections.abc import Mapping

import numpy as np

from es_ake.candidates.matcher import dictionary_of
from es_ake.candidates.phrases import NONE, Dictionary, Phrases, scan
from es_ake.candidates.table import stems_of
from es_ake.methods.tuned.rocchio import Bags
from es_ake.numeric.jit import Array, kernel
from es_ake.text.batch import Batch, Tokens
from es_ake.text.keys import term_keys
from es_ake.text.languages import language_for
from es_ake.text.pos import ANYWHERE, BY_TAG, COMMA, CONTINUES, STOP
from es_ake.text.words import key_hashes

_LONGEST_MENTION = 8


class KnownTags:
    """Tags, numbered in the order given."""

    def __init__(self, counts: Mapping[str, int], code: str) -> None:
        spellings, language = list(counts), language_for(code)
        keys = list(term_keys(spellings, code))
        self.keys = keys
        self.counts = np.fromiter(counts.values(), np.int32, len(counts))
        self.hashes = key_hashes(keys)
        self.dictionary = dictionary_of(keys, splits_words=False)

        tokens = Batch(spellings, language).tokens
        self.stems = stems_of(tokens, tokens.bounds[:-1].astype(np.int32), np.diff(tokens.bounds).astype(np.int32))
        is_content = tokens.words["pos"][tokens.word_ids] == BY_TAG
        words = tokens.words["key_hash"][tokens.word_ids[is_content]]
        self.words = Bags(words, np.ones(len(words), np.float32), np.append(0, is_content.cumsum())[tokens.bounds])


@kernel
def find_tags(tokens: Tokens, is_masked: Array, tags: Dictionary) -> Phrases:
    """The tags that each text mentions outside the bool (tokens) `is_masked`. A mention may hold quotes and dashes."""
    words, _, _, _, word_ids, breaks, pos, _ = tokens
    phrase_flags = np.zeros(len(word_ids), np.uint8)
    for token, word_id in enumerate(word_ids):
        if not (is_masked[token] or COMMA <= pos[token] <= STOP):
            phrase_flags[token] = ANYWHERE if words[word_id].key_end > words[word_id].key_start else CONTINUES
    found = scan(tokens, phrase_flags, _LONGEST_MENTION, tags)
    # The capital that opens a sentence is not the tag's, so the first mention elsewhere gives its spelling.
    for phrase in found.records:
        number = phrase.first_mention
        while number != NONE and breaks[found.mentions[number].start]:
            number = found.mentions[number].next
        mention = found.mentions[phrase.first_mention if number == NONE else number]
        phrase.start = phrase.value_start = mention.start
        phrase.length = phrase.value_length = mention.length
    return found
