import pytest
import yake

from es_ake import Extractor, RefusedError

TEXT = "Solar panels turn sunlight into electricity. An inverter feeds the grid, and a battery stores the rest."
PLUGIN = """
def listed(text, scores=(1, 2, 3, 4)):
    return zip(["Solar Panel", "inverter", "battery", "absent phrase"], scores)

def golf(text, scores=(1, 2, 3, 4)):
    return listed(text, scores)

golf.lower_is_better = True

def title(text):
    return [(text.splitlines()[0], 1)]

def strings(text):
    return ["ab"]
"""


@pytest.fixture(autouse=True)
def _package(tmp_path, monkeypatch):
    """Another package's methods, installed as pip would."""
    (tmp_path / "their_methods.py").write_text(PLUGIN)
    (about := tmp_path / "their_methods-1.2.dist-info").mkdir()
    (about / "METADATA").write_text("Name: their-methods\nVersion: 1.2\n")
    entries = [f"{name} = their_methods:{name}" for name in ("listed", "golf", "strings", "title", "gone")]
    (about / "entry_points.txt").write_text("\n".join(["[es_ake.methods]", *entries]))
    monkeypatch.syspath_prepend(tmp_path)


def test_yake_without_steps_is_the_package(scores_of):
    theirs = {phrase.lower(): 1 / score for phrase, score in yake.KeywordExtractor(top=10).extract_keywords(TEXT)}
    assert scores_of("yake", TEXT, top=10) == pytest.approx(theirs)


def test_yake_is_spared_a_sentence_without_end(monkeypatch, scores_of):
    split, lengths = yake.data.core.tokenize_sentences, []

    def recorded(text):
        lengths.extend(map(len, sentences := split(text)))
        return sentences

    monkeypatch.setattr("yake.data.core.tokenize_sentences", recorded)
    assert "cell" in scores_of("yake", "the cell is. " * 1000)
    assert max(lengths) < 1000


def test_an_error_in_yake_is_not_an_empty_list(monkeypatch, extractor_of):
    monkeypatch.setattr("yake.data.core.get_tag", lambda *_: 1 / 0)
    assert yake.KeywordExtractor().extract_keywords(TEXT) == []
    with pytest.raises(ZeroDivisionError):
        extractor_of("yake").extract(TEXT)


@pytest.mark.parametrize("scores", [(1, 2, 3, 4), (-4, -3, -2, -1), (-1, 0, 1, 2), (0, 1, 2, 3)])
def test_a_package_adds_methods_whose_scores_run_either_way(scores_of, scores):
    assert list(scores_of("listed", TEXT, options={"scores": scores})) == ["battery", "inverter", "solar panels"]
    assert list(scores_of("golf", TEXT, options={"scores": scores})) == ["solar panels", "inverter", "battery"]


def test_a_long_phrase_of_another_text_changes_nothing(extractor_of):
    text = "Wastewatertreatment\n\nThe waste water treatment is here, and the waste water treatment is good."
    extractor = extractor_of("title")
    assert next(extractor.extract_many([text, "Large old solar panel"])) == extractor.extract(text)


def test_its_version_is_among_the_checksums():
    assert Extractor(method="listed").checksums()["method"].endswith(" 1.2")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"method": "lsited"}, "textrank, golf, gone, listed"),
        ({"method": "gone"}, "cannot be loaded from their_methods:gone"),
        ({"method": "listed", "options": {"score": 1}}, "Bad options.*score"),
    ],
)
def test_refusals(settings, message):
    with pytest.raises(RefusedError, match=message):
        Extractor(**settings)


def test_a_bad_list_is_an_error():
    with pytest.raises(TypeError, match="pair"):
        Extractor(method="strings").extract(TEXT)
    with pytest.raises(ValueError, match="finite"):
        Extractor(method="listed", options={"scores": ["nan"]}).extract(TEXT)
