"""NLM's XML of MeSH descriptors."""

from xml.etree import ElementTree

from es_ake.files import FileError, Stream
from es_ake.vocabulary.formats.guards import GuardedXml
from es_ake.vocabulary.thesaurus import Thesaurus


def read_mesh_xml(stream: Stream, thesaurus: Thesaurus) -> None:
    """Each descriptor is a concept. Its broader ones are those just above its places in the tree."""
    descriptor_at: dict[str, str] = {}
    try:
        for _, record in ElementTree.iterparse(GuardedXml(stream)):
            if record.tag != "DescriptorRecord":
                continue
            descriptor = record.findtext("DescriptorUI", "").strip()
            if not descriptor:
                raise FileError(stream.name, None, "a DescriptorRecord has no DescriptorUI")
            thesaurus.add_label(descriptor, record.findtext("DescriptorName/String", ""), preferred=True)
            for term in record.iterfind("ConceptList/Concept/TermList/Term/String"):
                thesaurus.add_label(descriptor, term.text or "", preferred=False)
            for tree_number in record.iterfind("TreeNumberList/TreeNumber"):
                descriptor_at[(tree_number.text or "").strip()] = descriptor
            record.clear()
    except (ElementTree.ParseError, LookupError, ValueError) as error:  # The last two for an unknown encoding.
        raise FileError(stream.name, None, f"this is not valid XML ({error})") from error
    for place, descriptor in descriptor_at.items():
        if parent := descriptor_at.get(place.rpartition(".")[0]):
            thesaurus.broader[descriptor].add(parent)
