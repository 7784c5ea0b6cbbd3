"""The keywords that a few typed letters may lead to."""

from es_ake.search.counts import ValueCounts, commonest, total_of
from es_ake.search.forms import completions
from es_ake.search.patterns import prefix_pattern
from es_ake.search.query import any_of
from es_ake.search.view import Selection, View


def suggestions(view: View, prefix: str, selection: Selection, size: int) -> ValueCounts:
    """The commonest keywords of a selection in which a word starts with `prefix`, in any spelling or other name."""
    field, speller, tried = view.layout.field("keywords"), view.speller, set()
    completed = [value for language in speller.languages for value in completions(prefix, language)]
    for spelling in speller.values(prefix):
        if (pattern := prefix_pattern(spelling, completed)) in tried:
            continue
        tried.add(pattern)
        counts = commonest(view.among(selection, {"regexp": {field: pattern}}), field, size, include=pattern)
        if counts.by_value:
            break
    if not (aliased := [value for value in speller.aliased_values(prefix) if value not in counts.by_value]):
        return counts
    more = commonest(view.among(selection, {"terms": {field: aliased}}), field, size, include=aliased)
    if not more.by_value:
        return counts
    best = sorted((counts.by_value | more.by_value).items(), key=lambda each: -each[1])[:size]
    search = view.among(selection, any_of({"regexp": {field: pattern}}, {"terms": {field: aliased}}))
    return ValueCounts(dict(best), total_of(search({"size": 0, "track_total_hits": True})), counts.exact and more.exact)
