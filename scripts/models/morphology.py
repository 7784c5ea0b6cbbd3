"""The kind and base form of Romance and German words, inferred from simplemma's lemmas and wordfreq's frequencies."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping

from simplemma.strategies.dictionaries import DefaultDictionaryFactory

from es_ake.text.languages import word_classes as wc

INFINITIVE_ENDINGS = {
    "ca": ("ar", "er", "re", "ir"), "es": ("ar", "er", "ir", "ír"), "fr": ("er", "ir", "re", "ïr"),
    "it": ("are", "ere", "ire", "rre"), "pl": ("ć",), "pt": ("ar", "er", "ir", "or", "ôr"),
    "ru": ("ть", "ться", "чь", "ти", "тись"), "uk": ("ти", "тися", "тись"),
}  # fmt: skip
PLURAL_ENDINGS = {
    "es": [("s", ""), ("es", ""), ("ces", "z")],
    "fr": [("s", ""), ("x", ""), ("aux", "al"), ("aux", "ail")],
    "pt": [("ões", "ão"), ("ães", "ão"), ("ns", "m"), ("s", ""), ("es", ""), ("is", "l"), ("eis", "il"), ("is", "il")],
}
PARTICIPLES = {
    "es": r".+([aií]d|iert|uest|crit|uelt|ech)[oa]",
    "fr": r".+(é|[^a]i|u|[^a]it|is|ert|int)e?",
    "pt": r".+([aií]d|ert|ost|rit|eit)[oa]",
}
ADJECTIVES = {
    "es": r".{2,}(ic[oa]|al|ar|ble|iv[oa]|[ae]nte|os[oa]|il|ori[oa]|ari[oa]|an[oa]|ense)",
    "fr": r".{2,}(ique|al|ale|el|elle|aire|if|ive|ble|eux|euse|ien|ienne|oire|ante?|ente|lingue)",
    "pt": r".{2,}(ic[oa]|al|ar|vel|iv[oa]|[ae]nte|os[oa]|il|óri[oa]|ári[oa]|an[oa]|ense)",
}
THIRD_PLURAL = {"es": "n", "fr": "nt", "pt": "m"}
FORMS_OF_A_VERB = 9


def without_accents(word: str) -> str:
    return "".join(char for char in unicodedata.normalize("NFD", word) if not unicodedata.combining(char))


class Morphology:
    """Knows verbs from other words, where a language's infinitives tell."""

    def __init__(self, code: str, zipfs: Mapping[str, float]) -> None:
        self.code, self.zipfs = code, zipfs
        self.lemmas = dict(DefaultDictionaryFactory().get_dictionary(code).items())
        self.form_counts = Counter(self.lemmas.values())

    def zipf(self, word: str) -> float:
        return self.zipfs.get(word, 0)

    def is_verb_form(self, word: str) -> bool:
        lemma = self.lemmas.get(word, "")
        # Slavic abstract nouns have as many forms as some verbs.
        is_infinitive = lemma.endswith(INFINITIVE_ENDINGS[self.code]) and not lemma.endswith(("ость", "ość"))
        return is_infinitive and self.form_counts[lemma] >= FORMS_OF_A_VERB

    def base(self, word: str) -> str:
        return word

    def kind(self, word: str) -> int:
        lemma = self.lemmas.get(word, "")
        if self.is_verb_form(word) or word.endswith(("тся", "ться")):
            return wc.VERB
        is_adjective = self.code == "ru" and lemma.endswith(("ый", "кий", "ной")) and lemma != "данный"
        return wc.ADJECTIVE if is_adjective else wc.UNKNOWN


