"""The formats in which vocabularies are published, and telling them apart."""

import re
from collections.abc import Callable

from es_ake.files import FileError, Stream
from es_ake.vocabulary.formats.mesh import read_mesh_xml
from es_ake.vocabulary.formats.rdf import read_cso_csv, read_n_triples, read_rdf_xml, read_turtle
from es_ake.vocabulary.term_lists import read_term_list
from es_ake.vocabulary.thesaurus import Thesaurus

FormatReader = Callable[[Stream, Thesaurus], None]

_READERS_OF_SUFFIX: dict[str, tuple[FormatReader, ...]] = {
    ".ttl": (read_turtle,),
    ".nt": (read_n_triples,),
    ".rdf": (read_rdf_xml,),
    ".owl": (read_rdf_xml, read_turtle),
    ".csv": (read_term_list, read_cso_csv),
    **dict.fromkeys((".txt", ".tsv", ".tab"), (read_term_list,)),
}
"""The formats that go by each suffix, the usual one first."""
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
    """The function that reads this file. Its content chooses only among the formats that its suffix allows."""
    openings = _READER_OF_OPENING.items()
    found = next((reader for opening, reader in openings if re.search(opening, stream.opening, re.MULTILINE)), None)
    allowed = _READERS_OF_SUFFIX.get(stream.suffix)
    if found and (not allowed or found in allowed):
        return found
    if allowed and allowed[0] is not read_term_list:
        return allowed[0]
    # Any text would pass as a list of terms, and give a vocabulary of markup.
    if found:
        cause = "its name says that this is a list of terms, but it holds RDF or XML. Give it its format's suffix"
        raise FileError(stream.name, None, cause)
    if _OTHER_MARKUP.match(stream.opening):
        cause = "this is not SKOS (RDF/XML, Turtle or N-Triples), MeSH XML, CSO CSV or a list of terms"
        raise FileError(stream.name, None, cause)
    return read_term_list
