"""Compiling every kernel ahead of time, by running each kind of job once on made-up texts."""

import logging
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import permutations
from pathlib import Path

from es_ake.extractor import Extractor
from es_ake.methods import BUILT_IN
from es_ake.profile import Profile
from es_ake.rescoring import Rescorer
from es_ake.training.profiles.learning import learn
from es_ake.training.topics.draft import draft_topics
from es_ake.vocabulary.build import build_vocabulary

_SUBJECTS = ("solar panel", "wind farm", "heat pump", "crop yield")
_OTHER_TEXTS = (
    "太阳能电池把阳光变成电。",
    "Les panneaux solaires couvrent les toits des fermes.",
    "On 3 May, um, Ursula von der Leyen paid 20 kg for machine learning (ML), see Smith et al. (2020).",
)
_CURATION = {"blocked": ["newsletter"], "always": ["wind farm"], "synonyms": {"pump": ["heat pump"]}}


def compile_kernels() -> None:
    """Run whatever has kernels. numba keeps their machine code, so that no later run has to compile."""
    names = ["".join(letters) for letters in permutations("abcde")]
    tags = [[_SUBJECTS[number % len(_SUBJECTS)]] for number in range(len(names))]
    texts = [
        f"{name.title()}ia sells {name}ite to {name}on.\nThe {name}er {tag} lasts. Read our weekly newsletter today."
        for name, (tag,) in zip(names, tags, strict=True)
    ]
    samples = [*texts[:3], *_OTHER_TEXTS]
    with tempfile.TemporaryDirectory() as folder, _quietly():
        home, terms = Path(folder), Path(folder, "terms.txt")
        terms.write_text("\n".join(_SUBJECTS))
        for name in ("terms", "wikipedia"):
            build_vocabulary(name, terms, home)
        profiles = [learn(texts, own_tags, home=home).profile for own_tags in (None, tags)]
        for profile in (None, *profiles, *(Profile.from_bytes(each.to_bytes()) for each in profiles)):
            for settings in ({}, {"topics": "terms", "curation": _CURATION, "explain": True}):
                list(Extractor(profile=profile, home=home, **settings).extract_many(samples))  # type: ignore[arg-type]
            for method in BUILT_IN.keys() - {"patternrank"}:  # That one would download its model.
                list(Extractor(profile=profile, home=home, method=method).extract_many(samples))
        Rescorer(home=home).rescore(texts[0], [(_SUBJECTS[0], 1.0)])
        draft_topics(([text] for text in texts), len(_SUBJECTS), home=home)


@contextmanager
def _quietly() -> Iterator[None]:
    """What these jobs have to say of their made-up texts would only confuse."""
    logging.disable(logging.INFO)
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)
