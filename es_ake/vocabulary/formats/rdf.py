"""Thesauri published as triples: SKOS, SKOS-XL and the Computer Science Ontology."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import pyoxigraph
from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat

from es_ake.files import FileError, Stream
from es_ake.text.languages.codes import plain_code
from es_ake.vocabulary.formats.guards import GuardedTurtle, GuardedXml
from es_ake.vocabulary.thesaurus import Thesaurus

_SKOS = "http://www.w3.org/2004/02/skos/core#"
_SKOS_XL = "http://www.w3.org/2008/05/skos-xl#"
_CSO = "http://cso.kmi.open.ac.uk/schema/cso#"
_RELATIONS = {
    **{f"{_SKOS}{name}": name for name in ("prefLabel", "altLabel", "hiddenLabel", "notation")},
    **{f"{_SKOS}{name}": name for name in ("broader", "narrower", "inScheme", "topConceptOf", "hasTopConcept")},
    **{f"{_SKOS_XL}{name}": f"xl:{name}" for name in ("prefLabel", "altLabel", "hiddenLabel", "literalForm")},
    f"{_CSO}superTopicOf": "superTopicOf",
    f"{_CSO}preferentialEquivalent": "preferentialEquivalent",
    "http://www.w3.org/1999/02/22-rdf-syntax-ns#type": "type",
    "http://www.w3.org/2000/01/rdf-schema#label": "label",
    "http://www.w3.org/2002/07/owl#deprecated": "deprecated",
}
_ANY_LANGUAGE = (
    "zxx",  # No language, as for the name of a species.
    "und",  # Undetermined.
    "mul",  # Several.
)
_CONCEPT_TYPES = {f"{_SKOS}Concept", f"{_CSO}Topic"}
_GROUP_TYPES = {f"{_SKOS}{name}" for name in ("ConceptScheme", "Collection", "OrderedCollection")}
# Its label rows end as N-Triples do, so it is not quite CSV.
_CSO_ROW = re.compile(r'"?<([^>]*)>"?,"?<([^>]*)>"?,(?:"?<(.*)>"?|"(.*)"(?:@([\w-]+))?(?: \.)?)')


class _Triple(NamedTuple):
    subject: str
    relation: str
    object: str
    language: str | None


def read_rdf_xml(stream: Stream, thesaurus: Thesaurus) -> None:
    """Read RDF/XML."""
    _add_concepts(_parsed(stream, RdfFormat.RDF_XML), thesaurus)


def read_turtle(stream: Stream, thesaurus: Thesaurus) -> None:
    """Read Turtle."""
    _add_concepts(_parsed(stream, RdfFormat.TURTLE), thesaurus)


def read_n_triples(stream: Stream, thesaurus: Thesaurus) -> None:
    """Read N-Triples."""
    _add_concepts(_parsed(stream, RdfFormat.N_TRIPLES), thesaurus)


def read_cso_csv(stream: Stream, thesaurus: Thesaurus) -> None:
    """Read the Computer Science Ontology's three columns."""
    _add_concepts(_cso_triples(stream), thesaurus)


def _parsed(stream: Stream, syntax: RdfFormat) -> Iterator[_Triple]:
    if stream.head.startswith(b"\xef\xbb\xbf"):
        stream.data.read(3)
    source: Any = GuardedXml(stream) if syntax == RdfFormat.RDF_XML else GuardedTurtle(stream)
    try:
        # A fixed base keeps relative ids, and so the checksum, the same wherever the file lies.
        for quad in pyoxigraph.parse(source, syntax, base_iri="file:///", lenient=True):
            if relation := _RELATIONS.get(quad.predicate.value):
                value = quad.object
                language = value.language if isinstance(value, Literal) else None
                yield _Triple(_text_of(quad.subject), relation, _text_of(value), language)
    except (SyntaxError, MemoryError) as error:
        line, cause = getattr(error, "lineno", None), getattr(error, "msg", error)
        raise FileError(stream.name, line, f"this is not valid {syntax.name} ({cause})") from error