class Romance(Morphology):
    """A base is the singular, in the word's own gender."""

    def __init__(self, code: str, zipfs: Mapping[str, float]) -> None:
        super().__init__(code, zipfs)
        known = sorted((word for word in zipfs if word in self.lemmas), key=self.zipf)
        self.accented = {without_accents(word): word for word in known}

    def base(self, word: str) -> str:
        # Capitals and hurried writers drop accents.
        if word not in self.lemmas and self.zipf(accented := self.accented.get(word, word)) > self.zipf(word) + 0.7:
            word = accented
        lemma = self.lemmas.get(word)
        for singular in self._singulars(word):
            is_name = word.capitalize() in self.lemmas and self.zipf(word) > self.zipf(singular) + 0.5
            if lemma is None or lemma == word:
                if not is_name and lemma is None and self.zipf(singular) > max(self.zipf(word) - 0.5, 0):
                    return singular
            elif singular in self.lemmas and (lemma in (singular, self.lemmas[singular]) or self.is_verb_form(word)):
                return singular
        return word

    def _singulars(self, word: str) -> Iterator[str]:
        for plural, ending in PLURAL_ENDINGS[self.code]:
            if word.endswith(plural) and len(singular := word.removesuffix(plural) + ending) > 2:
                yield singular
                # An accent may come or go with the plural: canción, imágenes, papéis.
                if self.code != "fr" and plural != "s":
                    yield self.accented.get(without_accents(singular), singular)

    def kind(self, word: str) -> int:
        singular = self.base(word)
        if without_accents(singular) != without_accents(word):
            kind = self.kind(singular)
            return wc.NOUN if kind in (wc.MOSTLY_NOUN, wc.MOSTLY_VERB) else kind
        word = singular
        has_plural = self.zipf(word + "s") > self.zipf(word) - 1.2 or self.zipf(word + "es") > self.zipf(word) - 1.2
        if word.endswith("mente" if self.code != "fr" else "ment") and len(word) > 6 and not self._has_plural(word):
            return wc.ADVERB
        if word not in self.lemmas:
            if word.capitalize() in self.lemmas:
                return wc.NAME
            return wc.ADJECTIVE if re.fullmatch(ADJECTIVES[self.code], word) and has_plural else wc.UNKNOWN
        share = self._verb_share(word)
        if not self.is_verb_form(word):
            if share > 0.6:
                return wc.MOSTLY_VERB
            return wc.ADJECTIVE if self._is_adjective(word) else wc.MOSTLY_NOUN if share > 0.03 else wc.NOUN
        if not share and re.fullmatch(PARTICIPLES[self.code], word) and self._has_feminine(word):
            return wc.PARTICIPLE
        if word.endswith(("ant", "ante", "ar")) and has_plural and not share:
            return wc.ADJECTIVE
        if has_plural and not word.endswith(("t", "d", "ía", "ia", "ba", "va", "ra", "rá", "on")):
            return wc.MOSTLY_VERB if share > 0.35 or self.lemmas[word] == word else wc.MOSTLY_NOUN
        return wc.MOSTLY_VERB if 0 < share < 0.5 else wc.VERB

    def _has_plural(self, word: str) -> bool:
        return self.zipf(word + "s") > max(self.zipf(word) - 2.2, 0)

    def _verb_share(self, word: str) -> float:
        """A verb's third person singular is about three times as common as its plural, which is no noun."""
        witness = word + THIRD_PLURAL[self.code]
        if not word.endswith(("a", "e")) or not self.is_verb_form(witness):
            return 0
        return min(1, 3 * 10 ** (self.zipf(witness) - self.zipf(word)))

    def _has_feminine(self, word: str) -> bool:
        if self.code == "fr":
            return word.endswith("e") or word + "e" in self.lemmas
        return word[:-1] + "as" in self.lemmas and word[:-1] + "os" in self.lemmas

    def _is_adjective(self, word: str) -> bool:
        if self.code == "fr":
            is_gendered = self.lemmas[word] != word or self.form_counts[word] >= 4
            return is_gendered or bool(re.fullmatch(r".{2,}(ique|aire|ble|eux|lingue)", word))
        if word.endswith(("o", "a")):
            masculine, feminine = word[:-1] + "o", word[:-1] + "a"
            is_inflected = masculine in (self.lemmas.get(feminine), self.lemmas.get(feminine + "s"))
            return is_inflected and abs(self.zipf(masculine) - self.zipf(feminine)) < 0.8
        return bool(re.fullmatch(ADJECTIVES[self.code], word))


class German(Morphology):
    """A noun's base is its nominative singular, and an adjective's is the form that follows "der", "die" or "das"."""

    def _adjective(self, word: str) -> str | None:
        parts = re.fullmatch(r"(.{3,}e)[mnrs]?", word)
        if parts is None or word not in self.lemmas:
            return None
        base = parts[1]
        # Only adjectives have a form in -em.
        is_declined = base + "m" in self.lemmas and self.zipf(base + "m") > self.zipf(base) - 2.3
        is_inflected = base + "m" in self.lemmas or self.lemmas[word] == base[:-1]
        if is_inflected and re.search("(isch|lich|..ig|bar|iv|ell|al|end|zeln|haft|los|sam)e$", base):
            return base
        is_rare = self.zipf(base) < 3.4 and is_inflected
        return base if (is_declined or is_rare) and not self._is_mostly_noun(word, base) else None

    def _is_mostly_noun(self, word: str, base: str) -> bool:
        return word.capitalize() in self.lemmas and self.zipf(word) > max(self.zipf(base + "m") + 1.7, 3.4)

    def base(self, word: str) -> str:
        return self._adjective(word) or self.lemmas.get(word.capitalize(), word).lower()

    def kind(self, word: str) -> int:
        if self._adjective(word):
            return wc.ADJECTIVE
        lemma, is_noun = self.lemmas.get(word, ""), word.capitalize() in self.lemmas
        if not lemma.islower():
            noun = self.lemmas.get(word.capitalize(), "")
            # Names have no plural, and nor have many nouns with these endings.
            if 0 < self.form_counts[noun] <= 2 and not re.search("(e|eit|ung|tät|aft|ik|mus|ion|nz|um|in)$", noun):
                return wc.NAME
            return wc.NOUN if is_noun or lemma else wc.UNKNOWN
        if not lemma.endswith("n"):
            return wc.MOSTLY_VERB if is_noun else wc.ADVERB
        # A verb's third person shows how common the verb is.
        verb_zipf = self.zipf(re.sub("e?n$", "t", lemma)) if word != lemma or self.base(word) != word else 9
        return wc.VERB if not is_noun else wc.MOSTLY_NOUN if verb_zipf < self.zipf(word) - 0.3 else wc.MOSTLY_VERB
