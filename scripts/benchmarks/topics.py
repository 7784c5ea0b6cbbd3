"""Topics from a closed list: with no tagged document, after learning, and what they cost.

Usage: python -m scripts.benchmarks.topics DATA untaught|agrovoc|taught|speed [--annif PROGRAM]

DATA holds `collections` and `keywords`, and ES_AKE_HOME has agrovoc and mesh. PROGRAM is `annif`, in an environment
of its own that has NLTK's punkt_tab data. Its back ends get the threshold that is best on the scored half.
"""

import argparse
import random
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean, median

from es_ake import Extractor, learn
from es_ake.evaluation import facet_name
from es_ake.settings import home_folder
from es_ake.vocabulary.build import build_vocabulary
from scripts.benchmarks.report import print_table
from scripts.benchmarks.timing import seconds_to_exhaust
from scripts.benchmarks.unseen import GROUPS
from scripts.keyword_sets import read_set
from scripts.models.topics.dump import USUAL_SIZE, commonest_tags

ANNIF_PROJECT = "[{0}]\nname = {0}\nlanguage = en\nbackend = {0}\nanalyzer = snowball(english)\nvocab = own\n"
ANNIF_THRESHOLDS = [step / 50 for step in range(40)]
ROUNDS = 7


@contextmanager
def home_with(labels: Sequence[str]) -> Iterator[Path]:
    """A copy of the home folder, in which these labels are the vocabulary `own`."""
    with tempfile.TemporaryDirectory() as temporary:
        home = Path(shutil.copytree(home_folder(), Path(temporary, "home")))
        (home / "own.txt").write_text("\n".join(["label", *labels]), "utf-8")
        build_vocabulary("own", home / "own.txt", home)
        yield home


def scores(documents: list[dict], given: Iterable[Iterable[str]], labels: Sequence[str] | None) -> list[float]:
    """Micro-averaged precision, recall and F1, against the tags that are among `labels` or else against all."""
    wanted = [set(map(facet_name, document["keywords"])) for document in documents]
    if labels is not None:
        listed = set(map(facet_name, labels))
        wanted = [own & listed for own in wanted]
    found = [set(map(facet_name, own)) for own in given]
    hits = sum(len(one & other) for one, other in zip(wanted, found, strict=True))
    wanted_count, found_count = sum(map(len, wanted)), sum(map(len, found))
    return [100 * hits / max(1, found_count), 100 * hits / wanted_count, 200 * hits / (wanted_count + found_count)]


def topics_of(documents: list[dict], **settings: object) -> list[list[str]]:
    results = Extractor(**settings).extract_many(document["input"] for document in documents)
    return [[topic.label for topic in result.topics] for result in results]


def print_with_mean(header: list[str], rows: list[list]) -> None:
    print_table(header, [*rows, ["mean", *map(fmean, list(zip(*rows, strict=True))[1:])]])


def untaught(data: Path, names: Sequence[str], split: str) -> None:
    rows = []
    for name in names:
        documents = read_set(data / "collections", split, name)
        labels = commonest_tags(documents, USUAL_SIZE, 3)
        with home_with(labels) as home:
            profile = learn([document["input"] for document in documents], home=home).profile
            plain, masked = (topics_of(documents, topics="own", home=home, profile=each) for each in (None, profile))
        rows.append([name, *scores(documents, plain, labels), scores(documents, masked, labels)[2]])
    print_with_mean(["collection", "precision", "recall", "F1", "F1 with a profile of the text"], rows)


def agrovoc(data: Path) -> None:
    sets = {name: read_set(data / "keywords", "dev", name) for name in ("fao780", "fao30")}
    rows = [[name, *scores(own, topics_of(own, topics="agrovoc"), None)] for name, own in sets.items()]
    print_table(["set", "precision", "recall", "F1"], rows)


