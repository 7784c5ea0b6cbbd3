"""What reading files and the command line add to the work itself, each beside its floor.

    python -m scripts.benchmarks.commands KEYWORD_SETS [--documents 10000] [--url URL]

Vocabularies come from ES_AKE_HOME. With --url, the commands that search are timed too, on an index that is deleted
afterwards. Each figure is the best of its rounds.
"""

import argparse
import csv
import gzip
import json
import os
import resource
import select
import subprocess
import sys
import tempfile
import time
import uuid
from itertools import cycle, islice
from pathlib import Path

from es_ake import connect
from es_ake.files import RecordReader
from scripts.benchmarks.report import print_table
from scripts.benchmarks.timing import seconds_to_exhaust
from scripts.keyword_sets import read_set

SETS = ("inspec", "kdd", "www", "elsevier-cs-lis")
ES_AKE = [sys.executable, "-m", "es_ake"]
EXTRACT_MANY = """
import json, sys, es_ake
documents = ([document["title"], document["text"]] for document in map(json.loads, open(sys.argv[1])))
for result in es_ake.Extractor().extract_many(documents): pass
"""
BARE_COMMAND = "import typer\ndef command(size: int = 0): pass\ntyper.run(command)"
BARE_REQUEST = f"""
import sys
from elastic_transport import Transport, client_utils
Transport([client_utils.url_to_node_config(sys.argv.pop())]).perform_request("GET", "/")
{BARE_COMMAND}
"""
BARE_READERS = {
    "a.jsonl": lambda path: map(json.loads, path.open()),
    "a.jsonl.gz": lambda path: map(json.loads, gzip.open(path, "rt")),  # noqa: SIM115
    "a.json": lambda path: map(json.load, [path.open()]),
    "a.csv": lambda path: csv.DictReader(path.open(newline="")),
    "folder": lambda path: (file.read_text() for file in path.iterdir()),
}


def write_inputs(sets, count):
    abstracts = [found for split in ("train", "dev") for name in SETS for found in read_set(sets, split, name)]
    documents = [
        {"id": str(number), "title": abstract.get("title") or "", "text": abstract["text"]}
        for number, abstract in enumerate(islice(cycle(abstracts), count))
    ]
    lines = [json.dumps(document, ensure_ascii=False) + "\n" for document in documents]
    Path("one.jsonl").write_text(lines[0])
    Path("few.jsonl").write_text("".join(lines[:300]))
    Path("a.jsonl").write_text("".join(lines))
    Path("a.jsonl.gz").write_bytes(gzip.compress("".join(lines).encode(), 1))
    Path("a.json").write_text(json.dumps(documents, indent=2))
    with Path("a.csv").open("w", newline="") as file:
        csv.writer(file).writerows([documents[0], *(document.values() for document in documents)])
    Path("folder").mkdir()
    for document in documents:
        Path("folder", f"{document['id']}.txt").write_text(f"{document['title']}\n\n{document['text']}")


def reading_row(name):
    def records(path):
        yield from RecordReader([path])

    ours, floor = (
        min(seconds_to_exhaust(read(Path(name))) for _ in range(3)) for read in (records, BARE_READERS[name])
    )
    return name, round(1000 * ours), round(1000 * floor), f"{ours / floor:.1f}×"


def milliseconds(command, rounds, stdin=b""):
    """Of the clock, and of all the command's processes."""
    times = []
    for _ in range(rounds):
        started, cpu = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run(command, input=stdin, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
        times.append((time.perf_counter() - started, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu))
    return [round(1000 * min(column)) for column in zip(*times, strict=True)]


def extract_rows():
    commands = {
        "one.jsonl": ["one.jsonl --json"],
        "a.jsonl": [
            "a.jsonl --json --workers 1",
            *(f"{name} --json" for name in BARE_READERS),
            "- --json",
            "a.jsonl",
            "a.jsonl --csv",
        ],
    }
    for texts, variants in commands.items():
        floor = milliseconds([sys.executable, "-c", EXTRACT_MANY, texts], 2)
        for variant in variants:
            stdin = Path(texts).read_bytes() if variant.startswith("-") else b""
            yield f"`extract {variant}`", *milliseconds([*ES_AKE, "extract", *variant.split()], 2, stdin), *floor


def streaming_row():
    """The wait for each answer, for a program that sends one line and waits."""
    waits = []
    with subprocess.Popen([*ES_AKE, "extract", "--json"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for line in Path("few.jsonl").read_bytes().splitlines(keepends=True):
            started = time.perf_counter()
            os.write(process.stdin.fileno(), line)
            if not select.select([process.stdout], [], [], 10)[0]:
                return "no answer", ""
            process.stdout.readline()
            waits.append(1000 * (time.perf_counter() - started))
    return round(waits[0]), sorted(waits)[len(waits) // 2]


def start_up_rows(commands, floor):
    floor = milliseconds([sys.executable, "-c", *floor], 3)
    for command in commands:
        yield f"`{command}`", *milliseconds([*ES_AKE, *command.split()], 3), *floor


def search_rows(url):
    index = f"ake-benchmark-{uuid.uuid4().hex[:8]}"
    os.environ["ES_AKE_URL"] = url
    try:
        milliseconds([*ES_AKE, "load", "few.jsonl", "--index", index, "-f", "title", "-f", "text"], 1)
        commands = [f"facets {index}", f"facets {index} networks", f"search {index} networks"]
        for command, *times in start_up_rows(commands, [BARE_REQUEST, url]):
            yield command.replace(index, "INDEX"), *times
        started = time.perf_counter()
        with subprocess.Popen([*ES_AKE, "serve", index, "--port", "0"], stdout=subprocess.PIPE) as server:
            server.stdout.readline()
            yield "`serve INDEX`, until it listens", round(1000 * (time.perf_counter() - started)), "", *times[2:]
            server.terminate()
    finally:
        connect(url).request("DELETE", f"/{index}", ignore_unavailable=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", type=Path)
    parser.add_argument("--documents", type=int, default=10_000)
    parser.add_argument("--url")
    options = parser.parse_args()
    sets, times = options.sets.resolve(), ["ms", "CPU ms", "floor, ms", "floor, CPU ms"]
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        write_inputs(sets, options.documents)
        header = [f"reading {options.documents:,} abstracts", "CPU ms", "standard library", "ratio"]
        print_table(header, map(reading_row, BARE_READERS))
        print_table(["against `extract_many`", *times], extract_rows())
        print_table(["one line at a time on standard input: first answer, ms", "median"], [streaming_row()])
        commands = ["--help", "vocab list", "vocab lookup wheat"]
        print_table(["against an empty Typer command", *times], start_up_rows(commands, [BARE_COMMAND]))
        if options.url:
            print_table(["against one with a bare request", *times], search_rows(options.url))


if __name__ == "__main__":
    main()
