"""Input that never ends, read by a process that has little memory."""

import gzip
import os
import subprocess
import sys
from contextlib import suppress

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces a limit on address space.")

CAP = "import resource; resource.setrlimit(resource.RLIMIT_AS, (800_000_000, 800_000_000))\n"
DOCUMENTS = "from es_ake.files import RecordReader; print(*RecordReader([]))"
THESAURUS = """
from pathlib import Path
from es_ake.files import FileError, open_streams
from es_ake.vocabulary.formats import reader_for
from es_ake.vocabulary.thesaurus import Thesaurus
try:
    for stream in open_streams(Path("-")):
        reader_for(stream)(stream, Thesaurus("en"))
except FileError as error:
    print(error)
"""
RDF = b'<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Description><rdf:value>'
LONG_ENTITY = b'<!DOCTYPE r [<!ENTITY a "%b">]>' % (b"ha" * 100)
NESTED_ENTITIES = b'<!DOCTYPE r [<!ENTITY a0 "ha">%b]>' % b"".join(
    b'<!ENTITY a%d "%b">' % (level + 1, b"&a%d;" % level * 10) for level in range(10)
)
CASES = {
    "text": (DOCUMENTS, b"", b"a", "over the limit"),
    "json line": (DOCUMENTS, b'{"text": "', b"a", "over the limit"),
    "json array": (DOCUMENTS, b'[{"text": "', b"a", "over the limit"),
    "json nesting": (DOCUMENTS, b'[{"text": ', b"[", "nested more than"),
    "cell of short lines": (DOCUMENTS, b'id,text\n1,"', b"a\n", "1,000,000 lines"),
    # Blank lines make no record, so the limit on one cannot come first.
    "archive": (DOCUMENTS, gzip.compress(b'{"text": "a"}\n'), gzip.compress(b" " * 999_999 + b"\n"), "times its size"),
    "term": (THESAURUS, b"", b"a", "over the limit"),
    "xml nesting": (THESAURUS, RDF, b"<rdf:Description><rdf:value>", "nested more than"),
    "turtle nesting": (THESAURUS, b"<a:a> <a:b> ", b"<<( <a:a> <a:b> ", "nested more than"),
    "hidden nesting": (THESAURUS, b"<a:a> <a:b> ", b"<<( <a:)> <a:b> ", "triple terms"),
    "long entity": (THESAURUS, LONG_ENTITY + RDF, b"&a;", "times as long"),
    "endless element": (THESAURUS, RDF, b"a", "no element starts"),
    "nesting in MeSH": (THESAURUS, b"<DescriptorRecordSet>", b"<a>", "nested more than"),
    "nested entities": (THESAURUS, NESTED_ENTITIES + RDF, b"&a10;", "other entities"),
    "entities in MeSH": (THESAURUS, NESTED_ENTITIES + b"<DescriptorRecordSet>", b"&a10;", "other entities"),
}


@pytest.mark.parametrize(("reader", "start", "repeated", "message"), CASES.values(), ids=CASES)
def test_input_past_a_limit_is_refused(reader, start, repeated, message):
    command, environment = [sys.executable, "-c", CAP + reader], os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    with subprocess.Popen(
        command, bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
    ) as process:
        with suppress(BrokenPipeError):
            process.stdin.write(start)
            for _ in range(1000):
                process.stdin.write(repeated * (1_000_000 // len(repeated)))
            process.kill()
        assert message in process.stdout.read().decode()
