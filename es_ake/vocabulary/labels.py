"""From a label as a catalogue spells it to the phrases that a text would use."""

import re
import unicodedata

MAX_LABEL_CHARS = 2_000

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff]")
_ENUMERATION = re.compile(r"(^| )(and|or|&|und|et|y|e) ")


def label_fault(label: str) -> str | None:
    """Why a label cannot be a term, if it cannot."""
    if len(label) > MAX_LABEL_CHARS:
        return f"a term is over the limit of {MAX_LABEL_CHARS:,} characters"
    if not label.isprintable() and _CONTROL.search(label):
        return f"the term {label[:60]!r} holds a control character"
    return None


def tidy(text: str) -> str:
    """With single spaces and composed accents, whichever program saved it."""
    return unicodedata.normalize("NFC", " ".join(text.split()))


def without_tag(label: str) -> str:
    """Strip a disambiguation tag: "Mercury (planet)" gives "Mercury", but "Poly(A)" stays."""
    if label.endswith(")") and (start := label.rfind(" (")) > 0 and label.find(")", start) == len(label) - 1:
        return label[:start]
    return label


def phrasings(label: str) -> list[str]:
    """The label first, then with any tag stripped, then with an inversion ("Leukemia, Acute") turned round."""
    plain = without_tag(label)
    pieces = plain.split(", ")
    forms = [label, plain]
    if len(pieces) > 1 and not _ENUMERATION.search(pieces[-1]):
        forms.append(" ".join(reversed(pieces)))
    return list(dict.fromkeys(forms))
