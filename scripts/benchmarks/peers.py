"""The extractors that people could install instead, each as a function from a text to its ten best keywords."""

import warnings
from collections.abc import Callable

Peer = Callable[[str], list[str]]


def yake(language: str = "en") -> Peer:
    from yake import KeywordExtractor

    extractor = KeywordExtractor(lan=language, top=10)
    return lambda text: [phrase for phrase, _ in extractor.extract_keywords(text)]


def yake_rust(language: str = "en") -> Peer:
    from yake_rust import Yake

    extractor = Yake(language=language)
    return lambda text: [phrase for phrase, _ in extractor.get_n_best(text, n=10)]


def rakun2() -> Peer:
    with warnings.catch_warnings(action="ignore"):
        from rakun2 import RakunKeyphraseDetector

    settings = {"num_keywords": 10, "merge_threshold": 1.1, "alpha": 0.3, "token_prune_len": 3}
    extractor = RakunKeyphraseDetector(settings, verbose=False)
    return lambda text: [phrase for phrase, _ in extractor.find_keywords(text, input_type="string")]


PEERS = {"yake": yake, "yake-rust": yake_rust, "rakun2": rakun2}
