"""Dump every result for the dev sets, to show that a change leaves them as they were.

Usage: PYTHONPATH=CHECKOUT python scripts/benchmarks/same_keywords.py KEYWORD_SETS OUTPUT

Run it for two checkouts, and compare the folders with `diff -r -x '*.profile'`. It uses the public API alone, so
any release can be one of them. The five built-in vocabularies must be installed in ES_AKE_HOME. With --profiles, it
also uses the profiles that a run for another checkout left in its OUTPUT.
"""

import argparse
import json
import lzma
import tempfile
from collections.abc import Iterable
from pathlib import Path

from es_ake import Extractor, Rescorer, learn

METHODS = ("yake", "kpminer", "rakun", "lexrank", "sifrank", "textrank")
SAMPLED_SETS = ("inspec", "kpcrowd", "csl", "termith-eval")
TUNED_SETS = {"inspec": 400, "fao780": 40, "csl": 200}
SAMPLE = 25


def read(path: Path, most: int | None = None) -> tuple[list[str], list[list[str]]]:
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        records = [json.loads(line) for line in lines][:most]
    texts = ["\n\n".join(filter(None, (record.get("title"), record["text"]))) for record in records]
    return texts, [record["keywords"] for record in records]


def dump(path: Path, texts: Iterable[str], **settings) -> None:
    extractor = Extractor(**settings)
    lines = [sorted(extractor.checksums().items()), *extractor.extract_many(texts)]
    path.write_text("".join(f"{line!r}\n" for line in lines), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--profiles", type=Path)
    arguments = parser.parse_args()
    output, dev = arguments.output, arguments.sets / "dev"
    output.mkdir(parents=True, exist_ok=True)

    for name, most in TUNED_SETS.items():
        profile = learn(*read(arguments.sets / "train" / f"{name}.jsonl.xz", most)).profile
        profile.save(output / f"{name}.profile")
        texts, _ = read(dev / f"{name}.jsonl.xz")
        stored = (arguments.profiles or output) / f"{name}.profile"
        dump(output / f"{name}.tuned", texts, profile=stored)
        dump(output / f"{name}.tuned-explained", texts[:SAMPLE], profile=stored, explain=True)
        relearned = Extractor(profile=profile).extract_many(texts)
        (output / f"{name}.learned").write_text("".join(f"{result!r}\n" for result in relearned), encoding="utf-8")

    for name in SAMPLED_SETS:
        texts, keywords = read(dev / f"{name}.jsonl.xz", SAMPLE)
        listed = sorted({keyword for own in keywords for keyword in own if any(map(str.isalnum, keyword))})
        curation = {"blocked": listed[::3], "always": listed[1::3]}
        dump(output / f"{name}.curated", texts, curation=curation)
        dump(output / f"{name}.explained", texts, explain=True)
        for method in METHODS:
            dump(output / f"{name}.{method}", texts, method=method)
        rescorer = Rescorer()
        rescored = (rescorer.rescore(text, [(k, 1) for k in own]) for text, own in zip(texts, keywords, strict=True))
        (output / f"{name}.rescored").write_text("".join(f"{pairs!r}\n" for pairs in rescored), encoding="utf-8")

    with tempfile.TemporaryDirectory() as empty:
        for path in sorted(dev.glob("*.jsonl.xz")):
            name, (texts, _) = path.name.partition(".")[0], read(path)
            dump(output / f"{name}.default", texts)
            dump(output / f"{name}.bare", texts, home=empty)


if __name__ == "__main__":
    main()
