import gzip
import re
from contextlib import suppress

import pyoxigraph
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import RdfFormat

from es_ake.errors import RefusedError
from es_ake.text.keys import term_key
from es_ake.vocabulary import installed
from es_ake.vocabulary.labels import phrasings
from es_ake.vocabulary.term_lists import read_terms
from tests.damage import damaged

SKOS = """
@prefix : <http://example.org/> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
:farm a skos:ConceptScheme ; skos:prefLabel "Farm words"@en .
:crop skos:prefLabel "Crops"@en, "Cultures"@fr ; skos:narrower :grain ; skos:topConceptOf :farm .
:grain skos:prefLabel "Céréales"@fr .
:maize skos:prefLabel "Maize"@en-GB ; skos:altLabel "Corn (plant)"@en ; skos:broader :grain .
:rye xl:prefLabel :rye_label ; skos:broader :crop ; skos:inScheme :farm .
:rye_label xl:literalForm "Winter rye"@en .
:old skos:prefLabel "Fallow"@en ; <http://www.w3.org/2002/07/owl#deprecated> true .
[] skos:prefLabel "Hay" .
"""
RDF_START = (
    '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:s="http://www.w3.org/2004/02/skos/core#">'
)
MESH = """<?xml version="1.0"?>
<DescriptorRecordSet>{}</DescriptorRecordSet>"""
DESCRIPTOR = """<DescriptorRecord><DescriptorUI>{}</DescriptorUI><DescriptorName><String>{}</String></DescriptorName>
<SeeRelatedList><DescriptorName><String>Elsewhere</String></DescriptorName></SeeRelatedList>
<TreeNumberList><TreeNumber>{}</TreeNumber></TreeNumberList>
<ConceptList><Concept><TermList><Term><String>{}</String></Term></TermList></Concept></ConceptList>
</DescriptorRecord>"""
TABLE = 'id,label,pref,broader\n1,Fruit,1,\n2,Apples,1,1\n2,"Apple, Eating",0,1\n'


def describe(vocabulary, phrase):
    """A phrase's concept, whether it is preferred, and the broader concepts."""
    key_id = vocabulary.trie[term_key(phrase, vocabulary.language)]
    number = vocabulary.concept_numbers[key_id]
    broader = [vocabulary.concept(ancestor).label for ancestor in vocabulary.ancestors(number)]
    return vocabulary.concept(number).label, vocabulary.is_preferred[key_id], broader


@pytest.mark.parametrize("syntax", [RdfFormat.TURTLE, RdfFormat.N_TRIPLES, RdfFormat.RDF_XML], ids=str)
def test_skos_is_read_in_every_syntax_whatever_the_file_is_called(build, syntax):
    triples = (quad.triple for quad in pyoxigraph.parse(SKOS, RdfFormat.TURTLE))
    vocabulary = build("download", gzip.compress(pyoxigraph.serialize(triples, format=syntax)))
    assert set(vocabulary.trie) == {"crop", "maize", "corn", "corn plant", "winter rye", "hay"}
    assert describe(vocabulary, "corn") == ("Maize", False, ["Crops"])
    assert describe(vocabulary, "winter rye") == ("Winter rye", True, ["Crops"])
    assert vocabulary.checksum == build("a.ttl", "\ufeff" + SKOS).checksum


def test_rdf_xml_may_abbreviate_with_entities(build):
    concept = '<s:Concept rdf:about="&sea;tide"><s:prefLabel>Tides</s:prefLabel></s:Concept>'
    vocabulary = build("a.rdf", f'<!DOCTYPE r [<!ENTITY sea "http://example.org/">]>{RDF_START}{concept}</rdf:RDF>')
    assert vocabulary.concept(0).id == "http://example.org/tide"


@pytest.mark.parametrize(("typed", "code"), [("fra", "fr"), ("French", "fr"), ("nb", "no")])
def test_a_vocabulary_gets_the_language_code_that_documents_get(build, typed, code):
    vocabulary = build("a.ttl", SKOS.replace("@fr", "@nb" if typed == "nb" else "@fr"), language=typed)
    assert (vocabulary.language, describe(vocabulary, "cultures")[0]) == (code, "Cultures")


def test_skos_labels_are_chosen_by_language(build, tmp_path):
    build("a.ttl", SKOS, "agrovoc")
    french = build("a.ttl", SKOS.replace("é", "e\u0301"), "agrovoc", language="fr-FR")
    assert describe(french, "céréales") == ("Céréales", True, ["Cultures"])
    assert "maize" not in french.trie
    assert {name: (v.language, v.contexts) for name, v in installed(tmp_path / "home").items()} == {
        "agrovoc": ("en", ("agriculture",)),
        "agrovoc-fr": ("fr", ("agriculture",)),
    }


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("http://example.org/crop", {"Crops", "Maize", "Winter rye"}),
        ("CROP", {"Crops", "Maize", "Winter rye"}),
        ("corn", {"Maize"}),
        ("http://example.org/farm", {"Crops", "Winter rye"}),
        ("farm words", {"Crops", "Winter rye"}),
        ("cattle", set()),
    ],
)
def test_a_branch_is_named_by_id_label_or_scheme(build, name, labels):
    vocabulary = build("a.ttl", SKOS)
    assert {vocabulary.concept(number).label for number in vocabulary.branch(name)} == labels


