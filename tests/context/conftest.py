import pytest

from es_ake.stages.reading import Reader


@pytest.fixture(scope="package")
def classify():
    reader = Reader("en", 10**7)
    return lambda classifier, *texts: classifier.classify(reader.batch(texts, "en"))
