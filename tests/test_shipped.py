import hashlib

from es_ake.extractor import RESULTS_VERSION, Extractor
from es_ake.numeric.npz import DATA
from tests.tagged import DOCUMENTS


def test_new_models_and_word_lists_come_with_a_new_results_version():
    """Otherwise documents would keep the old models' keywords, and look up to date."""
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(DATA.rglob("*.*"))))
    assert (RESULTS_VERSION, digest.hexdigest()[:16]) == (3, "cff2b58beba77d4a")


def test_new_keywords_for_the_samples_come_with_a_new_results_version():
    values = [keyword.value for result in Extractor(top=5).extract_many(DOCUMENTS) for keyword in result.keywords]
    assert (RESULTS_VERSION, hashlib.sha256("\n".join(values).encode()).hexdigest()[:16]) == (3, "265babb652383cf2")


def test_the_shipped_data_is_under_15_mb():
    assert sum(path.stat().st_size for path in DATA.rglob("*")) < 15_000_000
