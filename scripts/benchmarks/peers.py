"""The extractors that people could install instead, each as a function from a text to its ten best keywords."""

import warnings
from collections.abc import Callable

Peer = Callable[[str], list[str]]


def yake(language: str = "en") -> Peer:
    from yake import KeywordExtractor

    extractor = KeywordExtractor(lan=language, top=10)
    return lambda text: [phrase for phrase, _ in extractor.extract_keywords(text)]


def yake_rust(language: str = "en", words: int = 3) -> Peer:
    from yake_rust import Yake

    extractor = Yake(language=language, ngrams=words)
    return lambda text: [phrase for phrase, _ in extractor.get_n_best(text, n=10)]


def rakun2() -> Peer:
    with warnings.catch_warnings(action="ignore"):
        from rakun2 import RakunKeyphraseDetector

    settings = {"num_keywords": 10, "merge_threshold": 1.1, "alpha": 0.3, "token_prune_len": 3}
    extractor = RakunKeyphraseDetector(settings, verbose=False)
    return lambda text: [phrase for phrase, _ in extractor.find_keywords(text, input_type="string")]


def tf_idf(texts: list[str], language: str = "en") -> list[list[str]]:
    """Each text's keywords by scikit-learn's TF-IDF of one and two words. No other peer sees the collection."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    stop_words = "english" if language == "en" else None
    vectoriser = TfidfVectorizer(ngram_range=(1, 2), min_df=2, max_df=0.5, stop_words=stop_words)
    weights, terms = vectoriser.fit_transform(texts), vectoriser.get_feature_names_out()
    return [terms[row.indices[(-row.data).argsort(kind="stable")[:10]]].tolist() for row in weights]


PEERS = {"yake": yake, "yake-rust": yake_rust, "rakun2": rakun2}
