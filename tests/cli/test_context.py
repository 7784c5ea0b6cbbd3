import json

import pytest

from es_ake import Extractor

EXAMPLES = {
    "cooking": [
        "Simmer the onions in butter and season the soup with pepper.",
        "Bake the bread dough in a hot oven with flour and yeast.",
        "Roast the chicken with garlic, lemon and potatoes.",
        "Whisk the eggs and sugar, then bake the cake.",
        "Boil the pasta and stir in the tomato sauce and cheese.",
    ],
    "live_music": [
        "The violins open the symphony and the orchestra follows.",
        "A jazz trio of piano, bass and drums played all night.",
        "The choir sang a hymn with the organ at the concert.",
        "Her guitar solo ended the band's best song.",
        "The soprano rehearsed an opera aria with the conductor.",
    ],
}
UNSEEN = "Fried salmon with spinach and mushrooms.\nA sonata for cello and clarinet.\n"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("ES_AKE_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


@pytest.fixture
def labelled(tmp_path):
    def write(*more):
        records = [{"text": text, "desk": label} for label, texts in EXAMPLES.items() for text in texts]
        (tmp_path / "labelled.jsonl").write_text("".join(json.dumps(record) + "\n" for record in [*records, *more]))
        return "labelled.jsonl", "--label-field", "desk"

    return write


def contexts_of_unseen(es_ake, name):
    run = es_ake("context", "classify", "--classifier", name, "--input-format", "lines", "--json", stdin=UNSEEN)
    return [line["context"] for line in run.lines]


def test_classify_prints_each_document_and_names_a_bad_one(es_ake):
    lines = (
        '{"id": "a", "text": "Antibiotic treatment of patients with pneumonia."}\n{"text": }\n{"id": 0, "text": "Hi"}'
    )
    run = es_ake("context", "classify", stdin=lines)
    assert (run.status, run.out) == (1, "a\thealth\n0\tnone\n")
    assert "line 2" in run.err


def test_labels_from_a_field_carry_over_to_words_that_no_example_has(es_ake, labelled):
    more = {"text": "A drummer and a singer toured.", "desk": "Live Music"}, {"text": "Nobody labelled this story."}
    run = es_ake("context", "train", "desks", *labelled(*more), "--json")
    assert run.status == 0
    assert run.lines[0]["accuracy"] == 1
    assert run.lines[0]["labels"] == [
        {"label": "cooking", "examples": 5, "held_out": 1, "right": 1},
        {"label": "live_music", "examples": 6, "held_out": 2, "right": 2},
    ]
    assert "left out" in run.err
    assert contexts_of_unseen(es_ake, "desks") == ["cooking", "live_music"]
    assert Extractor(classifier="desks").extract("A sonata for cello and clarinet.").context == "live_music"


def test_files_and_folders_name_contexts_and_training_repeats_exactly(es_ake, labelled, tmp_path):
    for label, texts in EXAMPLES.items():
        (tmp_path / "texts" / label).mkdir(parents=True)
        for number, text in enumerate(texts):
            (tmp_path / "texts" / label / f"{number}.txt").write_text(text)
    assert "Held-out accuracy: 100% of 2" in es_ake("context", "train", "a.npz", "texts").out
    assert es_ake("context", "train", "b.npz", *labelled()).status == 0
    assert (tmp_path / "a.npz").read_bytes() == (tmp_path / "b.npz").read_bytes()


def test_none_is_a_label_but_no_context(es_ake, tmp_path):
    (tmp_path / "cooking.txt").write_text("\n".join(EXAMPLES["cooking"]))
    (tmp_path / "None.txt").write_text("\n".join(EXAMPLES["live_music"]))
    es_ake("context", "train", "food", "cooking.txt", "None.txt", "--input-format", "lines")
    assert contexts_of_unseen(es_ake, "food") == ["cooking", None]


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ([{"text": "The striker scored.", "desk": "sport"}] * 9, "sport has 1"),
        ([{"text": "A new gearbox.", "desk": "auto"}], "cannot name a context"),
        ([{"text": f"Story x{n}", "desk": f"desk{n}"} for n in range(101)], "100 contexts at most"),
    ],
)
def test_labels_that_cannot_be_learned_are_refused(es_ake, labelled, home, more, message):
    run = es_ake("context", "train", "desks", *labelled(*more))
    assert (run.status, message in run.err, home.exists()) == (2, True, False)


def test_a_missing_or_misspelt_label_field_is_named(es_ake, labelled):
    file = labelled()[0]
    assert "--label-field" in es_ake("context", "train", "desks", file).err
    assert "Did you mean 'desk'" in es_ake("context", "train", "desks", file, "--label-field", "dessk").err


def test_training_replaces_no_other_file(es_ake, labelled, tmp_path):
    (tmp_path / "results.npz").write_text("precious")
    assert es_ake("context", "train", "results.npz", *labelled()).status == 2
    assert (tmp_path / "results.npz").read_text() == "precious"
