"""Splitting text into tokens and sentences.

Technical terms stay whole: COVID-19, C++, .NET, R&D, TCP/IP, node.js, U.S. An address, a path or a blob is one
token of noise.
"""

import numpy as np

from es_ake.numeric.jit import Array, inlined, kernel
from es_ake.text.characters import DIGIT, LOWER, NEWLINE, SPACE, SYMBOL, UPPER

NO_BREAK, SENTENCE, LINE, PARAGRAPH = range(4)
"""What comes before a token. No phrase crosses a break.

A text always opens with PARAGRAPH, which is all that keeps some kernels from reading on into its neighbour.
"""

LONGEST_WORD = 48
PADDING = "\n" * 4
"""Stands before and after each text, so that the tokeniser can look around without leaving the array."""

_SHORTEST_WRAPPED_LINE = 28
_DOT, _COMMA, _HYPHEN, _APOSTROPHE, _SLASH, _AMPERSAND, _UNDERSCORE, _PLUS, _HASH, _AT, _COLON = map(ord, ".,-'/&_+#@:")
_EQUALS, _BACKSLASH, _OPEN_SQUARE, _CLOSE_SQUARE = map(ord, "=\\[]")
_D, _E, _L, _M, _N, _R, _S, _T, _V, _W = map(ord, "delmnrstvw")
_SENTENCE_ENDS = tuple(map(ord, ".!?。！？"))
_TO_LOWER = 0x20


@kernel
def tokenise(chars: Array, classes: Array, text_starts: Array, text_ends: Array) -> tuple[Array, ...]:
    """Tokenise the texts that lie between int64 starts and ends in the uint32 code points `chars`.

    Returns each token's start and end (int32), break (uint8) and whether it is noise, and the texts' bounds (int64).
    """
    starts, ends = np.empty(len(chars), np.int32), np.empty(len(chars), np.int32)
    breaks, noise = np.empty(len(chars), np.uint8), np.empty(len(chars), np.bool_)
    bounds = np.zeros(len(text_starts) + 1, np.int64)
    kinds = np.empty(len(chars), np.uint8)
    for position in range(len(chars)):
        kinds[position] = classes[chars[position]]

    count = 0
    for text in range(len(text_starts)):
        position, stop = text_starts[text], text_ends[text]
        pending, newlines, line_start, line_length = PARAGRAPH, 0, position, 0
        noise_start = noise_end = chunk_end = wrapped_length = 0
        while position < stop:
            if kinds[position] <= NEWLINE:
                if kinds[position] == NEWLINE:
                    newlines, line_length, line_start = newlines + 1, position - line_start, position
                position += 1
                continue
            if newlines:
                # Once a paragraph has wrapped, a line that is as full wraps too, even before a capital.
                is_full = 0 < 0.85 * wrapped_length <= line_length and kinds[position] == UPPER
                wraps = (
                    newlines == 1 and line_length >= _SHORTEST_WRAPPED_LINE and (kinds[position] == LOWER or is_full)
                )
                wrapped_length = line_length if wraps else 0
                pending = pending if wraps else max(pending, LINE if newlines == 1 else PARAGRAPH)
            if position >= chunk_end:
                chunk_end, noise_start, noise_end = _scan_chunk(chars, kinds, position)

            is_noise = noise_start <= position < noise_end
            end = noise_end if is_noise else _token_end(chars, kinds, position)
            starts[count], ends[count], breaks[count] = position, end, pending
            noise[count] = is_noise or end - position > LONGEST_WORD
            count += 1
            pending = SENTENCE if _ends_sentence(chars, kinds, position, end) else NO_BREAK
            position, newlines = end, 0
        bounds[text + 1] = count
    return starts[:count].copy(), ends[:count].copy(), breaks[:count].copy(), noise[:count].copy(), bounds


@inlined
def _scan_chunk(chars: Array, kinds: Array, start: int) -> tuple[int, int, int]:
    """Where a run without spaces ends, and the span of the address, path or code in it, if it is one."""
    end, slashes, case_changes, is_noise = start, 0, 0, False
    while kinds[end] > NEWLINE and (chars[end] < 0x2E80 or end == start):
        if kinds[end] == SYMBOL and kinds[end + 1] > NEWLINE:
            char = chars[end]
            if char == _SLASH:
                slashes += 1
                is_noise |= chars[end - 1] == _COLON or (slashes > 1 and chars[start] == _SLASH)
            elif char == _DOT:
                is_noise |= chars[end - 1] == _W and chars[end - 2] == _W and chars[end - 3] == _W
            else:
                is_noise |= char in (_AT, _BACKSLASH) or (char == _EQUALS and end > start)
        elif kinds[end] != LOWER:
            case_changes += kinds[end - 1] == LOWER
        end += 1
    if not is_noise and not (end - start > 20 and case_changes > 5):
        return end, 0, 0
    first, last = start, end
    while first < last - 1 and kinds[first] == SYMBOL and chars[first] != _SLASH:
        first += 1
    while last > first + 1 and kinds[last - 1] == SYMBOL:
        last -= 1
    return end, first, last


