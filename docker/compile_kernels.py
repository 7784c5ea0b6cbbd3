"""Run each path that has kernels once, so that the image holds their machine code."""

import tempfile
from itertools import permutations
from pathlib import Path

from es_ake import Extractor, learn
from es_ake.methods import BUILT_IN
from es_ake.training.profiles.untagged import learn_profile
from es_ake.vocabulary.build import build_vocabulary

for method in BUILT_IN.keys() - {"patternrank"}:  # That one would download its model.
    Extractor(method=method).warm_up()
extractor = Extractor()
extractor.extract("太阳能电池把阳光变成电。")
names = map("".join, permutations("abcde"))
texts = [f"{name}ia sells {name}ite to {name}on. Subscribe to our weekly energy newsletter today." for name in names]
Extractor(profile=learn_profile(texts, extractor)).warm_up()
Extractor(profile=learn(texts, [["Energy"]] * len(texts)).profile, topics="tags").warm_up()
with tempfile.TemporaryDirectory() as home:
    terms = Path(home, "terms.txt")
    terms.write_text("keyword extraction\n")
    build_vocabulary("terms", terms, Path(home), contexts=["economics"])
    Extractor(home=home, context="economics", topics="terms").warm_up()
