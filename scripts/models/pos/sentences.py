"""Sentences with a part of speech for each word: those that were parsed, and short ones put together from their parts.

The parsed texts have few bare statements, instructions, headlines or lists, and the parser often misreads those that
they have. A sentence that is put together has the right parts of speech by construction.
"""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from spacy.tokens import Doc, Span, Token

from es_ake.text.pos import ADJECTIVE, ADVERB, GERUND, NAME, NOUN, OTHER, PARTICIPLE, VERB

UNLABELLED = -1
TAG_ROLES = {
    **dict.fromkeys(["NN", "NNS", "FW"], NOUN),
    **dict.fromkeys(["NNP", "NNPS"], NAME),
    **dict.fromkeys(["JJ", "JJR", "JJS", "AFX"], ADJECTIVE),
    **dict.fromkeys(["RB", "RBR", "RBS"], ADVERB),
    **dict.fromkeys(["VB", "VBP", "VBZ", "VBD", "VBN", "VBG"], VERB),
    **dict.fromkeys(["IN", "MD", "CD", "DT", "CC", "PRP", "PDT", "RP", "TO"], OTHER),
}
MODIFIERS = ("amod", "compound", "nmod")
IN_PHRASES = (NOUN, ADJECTIVE, GERUND, PARTICIPLE, ADVERB)
DETERMINERS = "the the the the this our my their your".split()
PRONOUNS = "I you we they it he she anyone someone anybody everyone".split()
AUXILIARIES = [
    *((word, "VB") for word in "do does did can should will can't won't doesn't don't".split()),
    *((word, "VBN") for word in "has have had".split()),
    *((word, "VBG") for word in "is are was".split()),
]
JOINTS = (", and", ", but", "and", "because", "when", "as", "while", "if")
PREPOSITIONS = "of of of in in for for on with to from at after without over".split()


class Word(NamedTuple):
    text: str
    pos: int = UNLABELLED
    space: str = " "


Sentence = list[Word]


def pos_of(token: Token) -> int:
    """An -ing or -ed form is a verb only where it heads a clause."""
    if token.tag_ == "VBG":
        has_parts = any(child.dep_ in ("dobj", "aux", "ccomp", "xcomp") for child in token.children)
        is_verb = token.dep_ not in MODIFIERS and (has_parts or token.dep_ in ("advcl", "acl", "xcomp"))
        return VERB if is_verb else GERUND
    if token.tag_ in ("VBN", "VBD") and token.dep_ in MODIFIERS:
        return PARTICIPLE
    return TAG_ROLES.get(token.tag_, UNLABELLED)


def words_of(span: Span) -> Sentence:
    words = [Word(token.text, pos_of(token), token.whitespace_) for token in span]
    return [*words[:-1], words[-1]._replace(space=" ")]


def parsed_sentences(docs: Iterable[Doc]) -> Iterator[Sentence]:
    """All but headings, in which the parser takes most words for names."""
    for doc in docs:
        for span in doc.sents:
            if sum(token.is_lower for token in span) > sum(token.text[0].isupper() for token in span):
                yield words_of(span)


