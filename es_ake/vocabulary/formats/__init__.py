"""The formats in which vocabularies are published, and telling them apart."""

import re
from collections.abc import Callable

from es_ake.files import FileError, Stream
from es_ake.vocabulary.formats.mesh import read_mesh_xml
from es_ake.vocabulary.formats.rdf import read_cso_csv, read_n_triples, read_rdf_xml, read_turtle
from es_ake.vocabulary.term_lists import read_term_list
from es_ake.vocabulary.thesaurus import Thesaurus

FormatReader = Callable[[Stream, Thesaurus], None]

_READER_OF_SUFFIX: dict[str, FormatReader] = {".ttl": read_turtle, ".nt": read_n_triples}
_READER_OF_OPENING: dict[str, FormatReader] = {
    r"\A(?=<)(?s:.*)(<|DOCTYPE )DescriptorRecord": read_mesh_xml,
    r"\A<(?s:.*)(rdf:RDF|xmlns(:\w+)?=.http://www\.w3\.org/1999/02/22-rdf-syntax-ns#)": read_rdf_xml,
    # Turtle's reader takes N-Triples too.
    r'^ *(<[^<>\s]+>|_:\S+)\s+(<[^<>\s]+>|a)\s+[<"_]': read_turtle,
    r"^ *@?(?i:prefix +[\w.-]*:|base) *<": read_turtle,
    r'\A"?<[^<>\s]+>"?,"?<': read_cso_csv,
}
_OTHER_MARKUP = re.compile(r'<(\?xml|!|html|\w+[\s>])|\[\s*["{]|\{\s*"', re.IGNORECASE)


def reader_for(stream: Stream) -> FormatReader:
    """The function that reads this file."""
    for opening, reader in _READER_OF_OPENING.items():
        if re.search(opening, stream.opening, re.MULTILINE):
            return _READER_OF_SUFFIX.get(stream.suffix, reader) if reader is read_turtle else reader
    if stream.suffix in _READER_OF_SUFFIX:
        return _READER_OF_SUFFIX[stream.suffix]
    if stream.suffix in (".rdf", ".owl"):
        return read_rdf_xml
    if _OTHER_MARKUP.match(stream.opening):
        cause = "this is not SKOS (RDF/XML, Turtle or N-Triples), MeSH XML, CSO CSV or a list of terms"
        raise FileError(stream.name, None, cause)
    return read_term_list
