"""The hand-set factors of generation 1, which stay for the profiles that were tuned on it."""

import numpy as np

from es_ake.candidates.phrases import Phrases
from es_ake.methods.default.enclosed import enclosures
from es_ake.methods.default.features.schema import COLUMN
from es_ake.methods.default.model import Factors
from es_ake.numeric.jit import Array, kernel
from es_ake.text.batch import Tokens

_WHOLE = COLUMN["whole"]
_ONE_WORD = COLUMN["one word"]
_ENCLOSED = COLUMN["enclosed"]
_ACRONYM = COLUMN["acronym"]
_DIGIT = COLUMN["digit"]


@kernel
def favour_whole_phrases(
    tokens: Tokens, phrases: Phrases, members: Array, features: Array, is_term: Array, chances: Array, by: Factors
) -> Array:
    """float64 (members): a shortlist's scores, given its FEATURES and the network's float64 `chances`.

    A plain word that is no thesaurus term is lowered, because collections differ most in whether they want those, and
    more so if it only ever modifies another. So is a phrase that is repeated only inside a longer one. If that one is
    a name or a pair such as "salt & pepper", it takes the score of its part.
    """
    scores, factors = chances.copy(), np.ones(len(members))
    for row in range(len(members)):
        if features[row, _ONE_WORD] and not is_term[row]:
            is_code = features[row, _ACRONYM] or features[row, _DIGIT]
            factors[row] = (1 if is_code else by.plain_word) * (1 if features[row, _WHOLE] else by.modifier)
    for part, whole, has_all, is_name in enclosures(tokens, phrases, members, features):
        if not (has_all and features[part, _ENCLOSED]):
            continue
        factors[part] = min(factors[part], by.enclosed)
        if is_name:
            scores[whole], factors[part] = max(scores[whole], chances[part]), 0
    return scores * factors
