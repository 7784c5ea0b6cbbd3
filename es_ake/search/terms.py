"""A typed text as the words and quoted phrases that a document must have."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from es_ake.search.forms import ELIDED, forms_of, is_function_word, likeliest_language
from es_ake.text.scripts import UNSPACED

# `\w` lacks combining accents, and the vowel signs of Hebrew, Arabic and the Indian scripts.
LETTER = r"[\w\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff\u200c\u200d]"
_QUOTED = re.compile('["“„«「]([^"“”„«»「」]*)["”“»」]')
_SYMBOLIC = r"(?<!\S)\.[^\W\d]\w+|[^\W\d]\w*(?:\+\+\d*|[+#](?!\w))"
# The standard analyser parts words at a hyphen or a slash. Another may not, and is given them whole.
_WORD = re.compile(rf"{_SYMBOLIC}|{LETTER}+(?:['.,:]{LETTER}+)*")
_WHOLE_WORD = re.compile(rf"{_SYMBOLIC}|{LETTER}+(?:[^\s\w]{LETTER}+)*")
_CLITICS = re.compile(rf"^(?:{'|'.join(ELIDED)})'(?=\w\w)|'s$", re.IGNORECASE)
_ELIDING_LANGUAGES = ("fr", "it", "ca")


class Term(Struct, frozen=True):
    """A word or a phrase, of which a document must have one form."""

    forms: tuple[str, ...]
    is_phrase: bool = False
    """Whether its tokens must stand together."""

    @property
    def is_symbolic(self) -> bool:
        """Whether it has a sign that analysers drop, as "C++" and ".NET" do."""
        return re.search(_SYMBOLIC, self.forms[0]) is not None


class Terms(Struct, frozen=True):
    """The terms of a text, and the language in which it was read."""

    terms: Sequence[Term] = ()
    language: str = "en"


def read_terms(text: str, languages: Sequence[str], has_analyser: bool = False) -> Terms:
    """The terms of a text. Words such as "what" and "of" are left out, unless they are quoted or there is no other."""
    pieces = _QUOTED.split(text.replace("’", "'"))
    phrases = [" ".join(piece.split()) for piece in pieces[1::2] if _WORD.search(piece)]
    words = list(_words(" ".join(pieces[::2]), has_analyser))
    bare = [_CLITICS.sub("", word) for word in words]
    language = likeliest_language([*bare, *" ".join(phrases).split()], languages)
    terms = [Term(_phrase_forms(phrase, language), True) for phrase in phrases]
    pairs = list(zip(words, bare, strict=True))
    needed = [pair for place, pair in enumerate(pairs) if not _only_joins(pair[1], place, len(pairs), language)]
    for word, stem in needed if needed or terms else pairs:
        forms = tuple(dict.fromkeys((*forms_of(stem, language), word)))
        # The standard analyser makes a token of each Chinese character, and would find them anywhere in a document.
        terms.append(Term(forms, not has_analyser and _is_unspaced(word)))
    # An analyser may make tokens of what we do not take for a word, such as an emoji.
    return Terms(list(dict.fromkeys(terms)) or ([Term((text,))] if text else []), language)


def keyword_forms(wording: str, languages: Sequence[str]) -> list[str]:
    """A keyword with its last word in either number."""
    before, last = re.split(r"(?<!\w)(?=\w*$)", wording, maxsplit=1) if wording[-1:].isalpha() else (wording, "")
    return [before + form for form in forms_of(last, likeliest_language(wording.split(), languages))]


def _words(text: str, has_analyser: bool) -> Iterator[str]:
    if has_analyser:
        yield from _WHOLE_WORD.findall(text)
        return
    for place, run in enumerate([text] if text.isascii() else re.split(f"([{UNSPACED}]+)", text)):
        if place % 2 == 0:
            yield from _WORD.findall(run)
        elif len(run) > 2 and re.fullmatch("[\u4e00-\u9fff]+", run):
            import rjieba

            yield from rjieba.cut(run)
        else:
            yield run


def _is_unspaced(word: str) -> bool:
    return not word.isascii() and re.match(f"[{UNSPACED}]", word) is not None


def _only_joins(word: str, place: int, count: int, language: str) -> bool:
    """Capitals make a name of "WHO" and "IT", and so does its place of the letter in "vitamin a"."""
    is_name = (word.isupper() and (len(word) > 1 or place > 0) and word != "I") or (
        len(word) == 1 and word.isascii() and place == count - 1
    )
    return not is_name and is_function_word(word.lower(), language)


def _phrase_forms(phrase: str, language: str) -> tuple[str, ...]:
    forms = [phrase]
    if language in _ELIDING_LANGUAGES and re.match("[aeiouhàâéèêîô]", phrase, re.IGNORECASE):
        forms += f"l'{phrase}", f"d'{phrase}"
    return tuple(dict.fromkeys([*forms, *(form.replace("'", "’") for form in forms)]))
