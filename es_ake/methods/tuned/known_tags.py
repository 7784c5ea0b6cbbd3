"""A collection's tags as one language reads them, and where texts mention them, whatever their grammar."""

from collections.abc import Mapping
from itertools import accumulate

import numpy as np

from es_ake.candidates.phrases import MENTION, NONE, PHRASE, Phrases
from es_ake.candidates.table import stems_of
from es_ake.methods.tuned.rocchio import Bags
from es_ake.numeric.hashing import HASH_BASE, find_slot
from es_ake.numeric.jit import Array, kernel
from es_ake.text.batch import Batch, Tokens
from es_ake.text.keys import term_keys
from es_ake.text.languages import language_for
from es_ake.text.pos import BY_TAG, COMMA, STOP
from es_ake.text.words import key_hashes

_LONGEST_MENTION = 8


class KnownTags:
    """Tags, numbered in the order given. Spellings are all that is stored, so a change to keys does no harm."""

    def __init__(self, counts: Mapping[str, int], code: str) -> None:
        spellings, language = list(counts), language_for(code)
        keys = list(term_keys(spellings, code))
        self.keys = keys
        self.counts = np.fromiter(counts.values(), np.int32, len(counts))
        self.hashes = key_hashes(keys)
        self.openings = key_hashes(list({opening for key in keys for opening in accumulate(key.split(" "))}))
        """The hashes of the tags, and of the runs of words that they start with."""

        tokens = Batch(spellings, language).tokens
        self.stems = stems_of(tokens, tokens.bounds[:-1].astype(np.int32), np.diff(tokens.bounds).astype(np.int32))
        is_content = tokens.words["pos"][tokens.word_ids] == BY_TAG
        words = tokens.words["key_hash"][tokens.word_ids[is_content]]
        self.words = Bags(words, np.ones(len(words), np.float32), np.append(0, is_content.cumsum())[tokens.bounds])


@kernel
def find_tags(tokens: Tokens, is_masked: Array, openings: Array, tag_count: int) -> Phrases:
    """The tags that each text mentions outside its masked tokens. There is no `mentions_at`."""
    words, word_ids, breaks, pos, slots = tokens.words, tokens.word_ids, tokens.breaks, tokens.pos, openings["hash"]
    mentions, records = np.empty(2 * len(word_ids), MENTION), np.empty(2 * len(word_ids), PHRASE)
    # It starts unfilled, so an entry counts only if its record bears it out.
    record_of = np.empty(tag_count, np.int32)
    bounds, mention_count, count = np.zeros(len(tokens.bounds), np.int64), 0, 0
    for text in range(len(bounds) - 1):
        begin, end = tokens.bounds[text], tokens.bounds[text + 1]
        room = mention_count + 2 * (end - begin)
        for start in range(begin, end):
            hashed = HASH_BASE
            for token in range(start, min(start + _LONGEST_MENTION, end)):
                word = words[word_ids[token]]
                if is_masked[token] or COMMA <= pos[token] <= STOP or (token > start and breaks[token]):
                    break
                if word.key_end == word.key_start:
                    if token == start:
                        break
                    continue
                hashed = hashed * word.key_shift + word.key_hash
                opening = openings[find_slot(slots, hashed)]
                if not opening.hash:
                    break
                tag = opening.tag
                if tag == NONE or mention_count == room:
                    continue
                mention = mentions[mention_count]
                is_first = not (bounds[text] <= record_of[tag] < count and records[record_of[tag]].hash == hashed)
                if is_first:
                    record_of[tag], count = count, count + 1
                mention.phrase, mention.start, mention.length = record_of[tag], start, token + 1 - start
                mention.next, phrase = NONE, records[record_of[tag]]
                if is_first:
                    phrase.hash, phrase.count, phrase.first_mention, phrase.acronym_partner = (
                        hashed,
                        0,
                        mention_count,
                        NONE,
                    )
                else:
                    mentions[phrase.last_mention].next = mention_count
                # The capital that opens a sentence is not the tag's.
                if is_first or (breaks[phrase.start] and not breaks[start]):
                    phrase.start = phrase.value_start = start
                    phrase.length = phrase.value_length = mention.length
                phrase.count += 1
                phrase.last_mention = mention_count
                mention_count += 1
        bounds[text + 1] = count
    return Phrases(bounds, records[:count], mentions[:mention_count], np.empty(0, np.int32))