def taught(data: Path, names: Sequence[str], split: str, annif: Path | None) -> None:
    rows = []
    for name in names:
        documents = read_set(data / "collections", split, name)[:1000]
        labels = commonest_tags(documents, USUAL_SIZE, 3)
        random.Random(0).shuffle(documents)
        teaching, scored = documents[::2], documents[1::2]
        with home_with(labels) as home:
            texts, tags = ([document[field] for document in teaching] for field in ("input", "keywords"))
            profile = learn(texts, tags, home=home, topics="own").profile
            results = list(
                Extractor(topics="own", home=home, profile=profile).extract_many(
                    document["input"] for document in scored
                )
            )
            given = [[topic.label for topic in result.topics] for result in results]
            absent = [
                [label for label in own if f" {facet_name(label)} " not in f" {_words(document['input'])} "]
                for document, own in zip(scored, given, strict=True)
            ]
            row = [name, scores(scored, topics_of(scored, topics="own", home=home), labels)[2]]
            row += [*scores(scored, given, labels), sum(map(len, absent)), scores(scored, absent, labels)[0]]
            rows.append(row + (list(_annif(annif, home / "annif", labels, teaching, scored)) if annif else []))
    header = ["collection", "untaught F1", "precision", "recall", "F1", "absent from the text", "% of those right"]
    print_with_mean(header + (["MLLM", "TF-IDF"] if annif else []), rows)


def _words(text: str) -> str:
    return facet_name("".join(character if character.isalnum() else " " for character in text))


def _annif(program: Path, folder: Path, labels: list[str], teaching: list[dict], scored: list[dict]) -> Iterator[float]:
    def annif(*words: str) -> None:
        subprocess.run([program.absolute(), *words], cwd=folder, check=True, capture_output=True)

    subjects = {facet_name(label): f"<http://example.org/{number}>\t{label}\n" for number, label in enumerate(labels)}
    for part, documents in (("teaching", teaching), ("scored", scored)):
        (folder / part).mkdir(parents=True)
        for number, document in enumerate(documents):
            known = sorted({subjects[name] for name in map(facet_name, document["keywords"]) if name in subjects})
            (folder / part / f"{number}.txt").write_text(document["input"], "utf-8")
            (folder / part / f"{number}.tsv").write_text("".join(known), "utf-8")
    (folder / "projects.cfg").write_text("".join(map(ANNIF_PROJECT.format, ("mllm", "tfidf"))))
    (folder / "own.tsv").write_text("".join(subjects.values()), "utf-8")
    annif("load-vocab", "--language", "en", "own", "own.tsv")
    for backend in ("mllm", "tfidf"):
        annif("train", "--jobs", "1", backend, "teaching")
        annif("index", "--force", "--limit", "20", backend, "scored")
        files = [(folder / "scored" / f"{number}.annif").read_text("utf-8") for number in range(len(scored))]
        found = [[line.split("\t") for line in text.splitlines()] for text in files]
        yield max(
            scores(scored, [[row[1] for row in own[:limit] if float(row[-1]) >= least] for own in found], labels)[2]
            for least in ANNIF_THRESHOLDS
            for limit in (1, 2, 3, 5, 8, 20)
        )


def speed(data: Path) -> None:
    rows = []
    for name in ("qa-cooking", "abstracts-medicine", "blog-digitalgov"):
        documents = read_set(data / "collections", "train", name)[:2000]
        texts = [document["input"] for document in documents]
        with home_with(commonest_tags(documents, USUAL_SIZE, 1)) as home:
            extractors = [Extractor(home=home, topics=topics) for topics in (None, "own", "mesh")]
            # The first round loads the kernels and indexes the lists.
            rounds = [[_seconds(extractor, texts) for extractor in extractors] for _ in range(1 + ROUNDS)][1:]
            start_up = _seconds(Extractor(home=home, topics="mesh"), texts[:1])
        added = [100 * median(each[column] / each[0] - 1 for each in rounds) for column in (1, 2)]
        rows.append([name, 1000 * median(each[0] for each in rounds) / len(texts), *added, start_up])
    print_table(["documents", "ms each", "% more with 200 labels", "% more with MeSH", "s to index MeSH"], rows)


def _seconds(extractor: Extractor, texts: list[str]) -> float:
    return seconds_to_exhaust(extractor.extract_many(texts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("measure", choices=["untaught", "agrovoc", "taught", "speed"])
    parser.add_argument("--annif", type=Path)
    parser.add_argument("--train", nargs="+", metavar="NAME", help="These training collections, for trying designs.")
    arguments = parser.parse_args()
    collections = (arguments.train, "train") if arguments.train else (GROUPS["English"], "unseen")
    if arguments.measure == "untaught":
        untaught(arguments.data, *collections)
    elif arguments.measure == "taught":
        taught(arguments.data, *collections, arguments.annif)
    else:
        {"agrovoc": agrovoc, "speed": speed}[arguments.measure](arguments.data)


if __name__ == "__main__":
    main()
