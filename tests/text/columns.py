import numpy as np

from es_ake.text.batch import Batch
from es_ake.text.languages import language_for
from es_ake.text.words import NOISE_WORD


def read(*texts, table=None):
    return Batch(texts, language_for("en"), table)


def spellings(batch):
    """The tokens as the tagger sees them."""
    spans = (
        batch.chars[start:end].tobytes().decode("utf-32-le")
        for start, end in zip(batch.starts, batch.ends, strict=True)
    )
    noise = batch.language.tokenise(
        batch.chars, batch.text_starts, np.add(batch.text_starts, [*map(len, batch.texts)])
    )[3]
    return [NOISE_WORD if is_noise else span for span, is_noise in zip(spans, noise, strict=True)]


def sentences(batch):
    found = []
    for word, opens in zip(spellings(batch), batch.tokens.breaks, strict=True):
        if opens:
            found.append([])
        found[-1].append(word)
    return found
