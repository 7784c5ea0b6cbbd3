import pytest

from es_ake import Extractor


@pytest.fixture(scope="package")
def extractor(tmp_path_factory):
    return Extractor(home=tmp_path_factory.mktemp("home"))
