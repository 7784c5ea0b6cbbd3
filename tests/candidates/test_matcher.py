from pathlib import Path

import pytest

from es_ake import Extractor
from es_ake.candidates.matcher import PhraseMatcher
from es_ake.candidates.table import Source
from es_ake.text.batch import read_batch
from es_ake.text.keys import term_keys


@pytest.mark.parametrize(
    ("phrase", "text", "wordings"),
    [
        ("work from home", "Many work from home, and some work late.", ["work from home"]),
        ("dataset", "Two data sets were lost.", ["data sets"]),
        ("Bora Bora", "Flights to Bora Bora", ["Bora Bora"]),
        ("carbon tax", "They priced carbon. Tax rose.", []),
    ],
)
def test_a_listed_phrase_is_found_whatever_its_grammar(phrase, text, wordings):
    found = PhraseMatcher([phrase], list(term_keys([phrase])), Source.CURATION).find(read_batch([text], "en"))
    assert found.wordings(found.members)[0] == wordings
    assert found.sources.tolist() == [Source.CURATION] * len(wordings)


def test_the_rows_of_a_tuned_ranking_know_their_source():
    extractor = Extractor(profile=Path(__file__).parents[1] / "profile/format_1.profile")
    [analysed] = extractor.analyser.analyse(["Wheat growers lost their harvest, and the soil recovered slowly."])
    table = extractor.method.rank(analysed.batch, analysed.match, False).shortlist
    sources = dict(zip(table.keys, table.sources.tolist(), strict=True))
    assert (sources["harvest"], sources["slowly"]) == (Source.METHOD, Source.TAG)
