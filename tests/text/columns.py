from es_ake.text.batch import Batch
from es_ake.text.english import english_language
from es_ake.text.words import WordTable


def read(*texts, table=None):
    return Batch(texts, english_language(), table or WordTable(english_language()))


def spellings(batch):
    return [batch.table.spellings[word] for word in batch.tokens.word_ids]


def sentences(batch):
    found = []
    for word, opens in zip(spellings(batch), batch.tokens.breaks, strict=True):
        if opens:
            found.append([])
        found[-1].append(word)
    return found
