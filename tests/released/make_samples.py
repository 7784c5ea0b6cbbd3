"""How the samples in this folder were made, by release edd3682. They are never made again.

It imports that release's modules, so it runs only there: PYTHONPATH=CHECKOUT python tests/released/make_samples.py
"""

import csv
import json
import shutil
import tempfile
import tomllib
from pathlib import Path

import numpy as np
from es_ake.methods.default.meaning import FEATURES
from es_ake.shipped import DATA

from es_ake import Extractor, learn
from es_ake.context.store import save_classifier
from es_ake.evaluation import f1_at
from es_ake.methods.default.ranker import screen, shipped_model
from es_ake.text.keys import term_key
from es_ake.training.contexts.examples import read_examples
from es_ake.training.contexts.learning import learn_contexts
from es_ake.vocabulary.build import build_vocabulary

HERE = Path(__file__).parent
SAMPLES = HERE.parents[1] / "scripts/samples"
SHELVES = {"agriculture": "Agronomy", "health": "Medicine", "computer_science": "Informatics", "economics": "Trade"}
FOOTER = "Subscribe to our weekly newsletter for more stories like this one."
SPELLINGS = {
    "en": "SMS|Keras|Securities|UN Security Council|U.S.|R&D|.NET|C++|e-mails|Cafés|COVID-19|farmers' markets|GPUs|"
    "Parkinson’s Disease|colour centres|autoencoders|optimisation|children|HIV/AIDS|node.js",
    "de": "Häuser|natürlichen Sprachen|Solarkatastern|E-Mails",
    "es": "bases de datos|Redes Neuronales|países",
    "fr": "l'énergie|réseaux de neurones|pompes à chaleur|porte-paroles",
    "pt": "eleições|redes sociais",
    "ru": "Нейронные сети|нейронных сетей",
    "fi": "Kirjastot|kirjastojen",
    "tr": "İstanbul",
    "zh": "数字图书馆|5G网络",
    "ja": "機械学習|データ・ベース",
    "ko": "기후 변화",
}
FEATURE_TEXT = (
    "Soil erosion on small farms\n\nKeywords: cover crops, soil erosion\n\nWe studied soil erosion and cover crops on "
    "40 small farms in New South Wales. A support vector machine (SVM) predicted the loss of topsoil from LiDAR "
    "images. The SVM was cheap, and no-till farming slowly cut soil erosion. Salt & pepper noise harmed the 3D model."
)

home = Path(tempfile.mkdtemp())
records = [json.loads(line) for line in (SAMPLES / "documents.jsonl").read_bytes().splitlines()][:48]
documents, tags, contexts = [], [], []
for number, record in enumerate(records):
    context, text = list(SHELVES)[number // 12], f"{record['title']}\n\n{record['text']}"
    with (SAMPLES / f"{context}.csv").open(encoding="utf-8") as file:
        terms = [row["label"] for row in csv.DictReader(file) if row["label"].lower() in text.lower()]
    documents.append(f"{text}\n\n{FOOTER}")
    tags.append([SHELVES[context], *terms])
    contexts.append(context)
held_out = range(0, len(documents), 4)
taught = [number for number in range(len(documents)) if number not in held_out]
untagged = [json.loads(line)["text"] for line in (SAMPLES / "documents.jsonl").read_bytes().splitlines()][48:]
untagged += [record["title"] + ". " + record["text"][:200] for record in records[1::4]]

profile = learn(
    [documents[number] for number in taught] + [f"{text}\n\n{FOOTER}" for text in untagged],
    [tags[number] for number in taught] + [[]] * len(untagged),
    home=home,
).profile
profile.save(HERE / "tuned.profile")
examples = list(read_examples((documents[number], [contexts[number]]) for number in taught))
classifier = learn_contexts(examples).classifier
# Only the words of the samples are kept, so that the file is small.
model, bags = classifier.model, read_examples((document, ["none"]) for document in documents)
is_met = np.isin(model.words, np.concatenate([example.words for example in bags]))
classifier.model = model._replace(words=model.words[is_met], weights=model.weights[is_met])
save_classifier(classifier, HERE / "classifier.npz")
texts, wanted = [documents[number] for number in held_out], [tags[number] for number in held_out]


def f1(extractor):
    return f1_at(wanted, [[keyword.text for keyword in found.keywords] for found in extractor.extract_many(texts)], 5)


plain = Extractor(home=home, language="en")
routed = Extractor(home=home, classifier=str(HERE / "classifier.npz"))
expected = {
    "texts": texts,
    "tags": wanted,
    "f1": {"default": f1(plain), "tuned": f1(Extractor(home=home, profile=profile))},
    "contexts": [found.context for found in routed.extract_many(texts)],
}
features = screen(next(plain.readings([FEATURE_TEXT])).batch, shipped_model().screen, 200).features
expected["feature_text"] = FEATURE_TEXT
sums = np.abs(features).sum(axis=0, dtype=np.float64).round(3).tolist()
expected["feature_sums"] = {name: total for (_, name), total in zip(FEATURES, sums, strict=True)}

shutil.copy(build_vocabulary("health", SAMPLES / "health.csv", home).files[0], HERE / "health.vocab")
whole = Extractor(home=home, profile=profile, classifier=str(HERE / "classifier.npz"))
expected["checksums"] = {name: checksum for name, checksum in whole.checksums().items() if name != "engine"}
with (SAMPLES / "health.csv").open(encoding="utf-8") as file:
    expected["terms"] = [row["label"] for row in csv.DictReader(file)]

lists = tomllib.loads((DATA / "en/words.toml").read_text(encoding="utf-8"))
listed = [*lists["keys"], *lists["invariant"].split(), *lists["acronyms"].upper().split(), *lists["function"].split()]
SPELLINGS["en"] += "|" + "|".join(listed)
expected["keys"] = {code: {one: term_key(one, code) for one in own.split("|")} for code, own in SPELLINGS.items()}
(HERE / "expected.json").write_text(json.dumps(expected, ensure_ascii=False, indent=0) + "\n", encoding="utf-8")
