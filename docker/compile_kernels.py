"""Run each path that has kernels once, so that the image holds their machine code."""

from es_ake import Extractor, learn
from es_ake.methods import BUILT_IN
from es_ake.training.profiles.untagged import learn_profile

for method in BUILT_IN.keys() - {"patternrank"}:  # That one would download its model.
    Extractor(method=method).warm_up()
extractor = Extractor()
extractor.extract("太阳能电池把阳光变成电。")
texts = [f"Report {number} is on solar panels. Subscribe to our weekly newsletter today." for number in range(100)]
Extractor(profile=learn_profile(texts, extractor)).warm_up()
learn(texts, [["Energy"]] * len(texts))
