"""Scoring many choices of steps while running each method, and each vocabulary look-up, only once."""

from collections.abc import Hashable, Mapping, Sequence
from itertools import accumulate

import numpy as np

from es_ake.evaluation import Scores, score, stemmed
from es_ake.extractor import Extractor
from es_ake.methods.base import Overlaps
from es_ake.methods.unsupervised.common.steps import Recipe
from es_ake.pipeline.selection import select
from es_ake.settings import Steps

SLOTS = 10
NO_STEPS = Steps(pos=False, thesaurus=False, wikipedia=False)
CONTEXT_OF = {
    **dict.fromkeys(["fao30", "fao780"], "agriculture"),
    **dict.fromkeys(["pubmed", "schutz2008"], "health"),
    **dict.fromkeys(
        ["inspec", "kdd", "krapivin2009", "nguyen2007", "semeval2010", "wiki20", "www"], "computer_science"
    ),
}
"""The sets that Altuncu et al. give a thesaurus."""


def sample(documents: Sequence[dict], characters: int) -> list[dict]:
    """The first documents of a set, up to about this much text."""
    before = accumulate((len(document["input"]) for document in documents), initial=0)
    return [document for document, size in zip(documents, before, strict=False) if size < characters]


def scores_of(extractor: Extractor, documents: Sequence[dict]) -> Scores:
    """How an extractor does on a set."""
    results = extractor.extract_many(document["input"] for document in documents)
    found = ([keyword.text for keyword in result.keywords] for result in results)
    return score((document["keywords"] for document in documents), found)


def f1_by_steps(
    extractor: Extractor, documents: Sequence[dict], choices: Mapping[Hashable, Steps], manual: Extractor | None = None
) -> dict[tuple[str, Hashable], float]:
    """F1@10 by ("auto", choice), and by ("manual", choice) with the context that `manual` is set to."""
    method = extractor.method
    recipes = {name: Recipe(steps, method.default_steps) for name, steps in choices.items()}
    by_pattern = {recipe.pattern: recipe for recipe in recipes.values()}
    matchers = {"auto": extractor} | ({"manual": manual} if manual else {})
    labels = [set(map(stemmed, document["keywords"])) for document in documents]
    hits = {(context, name): 0 for context in matchers for name in recipes}
    for reading in extractor.analyser.reader.read(document["input"] for document in documents):
        places, _, batch = reading
        look_ups = {context: matcher.analyser.complete(reading).match for context, matcher in matchers.items()}
        shortlist, scores = method.candidates(batch)
        wordings = shortlist.wordings(np.arange(len(scores)))[0]
        found = list(zip(shortlist.texts.tolist(), map(stemmed, wordings), strict=True))
        is_right = np.array([stem in labels[places[text]] for text, stem in found], np.bool_)
        fits = {pattern: recipe.fits(shortlist) for pattern, recipe in by_pattern.items()}
        for context, look_up in look_ups.items():
            matches = look_up(shortlist)
            for name, recipe in recipes.items():
                thesaurus, wikipedia = recipe.factors(matches)
                stepped = scores * fits[recipe.pattern] * thesaurus * wikipedia
                rows = select(shortlist, stepped, Overlaps(), SLOTS, 0)[0]
                hits[context, name] += len({found[row] for row in rows[is_right[rows]]})
    total = sum(SLOTS + len(wanted) for wanted in labels)
    return {name: 200 * count / total for name, count in hits.items()}