def _text_of(term: object) -> str:
    if isinstance(term, BlankNode):
        return f"_:{term.value}"
    return term.value if isinstance(term, NamedNode | Literal) else ""


def _cso_triples(stream: Stream) -> Iterator[_Triple]:
    for number, line in stream.filled_lines():
        if fault := stream.decoding_fault(line):
            raise FileError(stream.name, number, fault)
        if not (row := _CSO_ROW.fullmatch(line)):
            raise FileError(stream.name, number, "this is not a subject, a predicate and an object")
        if relation := _RELATIONS.get(row[2]):
            yield _Triple(row[1], relation, row[3] or row[4] or "", row[5])


def _add_concepts(triples: Iterable[_Triple], thesaurus: Thesaurus) -> None:
    pairs: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
    neutral = set()
    for subject, relation, value, language in triples:
        in_language = not language or plain_code(language.lower()) in (thesaurus.language, *_ANY_LANGUAGE)
        if in_language and (relation != "type" or value in _CONCEPT_TYPES or value in _GROUP_TYPES):
            pairs[relation].append((subject, value))
            if language and language.lower() in _ANY_LANGUAGE:
                neutral.add(value)

    groups = {subject for subject, kind in pairs["type"] if kind in _GROUP_TYPES}
    retired = {subject for subject, flag in pairs["deprecated"] if flag in ("true", "1")}
    labels = list(_labels(pairs))
    # A concept that has a name in the language goes by that one.
    named = {subject for subject, label, preferred in labels if preferred and label not in neutral}
    labels = [(node, label, best and not (label in neutral and node in named)) for node, label, best in labels]
    # CSO gives each synonym a topic of its own, and the parser names blank nodes at random.
    renamed = dict(sorted(pairs["preferentialEquivalent"]))
    blank = {subject: label for subject, label, _ in sorted(labels, key=_best_last) if subject.startswith("_:")}

    def concept(node: str) -> str:
        return renamed.get(node) or blank.get(node, node)

    members = [*pairs["inScheme"], *pairs["topConceptOf"], *((top, scheme) for scheme, top in pairs["hasTopConcept"])]
    for member, scheme in members:
        thesaurus.schemes[concept(scheme)].add(concept(member))
    for subject, label, preferred in labels:
        if subject in groups:
            thesaurus.schemes[label] |= thesaurus.schemes[concept(subject)]
        elif subject not in retired:
            thesaurus.add_label(concept(subject), label, preferred and renamed.get(subject, subject) == subject)
    for child, parent in [*pairs["broader"], *((b, a) for a, b in [*pairs["narrower"], *pairs["superTopicOf"]])]:
        thesaurus.broader[concept(child)].add(concept(parent))


def _best_last(label: tuple[str, str, bool]) -> tuple[bool, str]:
    return label[2], label[1]


def _labels(pairs: defaultdict[str, list[tuple[str, str]]]) -> Iterator[tuple[str, str, bool]]:
    """Each label's subject, its text, and whether it is preferred."""
    forms = dict(pairs["xl:literalForm"])
    notations = dict(pairs["notation"])
    found = {
        name: pairs[name] + [(subject, forms[node]) for subject, node in pairs[f"xl:{name}"] if node in forms]
        for name in ("prefLabel", "altLabel", "hiddenLabel")
    }
    unnamed = {subject for subject, _ in pairs["type"]} - {subject for subject, _ in found["prefLabel"]}
    found["prefLabel"] += [(subject, label) for subject, label in pairs["label"] if subject in unnamed]
    for name, labelled in found.items():
        for subject, label in labelled:
            # STW sets a category's notation before its label, and escapes some ampersands twice.
            text = label.removeprefix(f"{notations.get(subject, '')}  ").replace("&amp;", "&")
            yield subject, text, name == "prefLabel"
