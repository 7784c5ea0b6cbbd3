"""Time and memory to build a list of Wikipedia's size, and what opening it costs a worker.

    python scripts/benchmarks/vocabulary.py [--titles 17000000] [--vocabularies FOLDER]

The titles are generated: English words by frequency, mixed with invented names, in no order. Linux only.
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

from es_ake.text.lexicon import ZIPF, ZIPF_SCALE, english

SYLLABLES = [onset + vowel + coda for onset in "bcdfghjklmnprstvwz" for vowel in "aeiou" for coda in ("", *"nrsl")]
TAGS = ["", "_(film)", "_(album)", "_(disambiguation)", "_(footballer,_born_1984)", "_2014"]
BUILT_IN_FILES = {"wikipedia": "enwiki*", "agrovoc": "agrovoc*", "mesh": "mesh-2*", "cso": "CSO*", "stw": "stw*"}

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


def write_titles(path: Path, count: int) -> None:
    """Two titles in three hold an invented name, so most words are new to the normaliser's cache."""
    random = np.random.default_rng(0)
    lexicon = english()
    # The power flattens the distribution: titles use rare words more than running text does.
    weights = 10 ** (0.7 * lexicon.traits[1:, ZIPF] / ZIPF_SCALE)
    words = [word.capitalize() for word in lexicon.words[1:]]
    with gzip.open(path, "wt", compresslevel=1, encoding="utf-8") as file:
        file.write("page_title\n")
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
                file.write("_".join([*(words[at] for at in chosen[:length]), last]) + TAGS[tag] + "\n")


def build_row(label: str, name: str, path: Path, home: Path) -> str:
    """Run `vocab build` as a user would."""
    command = [sys.executable, "-m", "es_ake", "vocab", "build", name, str(path), "--json"]
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | {"ES_AKE_HOME": str(home)}) as process:
        built = json.loads(process.stdout.read())
        usage = os.wait4(process.pid, 0)[2]
    return (
        f"| {label} | {built['terms']:,} | {time.perf_counter() - started:.1f} | {usage.ru_utime + usage.ru_stime:.1f} "
        f"| {usage.ru_maxrss * 1024 / 1e6:,.0f} | {built['bytes'] / 1e6:.1f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--titles", type=int, default=17_000_000)
    parser.add_argument("--vocabularies", type=Path, help="a folder with the publishers' files, to time those too")
    parser.add_argument("--home", type=Path, help="keep the result here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home, titles = options.home or Path(scratch), Path(scratch, "titles.gz")
        print("| input | terms | seconds | CPU seconds | peak MB | file MB |\n|---|--:|--:|--:|--:|--:|")
        for name, pattern in BUILT_IN_FILES.items() if options.vocabularies else ():
            path = next(options.vocabularies.glob(pattern))
            print(build_row(path.name, name, path, home), flush=True)
        write_titles(titles, options.titles)
        print(build_row(f"{options.titles:,} generated titles", "wikipedia", titles, home))
        seconds, private = json.loads(subprocess.check_output([sys.executable, "-c", OPEN_AND_LOOK_UP, home]))
        print(f"\nChecking and opening them all: {seconds:.3f} s. Private memory after look-ups: {private:.1f} MB.")


if __name__ == "__main__":
    main()