def test_a_label_of_no_language_serves_every_language(build):
    skos = SKOS + ':rye skos:prefLabel "Secale cereale"@zxx . :oat skos:prefLabel "Avena sativa"@zxx .'
    vocabulary = build("a.ttl", skos)
    assert describe(vocabulary, "Secale cereale")[:2] == ("Winter rye", False)
    assert describe(vocabulary, "Avena sativa")[:2] == ("Avena sativa", True)


def test_a_table_gives_the_column_of_its_language(build, caplog):
    table = "uri,label_de,label_en,notation\nu:1,Deiche,dykes,1\nu:2,,sluices,2\n"
    assert set(build("a.csv", table).trie) == {"dyke", "sluice"}
    german = build("a.csv", table, language="de")
    assert (len(german.trie), german.concept(0).id, german.concept(0).label) == (1, "u:1", "Deiche")
    assert "left out 1 rows" in caplog.text
    with pytest.raises(RefusedError, match="--language from: de, en"):
        build("a.csv", table, language="fr")


def test_a_vocabularys_suffix_is_trusted(build):
    assert {"dyke", "sluice"} < set(build("a.txt", "dykes\nterms, contract\nsluices\n").trie)
    with pytest.raises(RefusedError, match="holds RDF or XML"):
        build("a.txt", SKOS)


def test_mesh_takes_its_hierarchy_from_tree_numbers(build):
    records = DESCRIPTOR.format("D2", "Cough, Dry", "C1.5", "Hack") + DESCRIPTOR.format("D1", "Cough", "C1", "Tussis")
    mesh = build("desc.xml", MESH.format(records), "mesh")
    assert describe(mesh, "dry coughs") == ("Cough, Dry", True, ["Cough"])
    assert describe(mesh, "tussis") == ("Cough", False, [])
    assert "elsewhere" not in mesh.trie
    assert (mesh.number_of("D2"), mesh.number_of("D11"), mesh.number_of("D3")) == (1, None, None)


def test_cso_synonyms_become_one_concept(build):
    cso = "http://cso.kmi.open.ac.uk/schema/cso#"
    rows = [f'"<t:ai>","<{cso}superTopicOf>","<t:nn>"', f'"<t:nn>","<{cso}preferentialEquivalent>","<t:net>"']
    for topic, label in {"ai": "computing", "nn": "nets, neural", "net": "neural networks"}.items():
        rows.append(f'"<t:{topic}>","<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>","<{cso}Topic>"')
        rows.append(f'"<t:{topic}>","<http://www.w3.org/2000/01/rdf-schema#label>","{label}"@en .')
    assert describe(build("a.csv", "\n".join(rows)), "neural net") == ("neural networks", False, ["computing"])


def test_wikipedia_drops_tags_and_common_words(build):
    titles = "page_title\nSchools\nTable_(furniture)\nKubernetes_(software)\nNeural_networks\n!!!\nBad\x01_title\n"
    wikipedia = build("titles", titles, "wikipedia")
    assert set(wikipedia.trie) == {term_key("Kubernetes"), "neural network"}
    assert (wikipedia.kind, wikipedia.contexts, wikipedia.branch("neural network")) == ("wikipedia", (), set())


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("a.txt", TABLE),
        (
            "a.csv",
            "\ufeffOur fruit;;;\r\n;;;\r\nID;Term;Preferred;Parent\r\n1;Fruit;TRUE;\r\n"
            "2; Apples ;yes;fruit\r\n2;Apple, Eating;FALSE;1",
        ),
        ("a.tsv", "label\tid\tbroader\nApples\t2\t1\nApple, Eating\t2\nFruit\t1\n"),
        ("a.csv", 'id,name,synonyms,parent,note\n1,Fruit,,,sweet\n2,Apples,"Apple, Eating",1,\n'),
        ("a.csv", 'id,label,pref,broader\n1,Fruit,1.0,\n2,Apples,1.0,1.0\n2,"Apple, Eating",0.0,1.0\n'),
    ],
    ids=range(5),
)
def test_a_table_saved_another_way_is_the_same_thesaurus(build, file, content):
    clean = build("clean.csv", TABLE)
    assert describe(clean, "eating apples") == ("Apples", False, ["Fruit"])
    assert build(file, content).checksum == clean.checksum


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("a.txt", "# Our terms\r\n\r\n Wind  farms\t\r\nC#\r\nPower, Solar"),
        ("a.txt", "Term\nWind farms\nC#\nPower, Solar\n"),
        ("a.csv", 'Wind farms,\nC#,\n"Power, Solar",\n'),
        ("a.tsv", "<http://a/1>\tWind farms\n<http://a/2>\tC#\n<http://a/3>\tPower, Solar\n"),
    ],
    ids=range(4),
)
def test_lists_need_no_header(build, tmp_path, file, content):
    vocabulary = build(file, content, contexts=["energy", "economics"])
    assert set(vocabulary.trie) == {"wind farm", "c#", "power solar", "solar power"}
    assert vocabulary.contexts == ("economics", "energy")
    assert list(read_terms(tmp_path / file)) == ["Wind farms", "C#", "Power, Solar"]