class Composer:
    """Makes short sentences from the noun phrases and the verbs of parsed texts."""

    def __init__(self, docs: Iterable[Doc], terms: Iterable[str], generator: random.Random) -> None:
        self.random = generator
        self.phrases: dict[bool, list[Sentence]] = {False: [], True: []}
        """By whether they are plural."""
        self.adverbs: list[str] = []
        self.adjectives: list[str] = []
        pos: defaultdict[str, Counter[int]] = defaultdict(Counter)
        self.forms: defaultdict[str, list[str]] = defaultdict(list)
        """By tag, the inflected verbs that had an object."""
        verbs: dict[bool, Counter[str]] = {False: Counter(), True: Counter()}
        for token in (token for doc in docs for token in doc):
            pos[token.text][pos_of(token)] += 1
            if token.tag_.startswith("NN") and token.dep_ in ("nsubj", "dobj", "pobj"):
                start = min([token.i, *(child.left_edge.i for child in token.lefts if child.dep_ in MODIFIERS)])
                span = token.doc[start : token.i + 1]
                if len(span) <= 4 and re.fullmatch(r"\w[\w -]+", span.text) and not span[0].is_sent_start:
                    self.phrases[token.tag_.endswith("S")].append(words_of(span))
            elif token.is_alpha and token.is_lower and token.lemma_ not in ("be", "have") and pos_of(token) == VERB:
                verbs[any(child.dep_ in ("dobj", "nsubjpass") for child in token.children)][token.lemma_] += 1
                if any(child.dep_ == "dobj" for child in token.children):
                    self.forms[token.tag_].append(token.text)
            elif token.is_alpha and (token.tag_, token.dep_) in (("RB", "advmod"), ("JJ", "acomp")):
                (self.adverbs if token.tag_ == "RB" else self.adjectives).append(token.lower_)
        for term in terms:
            if re.fullmatch(r"[a-z-]+(?: [a-z-]{4,}){1,3}", term):
                *modifiers, head = term.split()
                words = [Word(text, max(IN_PHRASES, key=pos[text].__getitem__)) for text in modifiers]
                is_plural = re.search("(?<![sui])(?<!ic)s$", head) is not None
                self.phrases[is_plural].append([*words, Word(head, max((NOUN, GERUND), key=pos[head].__getitem__))])
        # Rare verbs count for more than they do in the texts, since they have to be learned too.
        self.verbs = {
            has_object: (list(counts), list(accumulate((count - 1) ** 0.6 for count in counts.values())))
            for has_object, counts in verbs.items()
        }

    def sentence(self) -> Sentence:
        makers = [self.statement, self.fragment, self.instruction, self.report, self.question]
        make = self.random.choices(makers, [5, 5, 1, 1, 0.5])[0]
        words = make()
        if self.chance(0.25 if make == self.fragment else 0.93):
            words[-1:] = words[-1]._replace(space=""), Word("?" if make == self.question else ".")
        return [words[0]._replace(text=words[0].text[0].upper() + words[0].text[1:]), *words[1:]]

    def statement(self) -> Sentence:
        is_plural = self.chance(0.5)
        subject = self.joined("and") if is_plural and self.chance(0.1) else self.phrase(is_plural, 0.25)
        words = subject + self.maybe(0.08, self.adjunct()) + self.predicate(is_plural)
        return words + self.maybe(0.06, [Word("to"), *self.predicate(True)]) + self.maybe(0.08, self.clause())

    def clause(self) -> Sentence:
        is_plural, joint = self.chance(0.5), self.random.choice(JOINTS)
        return [*map(Word, joint.split()), *self.phrase(is_plural, 0.25), *self.predicate(is_plural)]

    def instruction(self) -> Sentence:
        opening = self.maybe(0.15, [Word("how"), Word("to")])
        return opening + self.predicate(True, 0.95) + self.maybe(0.15, [Word("and"), *self.predicate(True)])

    def report(self) -> Sentence:
        """In another tense, and now and then without its subject, as in a ticket."""
        auxiliary, tag = self.random.choice([("", "VBD")] * 8 + AUXILIARIES)
        words = [*self.maybe(0.85, self.subject()), *map(Word, auxiliary.split()), *self.inflected(tag)]
        return words + self.maybe(0.25, [Word("and"), *self.inflected(tag)])

    def question(self) -> Sentence:
        auxiliary, tag = self.random.choice(AUXILIARIES)
        opening = self.maybe(0.4, [Word(self.random.choice(["how", "why", "when", "where"]))])
        adverb = self.maybe(0.15, [Word(self.random.choice(self.adverbs), ADVERB)])
        return [*opening, Word(auxiliary), *self.subject(), *adverb, *self.inflected(tag)]

    def subject(self) -> Sentence:
        return [Word(self.random.choice(PRONOUNS))] if self.chance(0.5) else self.phrase(None, 0.4)

    def inflected(self, tag: str) -> Sentence:
        verb = Word(self.random.choice(self.forms[tag]), VERB)
        return [verb, *self.phrase(None, 0.3), *self.maybe(0.3, self.adjunct())]

    def fragment(self) -> Sentence:
        first = self.joined(self.random.choice(["and", ","])) if self.chance(0.25) else self.phrase(None, 0.1)
        return first + self.maybe(0.45, self.adjunct()) + self.maybe(0.1, self.adjunct())

    def predicate(self, is_plural: bool, object_chance: float = 0.8) -> Sentence:
        has_object = self.chance(object_chance)
        verbs, weights = self.verbs[has_object]
        [verb] = self.random.choices(verbs, cum_weights=weights)
        if not is_plural:
            verb = re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"(s|x|z|ch|sh|o)$", r"\1e", verb)) + "s"
        adverb, adjective = Word(self.random.choice(self.adverbs), ADVERB), self.random.choice(self.adjectives)
        rest = self.phrase(None, 0.25) if has_object else self.maybe(0.1, [Word(adjective, ADJECTIVE)])
        return [
            Word(verb, VERB),
            *rest,
            *self.maybe(0.25 if has_object else 0.5, self.adjunct()),
            *self.maybe(0.08, [adverb]),
        ]

    def adjunct(self) -> Sentence:
        return [Word(self.random.choice(PREPOSITIONS)), *self.phrase(None, 0.3)]

    def joined(self, joint: str) -> Sentence:
        return [*self.phrase(None, 0), Word(joint), *self.phrase(None, 0)]

    def phrase(self, is_plural: bool | None, determiner_chance: float) -> Sentence:
        phrases = self.phrases[self.chance(0.4) if is_plural is None else is_plural]
        # Longer phrases are the ones to learn from, so the longer of two is taken.
        words = max(self.random.choices(phrases, k=self.random.choice([1, 2])), key=len)
        return self.maybe(determiner_chance, [Word(self.random.choice(DETERMINERS))]) + words

    def maybe(self, chance: float, words: Sentence) -> Sentence:
        return words if self.chance(chance) else []

    def chance(self, chance: float) -> bool:
        return self.random.random() < chance


def recased(sentence: Sentence, generator: random.Random) -> Sentence:
    """Now and then in small letters, or as a heading, which seldom opens with a verb."""
    heading = 0.1 if sentence[0].pos == VERB else 1 if sentence[-1].text == "." else 2.5
    case = generator.choices([str, str.lower, titled, str.upper], [16, 2, 3 * heading, 0.3 * heading])[0]
    if case is not str and sentence[-1].text == "." and generator.random() < 0.7:
        sentence = sentence[:-1]
    small_words = [*PREPOSITIONS, "the", "a", "an", "and"] if generator.random() < 0.6 and case is titled else []
    return [word if word.text in small_words else word._replace(text=case(word.text)) for word in sentence]


def titled(text: str) -> str:
    return text[0].upper() + text[1:] if text.islower() else text