@inlined
def _token_end(chars: Array, kinds: Array, start: int) -> int:
    clitic = _clitic_length(chars, kinds, start)
    if clitic:
        return start + clitic
    if kinds[start] == SYMBOL and not _is_dot_net(chars, kinds, start):
        end = start + 1
        while chars[end] == chars[start]:
            end += 1
        return end

    end, piece_start, initials = start + 1, start, 0
    while True:
        while kinds[end] >= DIGIT:
            end += 1
        if chars[end] == _APOSTROPHE and end - 1 > start and _clitic_length(chars, kinds, end - 1):
            return end - 1
        if kinds[end] != SYMBOL or kinds[end + 1] < DIGIT or not _joins(chars, kinds, piece_start, end):
            break
        initials = initials + 1 if chars[end] == _DOT and end - piece_start == 1 and kinds[end - 1] != DIGIT else 0
        end += 1
        piece_start = end
    return end + _tail_length(chars, kinds, piece_start, end, initials > 0)


@inlined
def _joins(chars: Array, kinds: Array, piece_start: int, at: int) -> bool:
    """Whether the symbol between two pieces makes them one word."""
    char, before, after = chars[at], kinds[at - 1], kinds[at + 1]
    if char in (_HYPHEN, _UNDERSCORE):
        return True
    if char == _APOSTROPHE:
        return not _clitic_length(chars, kinds, at)
    if char == _DOT:
        # A capitalised word after a full stop opens a sentence, even where the space was left out.
        is_degree = at - piece_start == 2 and kinds[piece_start] == UPPER and chars[at + 2] == _DOT  # Ph.D.
        opens_sentence = after == UPPER and (kinds[at + 2] == LOWER or before == LOWER) and not is_degree
        return bool(before == after if before == DIGIT or after == DIGIT else not opens_sentence)
    if char == _COMMA:
        return bool(before == DIGIT and after == DIGIT)
    if char == _OPEN_SQUARE:
        # A locant within a chemical name: benz[a]anthracene, calix[4]arene.
        close = at + (2 if chars[at + 2] == _CLOSE_SQUARE else 3)
        return bool(before == LOWER and chars[close] == _CLOSE_SQUARE and kinds[close + 1] == LOWER)
    if char == _CLOSE_SQUARE:
        return bool(chars[piece_start - 1] == _OPEN_SQUARE and kinds[piece_start - 2] == LOWER and after == LOWER)
    if char == _AMPERSAND:
        return bool(at - piece_start <= 3 and (before == after == UPPER or kinds[at + 2] < DIGIT))
    if char == _SLASH:
        return bool(before != LOWER and after != LOWER and kinds[at + 2] != LOWER)
    return False


@inlined
def _tail_length(chars: Array, kinds: Array, piece_start: int, end: int, follows_initial: bool) -> int:
    """How many of the symbols after a word belong to it, as in C++, C#, CD4+, U.S. and E. coli."""
    char, is_letter = chars[end], end - piece_start == 1 and kinds[piece_start] != DIGIT
    if char == _DOT and is_letter:
        is_genus = kinds[piece_start] == UPPER and kinds[end + 1] == SPACE and kinds[end + 2] == LOWER
        return int(follows_initial or is_genus)
    if char == _PLUS and chars[end + 1] == _PLUS:
        return 2 if kinds[end + 2] < LOWER else 0
    if (char == _HASH and is_letter) or (char == _PLUS and kinds[piece_start] == UPPER and kinds[end - 1] != LOWER):
        return int(kinds[end + 1] < DIGIT)
    return 0


@inlined
def _is_dot_net(chars: Array, kinds: Array, at: int) -> bool:
    if chars[at] != _DOT or kinds[at - 1] >= DIGIT:
        return False
    spelt = chars[at + 1] | _TO_LOWER == _N and chars[at + 2] | _TO_LOWER == _E and chars[at + 3] | _TO_LOWER == _T
    return bool(spelt and kinds[at + 4] < DIGIT)


@inlined
def _clitic_length(chars: Array, kinds: Array, at: int) -> int:
    """The length of the n't, 's, 'd, 'm, 're, 've or 'll that starts here, or 0."""
    if kinds[at - 1] <= NEWLINE:
        return 0
    first, second = chars[at + 1] | _TO_LOWER, chars[at + 2] | _TO_LOWER
    if chars[at] != _APOSTROPHE:
        is_not = chars[at] | _TO_LOWER == _N and chars[at + 1] == _APOSTROPHE and second == _T
        return 3 if is_not and kinds[at + 3] < DIGIT else 0
    if kinds[at + 2] < DIGIT:
        return 2 if first in (_S, _D, _M) else 0
    is_verb = (second == _E and first in (_R, _V)) or (first == _L and second == _L)
    return 3 if is_verb and kinds[at + 3] < DIGIT else 0


@inlined
def _ends_sentence(chars: Array, kinds: Array, start: int, end: int) -> bool:
    if kinds[end - 1] != SYMBOL or chars[end - 1] not in _SENTENCE_ENDS:
        return False
    # "U.S." may end one too.
    return bool(kinds[start] == SYMBOL or kinds[end + 1] != LOWER)