@given(st.permutations(["1,Bank,0", "1,Shore,1", "2,Bank (river),1", "3,Banks,1", "4,bank,1"]))
def test_the_best_claim_to_a_key_wins_in_any_order(build, rows):
    vocabulary = build("a.csv", "\n".join(["id,label,pref", *rows]))
    assert describe(vocabulary, "bank") == ("Banks", True, [])


def test_a_cycle_ends(build):
    vocabulary = build("a.csv", "label,broader\nhen,egg\negg,hen|Farm\n")
    assert describe(vocabulary, "hen") == ("hen", True, ["egg", "Farm"])
    assert len(vocabulary.branch("farm")) == 3
    assert "farm" not in vocabulary.trie


@pytest.mark.parametrize(
    ("label", "phrases"),
    [
        ("Leukemia, Myeloid, Acute", ["Acute Myeloid Leukemia"]),
        ("Mercury (planet)", ["Mercury"]),
        ("Poly(A)", []),
        ("Bread, butter and jam", []),
        ("2,4-D", []),
    ],
)
def test_labels_are_rephrased_only_where_they_are_catalogue_forms(label, phrases):
    assert phrasings(label) == [label, *phrases]


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("a.txt", "tide\n" * 99 + "wa\0ve\n", "line 100: the term 'wa\\x00ve' holds a control character"),
        ("a.txt", b"tide\ncaf\xe9\n", "line 2: this is not utf-8 text"),
        ("a.txt", "\n", "has no terms"),
        ("a.csv", "tide,sea\nwave,sea\n", "line 1: there are several cells"),
        ("a.csv", "label,pref\ntide,perhaps\n", "line 2: 'perhaps'"),
        ("a.csv", "id,label\n1,\n", "line 2: this row has no label"),
        ("a.ttl", SKOS + ":a :b", "line 13: this is not valid Turtle"),
        ("a.xml", MESH.format("<DescriptorRecord>"), "not valid XML"),
        ("a.gz", "<!DOCTYPE html><html>Not found", "is not SKOS"),
        ("a.json", '["tide"]', "is not SKOS"),
        ("a.rdf", RDF_START + '<s:a rdf:about="a"><s:prefLabel>tide</s:prefLabel></s:a>', "not valid XML"),
        ("a.rdf", RDF_START + "<s:a><s:b>" * 99, "nested more than 100"),
        ("a.rdf", f'<!DOCTYPE r [<!ENTITY a "ha"><!ENTITY b "&a;&a;">]>{RDF_START}</rdf:RDF>', "other entities"),
    ],
    ids=range(13),
)
def test_a_bad_file_is_named_and_the_old_vocabulary_stays(build, tmp_path, file, content, message):
    old = build("good.txt", "tide")
    with pytest.raises(RefusedError, match=re.escape(message)):
        build(file, content)
    assert installed(tmp_path / "home")["own"].checksum == old.checksum


def test_a_name_cannot_leave_the_folder(build):
    with pytest.raises(RefusedError, match="cannot name a vocabulary"):
        build("a.txt", "tide", "../own")


def test_a_built_in_context_may_be_spelt_freely_and_another_is_remarked_on(build, caplog):
    assert build("a.txt", "tide", contexts=["Computer Science", "helth"]).contexts == ("computer_science", "helth")
    assert "'helth' is none of" in caplog.text


def test_a_thesaurus_past_the_limit_can_be_built_as_titles(build, monkeypatch):
    monkeypatch.setattr("es_ake.vocabulary.thesaurus.MAX_LABELS", 1)
    with pytest.raises(RefusedError, match="page_title"):
        build("a.txt", "wind farm\ntidal power")
    assert len(build("a.txt", "page_title\nwind farm\ntidal power").trie) == 2


def test_titles_give_one_checksum_however_many_processes_share_them(build):
    titles = "\n".join(f"Wind_farm_{number}" for number in range(45_000))
    one, two = (build("a.txt", titles, "wikipedia", workers=workers) for workers in (1, 2))
    assert (two.checksum, len(two.trie)) == (one.checksum, 45_000)


RDF_XML = f'{RDF_START}<s:Concept rdf:about="a"><s:prefLabel>Tides</s:prefLabel></s:Concept></rdf:RDF>'


@given(damaged([SKOS, RDF_XML, TABLE, MESH.format(DESCRIPTOR.format("D1", "Cough", "C1", "Tussis"))]))
def test_a_damaged_file_is_built_or_refused(build, content):
    with suppress(RefusedError):
        assert len(build("a", content).trie)
