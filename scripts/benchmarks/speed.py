"""Extraction speed on one core, beside the peers in the same run.

Usage: python -m scripts.benchmarks.speed KEYWORD_SETS [--html FOLDER] [--markdown FOLDER] [--rounds N] [--peer NAME]...

Each measurement runs in a new process that has seen a short text or two, so every document and nearly every word
is new to it. The figure is the median of the rounds. The profile is learned from the texts beforehand, in another
process. Vocabularies come from ES_AKE_HOME.
"""

import argparse
import statistics
from collections.abc import Iterator
from html.parser import HTMLParser
from pathlib import Path

from es_ake import Extractor, Profile
from es_ake.text.clean import clean
from es_ake.training.profiles.untagged import learn_profile
from scripts.benchmarks.peers import PEERS
from scripts.benchmarks.report import print_table
from scripts.benchmarks.timing import in_new_process, seconds_to_exhaust
from scripts.keyword_sets import read_set

KINDS = {
    "abstracts": ("inspec", "kdd", "www", "elsevier-cs-lis"),
    "news": ("duc2001", "kpcrowd"),
    "full papers": ("nguyen2007", "schutz2008"),
}
WARM_UP = (
    "Solar panels turn sunlight into electricity. An inverter feeds the electricity from solar panels to the grid."
)
FOREIGN_WARM_UP = "I pannelli solari trasformano la luce del sole in energia elettrica per le nostre case."
"""The code for other languages loads on demand. The peers' loading is not timed either."""
REPORT_CHARACTERS = 2_000_000
MAX_PAGES = 300
BATCHES = "es-ake"
NO_PROFILE = "no profile"
SINGLE_CALLS = "one call each"


def inputs(sets: Path, html: Path | None, markdown: Path | None) -> Iterator[tuple[str, list[str]]]:
    def texts(*names: str) -> list[str]:
        return [document["input"] for name in names for document in read_set(sets, "dev", name)]

    for kind, names in KINDS.items():
        yield kind, texts(*names)
    yield "titles", [text.partition("\n")[0].partition(". ")[0] for text in texts("inspec", "elsevier-cs-lis")]
    yield "a 2 MB report", ["\n\n".join(texts("fao780"))[:REPORT_CHARACTERS]]
    for kind, folder, pattern in (("HTML", html, "*.html"), ("Markdown", markdown, "*.md")):
        if folder:
            yield kind, [path.read_text(encoding="utf-8") for path in sorted(folder.rglob(pattern))[:MAX_PAGES]]


def without_tags(page: str) -> str:
    """The least that a peer's user has to do to a page first."""
    parser, pieces = HTMLParser(), []
    parser.handle_data = lambda data: parser.cdata_elem or data.isspace() or pieces.append(data)
    parser.feed(page)
    return " ".join(pieces)


def seconds(name: str, kind: str, texts: list[str], profile: Profile | None) -> float:
    if name in PEERS:
        peer = PEERS[name]()
        peer(WARM_UP)
        return seconds_to_exhaust(map(peer, map(without_tags, texts) if kind == "HTML" else texts))
    extractor = Extractor(profile=None if name == NO_PROFILE else profile)
    extractor.extract(WARM_UP)
    extractor.extract(FOREIGN_WARM_UP)
    return seconds_to_exhaust(map(extractor.extract, texts) if name == SINGLE_CALLS else extractor.extract_many(texts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path)
    parser.add_argument("--html", type=Path)
    parser.add_argument("--markdown", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--peer", action="append", choices=PEERS)
    arguments = parser.parse_args()
    names = [BATCHES, NO_PROFILE, SINGLE_CALLS, *(arguments.peer or PEERS)]

    def row(kind: str, texts: list[str]) -> list[object]:
        words = sum(len(clean(text).text.split()) for text in texts)
        profile = learn_profile(texts, Extractor())
        rounds = [
            [in_new_process(seconds, name, kind, texts, profile) for name in names] for _ in range(arguments.rounds)
        ]
        times = [statistics.median(taken) for taken in zip(*rounds, strict=True)]
        speeds = (int(round(words / taken, -3)) for taken in times)
        return [kind, len(texts), words // len(texts), *speeds, f"{min(times[3:]) / times[0]:.1f}×"]

    rows = (row(*named) for named in inputs(arguments.sets, arguments.html, arguments.markdown))
    print_table(["words a second", "documents", "words in each", *names, "against the fastest"], rows)


if __name__ == "__main__":
    main()
