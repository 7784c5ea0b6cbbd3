"""Time and memory of `vocab build` on each format, beside a floor, and what opening the result costs a worker.

    python -m scripts.benchmarks.vocabulary [--titles 17000000] [--concepts 30000] [--vocabularies FOLDER]

The input is generated: English words by frequency, mixed with invented names, in no order. A concept has three labels
and a broader concept. The floor is a process that only parses the file and puts its labels in a trie as they are.
Linux only.
"""

import argparse
import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pyoxigraph

from es_ake.text.languages.english.lexicon import english
from es_ake.text.lexical_attrs import ZIPF, ZIPF_SCALE
from scripts.benchmarks.report import print_table
from scripts.benchmarks.timing import in_new_process

SYLLABLES = [onset + vowel + coda for onset in "bcdfghjklmnprstvwz" for vowel in "aeiou" for coda in ("", *"nrsl")]
TAGS = ["", "_(film)", "_(album)", "_(disambiguation)", "_(footballer,_born_1984)", "_2014"]
BUILT_IN_FILES = {"wikipedia": "enwiki*", "agrovoc": "agrovoc*", "mesh": "mesh-2*", "cso": "CSO*", "stw": "stw*"}

SKOS = "http://www.w3.org/2004/02/skos/core#"
DESCRIPTOR = (
    "<DescriptorRecord><DescriptorUI>D{0}</DescriptorUI><DescriptorName><String>{2}</String></DescriptorName>"
    "<TreeNumberList><TreeNumber>{1}</TreeNumber></TreeNumberList><ConceptList><Concept><TermList>"
    "<Term><String>{3}</String></Term><Term><String>{4}</String></Term></TermList></Concept></ConceptList>"
    "</DescriptorRecord>\n"
)

FLOOR = """
import csv, gzip, sys, marisa_trie, pyoxigraph
from xml.etree import ElementTree

path = sys.argv[1]
if path.endswith((".gz", ".txt")):
    labels = gzip.open(path, "rt") if path.endswith(".gz") else open(path)
elif path.endswith(".csv"):
    labels = (row[1] for row in csv.reader(open(path)))
elif path.endswith(".xml"):
    labels = (element.text for _, element in ElementTree.iterparse(path) if element.tag == "String")
else:
    labels = (quad.object.value for quad in pyoxigraph.parse(path=path) if quad.predicate.value.endswith("Label"))
marisa_trie.Trie(labels)
"""
OPEN_AND_LOOK_UP = """
import json, re, sys, time
from pathlib import Path
from es_ake.vocabulary import installed

def private_kb():
    return int(re.search(r"Anonymous: +(\\d+)", Path("/proc/self/smaps_rollup").read_text())[1])

before, started = private_kb(), time.perf_counter()
trie = installed(Path(sys.argv[1]))["wikipedia"].trie
seconds = time.perf_counter() - started
assert all(trie.restore_key(number) in trie for number in range(0, len(trie), 101))
print(json.dumps([seconds, (private_kb() - before) / 1000]))
"""


def titles(count):
    """Two titles in three hold an invented name, so most words are new to the normaliser's cache."""
    random = np.random.default_rng(0)
    lexicon = english()
    # The power flattens the distribution: titles use rare words more than running text does.
    weights = 10 ** (0.7 * lexicon.lexical_attrs[1:, ZIPF] / ZIPF_SCALE)
    words = [word.capitalize() for word in lexicon.words[1:]]
    for done in range(0, count, 100_000):
        size = min(100_000, count - done)
        columns = zip(
            random.choice(len(words), (size, 4), p=weights / weights.sum()).tolist(),
            random.integers(1, 4, size).tolist(),
            random.integers(len(SYLLABLES), size=(size, 3)).tolist(),
            random.choice(len(TAGS), size, p=[0.8, *[0.04] * 5]).tolist(),
            strict=True,
        )
        for chosen, length, name, tag in columns:
            last = "".join(SYLLABLES[at] for at in name).capitalize() if name[0] % 3 else words[chosen[3]]
            yield "_".join([*(words[at] for at in chosen[:length]), last]) + TAGS[tag]


def write_titles(path, count):
    with gzip.open(path, "wt", compresslevel=1, encoding="utf-8") as file:
        file.write("page_title\n")
        file.writelines(f"{title}\n" for title in titles(count))


def write_thesauri(folder, count):
    """One thesaurus in every format. Concept 123 lies below concept 12."""
    labels = [title.replace("_", " ").replace("&", "and") for title in titles(3 * count)]
    rows, triples, records = ["id,label,broader\n"], [], []
    for number in range(count):
        own, node = labels[3 * number : 3 * number + 3], f"<http://example.org/{number}>"
        rows += (f'{number},"{label}",{number // 10}\n' for label in own)
        for kind, label in zip(("pref", "alt", "alt"), own, strict=True):
            triples.append(f'{node} <{SKOS}{kind}Label> "{label}"@en .\n')
        triples.append(f"{node} <{SKOS}broader> <http://example.org/{number // 10}> .\n")
        records.append(DESCRIPTOR.format(number, ".".join(str(number)), *own))
    (folder / "list.txt").write_text("\n".join(labels))
    (folder / "table.csv").write_text("".join(rows))
    (folder / "mesh.xml").write_text(f"<DescriptorRecordSet>{''.join(records)}</DescriptorRecordSet>")
    (folder / "skos.nt").write_text("".join(triples))
    for name in ("skos.ttl", "skos.rdf"):
        pyoxigraph.serialize(pyoxigraph.parse(path=folder / "skos.nt"), folder / name)


def measured(*arguments):
    """A Python process's output, its seconds, the CPU seconds of all its processes, and the largest one's peak MB."""
    started = time.perf_counter()
    with subprocess.Popen([sys.executable, *arguments], stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    return output, time.perf_counter() - started, usage.ru_utime + usage.ru_stime, round(usage.ru_maxrss * 1024 / 1e6)


def build_row(name, path, has_floor=True):
    output, *costs = measured("-m", "es_ake", "vocab", "build", name, path, "--json")
    built, floor = json.loads(output), measured("-c", FLOOR, path)[1] if has_floor else ""
    return path.name, built["terms"], *costs, built["bytes"] / 1e6, floor


def rows(options, folder):
    for name, pattern in BUILT_IN_FILES.items() if options.vocabularies else ():
        yield build_row(name, next(options.vocabularies.glob(pattern)), has_floor=False)
    # A child's peak memory starts from its parent's, so this one must stay small.
    in_new_process(write_thesauri, folder, options.concepts)
    for path in sorted(folder.glob("*.*")):
        yield build_row("generated", path)
    write_titles(folder / "titles.gz", options.titles)
    yield build_row("wikipedia", folder / "titles.gz")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--titles", type=int, default=17_000_000)
    parser.add_argument("--concepts", type=int, default=30_000)
    parser.add_argument("--vocabularies", type=Path, help="a folder with the publishers' files, to time those too")
    parser.add_argument("--home", type=Path, help="keep the result here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home = os.environ["ES_AKE_HOME"] = str(options.home or scratch)
        header = ["input", "terms", "seconds", "CPU seconds", "peak MB", "file MB", "floor, seconds"]
        print_table(header, rows(options, Path(scratch)))
        seconds, private = json.loads(measured("-c", OPEN_AND_LOOK_UP, home)[0])
        print(f"Checking and opening them all: {seconds:.3f} s. Private memory after look-ups: {private:.1f} MB.")


if __name__ == "__main__":
    main()
