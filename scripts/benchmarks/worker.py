"""The worker's speed beside its floor and its peer, its latency and its memory, against a server on this machine.

    python -m scripts.benchmarks.worker speed|latency|shapes|commands|watch|memory URL FILE...

The files hold abstracts in a field `text`; they are repeated where more are needed. Commands are timed whole, from
start to exit, with the vocabularies of ES_AKE_HOME. The indices are deleted afterwards.
"""

import argparse
import itertools
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
import psutil

from es_ake import connect
from es_ake.cluster.connection.transport import path
from es_ake.cluster.indices import refresh
from es_ake.cluster.write.actions import action
from es_ake.cluster.write.bulk import send_bulk
from es_ake.files import RecordReader
from scripts.benchmarks.report import print_table
from tests.proxy import Proxy

MAPPINGS = {"properties": {"text": {"type": "text"}}}
ES_AKE = [sys.executable, "-m", "es_ake"]
PEER = [sys.executable, "-m", "scripts.benchmarks.worker_peers"]


class Bench:
    def __init__(self, url, files):
        self.url, self.cluster = url, connect(url)
        self.texts = [record.source["text"] for record in RecordReader(files)]
        random.Random(0).shuffle(self.texts)

    def documents(self, count, abstracts_each=1):
        texts = itertools.cycle(self.texts)
        return ({"text": "\n\n".join(itertools.islice(texts, abstracts_each))} for _ in range(count))

    @contextmanager
    def indices(self, count, shards=1, abstracts_each=1, copies=1):
        """A prefix under which each of `copies` indices holds `count` documents."""
        prefix = f"es-ake-benchmark-{uuid.uuid4().hex[:8]}"
        body = {"settings": {"number_of_shards": shards, "number_of_replicas": 0}, "mappings": MAPPINGS}
        try:
            for name in (f"{prefix}-{number}" for number in range(copies)):
                self.cluster.request("PUT", path(name), body)
                documents = enumerate(self.documents(count, abstracts_each))
                actions = (action("index", {"_id": str(key)}, msgspec.json.encode(each)) for key, each in documents)
                while batch := list(itertools.islice(actions, max(1, 2000 // abstracts_each))):
                    send_bulk(self.cluster, name, batch)
            self.cluster.request("POST", path(f"{prefix}*", "_flush"))
            refresh(self.cluster, [f"{prefix}*"])
            yield f"{prefix}-0" if copies == 1 else f"{prefix}*"
        finally:
            for name in self.cluster.request("GET", path(f"{prefix}*", "_settings")):
                self.cluster.request("DELETE", path(name))

    def start(self, *command):
        environment = {**os.environ, "ES_AKE_URL": self.url}
        return psutil.Popen(list(map(str, command)), env=environment, stdout=subprocess.PIPE)

    def run(self, *command):
        """Wall seconds, the CPU seconds of the command and of the server, and the command's counts."""
        client, server = sum(os.times()[2:4]), self.server_seconds()
        started = time.perf_counter()
        process = self.start(*command, "--json")
        output = process.communicate()[0]
        wall = time.perf_counter() - started
        if process.returncode:
            sys.exit(f"{command} failed")
        return wall, sum(os.times()[2:4]) - client, self.server_seconds() - server, json.loads(output)

    def server_seconds(self):
        time.sleep(1.1)  # The server keeps its statistics for a second.
        nodes = self.cluster.request("GET", "/_nodes/stats/process")["nodes"].values()
        return sum(node["process"]["cpu"]["total_in_millis"] for node in nodes) / 1000


def speed(bench, options):
    commands = {
        "a worker that extracts nothing": lambda index: [*PEER, "nothing", index],
        "es-ake enrich": lambda index: [*ES_AKE, "enrich", index, "--field", "text"],
        "es-ake reindex": lambda index: [*ES_AKE, "reindex", index, f"{index}-copy", "--field", "text"],
        "yake and the bulk helper, two processes": lambda index: [*PEER, "yake", index],
    }
    runs = {name: [] for name in commands}
    for number in range(options.rounds + 1):  # The first round only warms the server.
        for name, command in commands.items():
            if "yake" in name and (number != 1 or not options.yake_documents):
                continue
            count = options.yake_documents if "yake" in name else options.documents
            with bench.indices(count) as index:
                *seconds, counts = bench.run(*command(index))
                if counts["written"] != count:
                    sys.exit(f"{name} wrote {counts['written']} of {count}")
                runs[name] += [(count / seconds[0], *seconds, count)] if number else []
    medians = {name: statistics.median_low(found) for name, found in runs.items() if found}
    floor = next(iter(medians.values()))[0]
    rows = [(name, row[4], *row[1:4], round(row[0]), f"{row[0] / floor:.0%}") for name, row in medians.items()]
    print_table(["", "documents", "seconds", "own CPU", "server CPU", "a second", "of the first"], rows)


def latency(bench, options):
    """`enrich` through a proxy that adds nothing, and through one that adds 30 ms to each request."""
    runs = {0: [], 30: []}
    with Proxy(bench.url) as proxy:
        for delay in [*runs] * options.rounds:
            proxy.intercept = lambda _, delay=delay: proxy.requests.clear() or time.sleep(delay / 1000)
            with bench.indices(options.documents) as index:
                runs[delay].append(bench.run(*ES_AKE, "enrich", index, "--field", "text", "--url", proxy.url)[:3])
    rows = [(delay, *statistics.median_low(found)) for delay, found in runs.items()]
    print_table(["added ms", "seconds", "own CPU", "server CPU"], rows)


def shapes(bench, options):
    def rows():
        count = options.documents
        for name, shape in [
            ("one shard", {"count": count}),
            ("50 shards", {"count": count, "shards": 50}),
            ("200 indices", {"count": count // 200, "copies": 200}),
        ]:
            with bench.indices(**shape) as index:
                for run in ("first run", "second run"):
                    *seconds, counts = bench.run(*ES_AKE, "enrich", index, "--field", "text")
                    yield f"enrich, {name}, {run}", counts["read"], *seconds
        with tempfile.NamedTemporaryFile(suffix=".jsonl") as file:
            file.write(msgspec.json.Encoder().encode_lines(list(bench.documents(count))))
            file.flush()
            for fields in ([], ["--field", "text"]):
                with bench.indices(0) as index:
                    *seconds, counts = bench.run(*ES_AKE, "load", file.name, "--index", index, *fields)
                    yield " ".join(["load", *fields]), counts["read"], *seconds

    print_table(["", "documents read", "seconds", "own CPU", "server CPU"], rows())


def commands(bench, options):
    texts, chance = bench.texts[:3000], random.Random(0)
    inputs = {
        "1 abstract": bench.documents(1),
        "100 abstracts": bench.documents(100),
        "3,000 with 50 kB of other fields": (
            {"text": text, "other": {"vector": [chance.random() for _ in range(1536)], "page": text * 15}}
            for text in texts
        ),
        "3,000, six of 2 MB": (
            {"text": "\n\n".join(bench.texts[n : n + 1900]) if n % 500 == 499 else text} for n, text in enumerate(texts)
        ),
    }

    def seconds(documents):
        with tempfile.NamedTemporaryFile(suffix=".jsonl") as file, bench.indices(0, copies=2) as pattern:
            file.write(msgspec.json.Encoder().encode_lines(list(documents)))
            file.flush()
            bench.cluster.request(
                "PUT", path(pattern, "_mapping"), {"properties": {"other": {"type": "object", "enabled": False}}}
            )
            index, second, copy = (pattern.replace("*", f"-{number}") for number in range(3))
            for name, arguments in {
                "load": ["load", file.name, "--index", index],
                "load --field": ["load", file.name, "--index", second, "--field", "text"],
                "--dry-run": ["enrich", index, "--field", "text", "--dry-run"],
                "reindex": ["reindex", index, copy, "--field", "text"],
                "enrich": ["enrich", index, "--field", "text"],
                "enrich again": ["enrich", index],
                "status": ["index", "status", index],
                "strip": ["index", "strip", index, "--yes"],
            }.items():
                yield name, bench.run(*ES_AKE, *arguments)[0]

    rows = {name: dict(seconds(documents)) for name, documents in inputs.items()}
    print_table(["seconds", *rows["1 abstract"]], [(name, *row.values()) for name, row in rows.items()])


def watch(bench, options):
    with bench.indices(2000) as index:
        bench.run(*ES_AKE, "enrich", index, "--field", "text")
        process, delays = bench.start(*ES_AKE, "watch", index), []
        try:
            for number, document in enumerate(bench.documents(21)):
                time.sleep(random.Random(number).random())
                started, target = time.perf_counter(), path(index, "_doc", f"new-{number}")
                bench.cluster.request("PUT", target, document)
                while "ake_keywords" not in (bench.cluster.find(target, realtime=False) or {}).get("_source", {}):
                    time.sleep(0.01)
                delays.append(round((time.perf_counter() - started) * 1000))
            before = cpu_seconds(process)
            time.sleep(20)
            idle = (cpu_seconds(process) - before) / 20
        finally:
            process.terminate()
            process.wait()
    delays = delays[1:]  # The first includes the watcher's start.
    header = ["until searchable, median ms", "worst ms", "share of a core when idle"]
    print_table(header, [(statistics.median_low(delays), max(delays), f"{idle:.2%}")])


def cpu_seconds(process):
    return sum(sum(each.cpu_times()[:2]) for each in (process, *process.children()))


def memory(bench, options):
    def rows():
        for count, abstracts_each in [(options.documents, 1), (options.documents * 10, 1), (100, 1900)]:
            with bench.indices(count, abstracts_each=abstracts_each) as index:
                process, peak = bench.start(*ES_AKE, "enrich", index, "--field", "text"), 0
                while process.poll() is None:
                    with suppress(psutil.Error):
                        peak = max(peak, sum(each.memory_full_info().pss for each in (process, *process.children())))
                    time.sleep(0.2)
                if process.returncode:
                    sys.exit("enrich failed")
                yield count, len(next(bench.documents(1, abstracts_each))["text"]), peak >> 20

    print_table(["documents", "characters in the first", "peak MB, all processes (PSS)"], rows())


def main():
    measures = {measure.__name__: measure for measure in (speed, latency, shapes, commands, watch, memory)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("url")
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--documents", type=int, help="default: 55,000; for memory 100,000, and ten times that")
    parser.add_argument("--yake-documents", type=int, help="default: the same; 0 leaves yake out")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    options.documents = options.documents or (100_000 if options.measure == "memory" else 55_000)
    if options.yake_documents is None:
        options.yake_documents = options.documents
    measures[options.measure](Bench(options.url, options.files), options)


if __name__ == "__main__":
    main()
