"""Features from a phrase's words: their counts in the text, their spelling and their rarity."""

import numpy as np

from es_ake.candidates.phrases import NONE, Phrases
from es_ake.methods.default.features.mentions import TextSpan
from es_ake.methods.default.features.schema import scaled_log
from es_ake.numeric.jit import Array, kernel
from es_ake.numeric.ragged import number_distinct
from es_ake.text.batch import Tokens
from es_ake.text.lexical_attrs import ADJECTIVE_SHARE, NAME_SHARE, NOUN_SHARE, VERB_SHARE, ZIPF, ZIPF_SCALE
from es_ake.text.pos import AND, CONTINUES, NUMERAL, OF, VERB
from es_ake.text.word_flags import ALL_CAPITALS, CAPITALISED, HAS_DIGIT, HYPHENATED, INNER_CAPITALS, UNLISTED

_NON_LATIN = 0xCD
"""In UTF-8, the letters of other scripts start with this byte or a later one."""
_NON_LATIN_SHARE = 0.1


@kernel
def count_words(tokens: Tokens) -> tuple[Array, Array]:
    """Two int32 (tokens): how often a content token's stem occurs in its text, and the token where it first does."""
    words, word_ids, phrase_flags = tokens.words, tokens.word_ids, tokens.phrase_flags
    hashes = np.zeros(len(word_ids), np.uint64)
    for token in range(len(hashes)):
        if phrase_flags[token] & CONTINUES:
            hashes[token] = words[word_ids[token]].stem_hash
    stems = number_distinct(hashes, tokens.bounds)
    counts, firsts = np.zeros(len(hashes), np.int32), np.zeros(len(hashes), np.int32)
    for token, stem in enumerate(stems.numbers):
        if stem != NONE:
            counts[token], firsts[token] = stems.counts[stem], stems.firsts[stem]
    return counts, firsts


@kernel
def describe_words(
    tokens: Tokens, phrases: Phrases, members: Array, rows: Array, stems: tuple[Array, Array], text: TextSpan
) -> None:
    """Fill the SURFACE_ROW `rows` of one text's phrases, the int32 `members`. `stems` is what `count_words` gave."""
    words, key_bytes, lexical_attrs, _, word_ids, _, pos, phrase_flags = tokens
    (word_counts, word_firsts), (begin, title_end, end) = stems, text
    records, mentions = phrases.records, phrases.mentions
    length, top_count, capitals, non_latin = end - begin, 1, 0, 0
    for member in members:
        top_count = max(top_count, records[member].count)
    for token in range(begin, end):
        word = words[word_ids[token]]
        capitals += word.flags & CAPITALISED != 0
        non_latin += word.key_end > word.key_start and key_bytes[word.key_start] >= _NON_LATIN

    for row in range(len(members)):
        phrase, own = records[members[row]], rows[row]
        start, last = phrase.start, phrase.start + phrase.length - 1
        flags, inner_parts, content, letters, connectors = 0, 0, 0, 0, 0
        fewest, most, earliest, least_zipf, zipf_sum, weight = length, 0, end, 9.0, 0.0, 0.0
        for token in range(start, last + 1):
            word = words[word_ids[token]]
            inner_parts |= 1 << pos[token]
            if not phrase_flags[token] & CONTINUES:
                connectors = 1
                continue
            zipf = min(lexical_attrs[word.first_row, ZIPF], lexical_attrs[word.last_row, ZIPF]) / ZIPF_SCALE
            flags |= word.flags
            content += 1 + (word.flags & HYPHENATED != 0)
            letters += word.key_end - word.key_start
            fewest, most = min(fewest, word_counts[token]), max(most, word_counts[token])
            earliest = min(earliest, word_firsts[token])
            least_zipf, zipf_sum = min(least_zipf, zipf), zipf_sum + zipf * (1 + (word.flags & HYPHENATED != 0))
            weight += scaled_log(word_counts[token]) * (7 - zipf) * (pos[token] != NUMERAL)

        first_mention = mentions[phrase.first_mention]
        first = first_mention.start - begin
        second = mentions[first_mention.next].start - begin if phrase.count > 1 else length
        partner_count = records[phrase.acronym_partner].count if phrase.acronym_partner != NONE else 0
        is_short_form = phrase.value_start != first_mention.start
        first_row, last_row = words[word_ids[start]].first_row, words[word_ids[last]].last_row
        own["once"] = phrase.count == 1
        own["rate"] = scaled_log(1000 * phrase.count // length)
        own["relative count"] = phrase.count / top_count
        own["twin count"] = 2 * scaled_log(partner_count)
        own["rarest word count"] = 1.5 * scaled_log(fewest)
        own["commonest word count"] = 1.5 * scaled_log(most)
        own["first word count"] = 1.5 * scaled_log(word_counts[start])
        own["last word count"] = 1.5 * scaled_log(word_counts[last])
        own["weight"] = weight / 4

        own["first token"] = scaled_log(first)
        own["first share"] = first / length
        own["last share"] = (mentions[phrase.last_mention].start - begin) / length
        own["second token"] = scaled_log(second)
        own["first word token"] = scaled_log(earliest - begin)

        own["one word"] = phrase.length == 1
        own["two words"] = content == 2
        own["three words"] = content == 3
        own["words"] = content / 3
        own["has of"] = inner_parts >> OF & 1
        own["has and"] = inner_parts >> AND & 1
        own["has connector"] = connectors
        own["has verb"] = inner_parts >> VERB & 1

        own["acronym"] = flags & ALL_CAPITALS != 0
        own["inner capitals"] = flags & INNER_CAPITALS != 0
        own["digit"] = flags & HAS_DIGIT != 0
        own["hyphen"] = flags & HYPHENATED != 0
        own["unlisted"] = flags & UNLISTED != 0
        own["letters"] = letters / content / 8
        own["long form"] = partner_count > 0 and not is_short_form
        own["short form"] = is_short_form
        is_latin = (
            max(key_bytes[words[word_ids[start]].key_start], key_bytes[words[word_ids[last]].key_start]) < _NON_LATIN
        )
        own["other script"] = is_latin and non_latin > _NON_LATIN_SHARE * length

        own["least zipf"] = least_zipf / 2 - 2
        own["mean zipf"] = zipf_sum / content / 2 - 2
        own["first zipf"] = lexical_attrs[first_row, ZIPF] / ZIPF_SCALE / 2 - 2
        own["last zipf"] = lexical_attrs[last_row, ZIPF] / ZIPF_SCALE / 2 - 2
        own["noun share"] = lexical_attrs[last_row, NOUN_SHARE] / 255
        own["verb share"] = lexical_attrs[first_row, VERB_SHARE] / 255
        own["name share"] = lexical_attrs[last_row, NAME_SHARE] / 255
        own["adjective share"] = lexical_attrs[first_row, ADJECTIVE_SHARE] / 255

        own["length"] = scaled_log(length // 16) - 0.3
        own["short"] = 30 / (30 + length)
        own["title length"] = scaled_log(title_end - begin)
        own["capitals"] = 3 * capitals / max(length, 1)
