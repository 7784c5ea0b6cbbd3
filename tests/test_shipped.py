import hashlib

from es_ake.extractor import RESULTS_VERSION
from es_ake.shipped import DATA


def test_new_models_come_with_a_new_results_version():
    """Otherwise documents would keep the old models' keywords, and look up to date."""
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(DATA.rglob("*.np[yz]"))))
    assert (RESULTS_VERSION, digest.hexdigest()[:16]) == (2, "4cebc803cef26f1d")


def test_the_shipped_data_is_under_15_mb():
    assert sum(path.stat().st_size for path in DATA.rglob("*")) < 15_000_000
