import pytest

from es_ake.text.batch import read_batch


@pytest.fixture(scope="package")
def classify():
    return lambda classifier, *texts: classifier.classify(read_batch(texts, "en"))
