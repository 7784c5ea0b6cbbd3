import pytest

from es_ake.vocabulary.build import build_vocabulary


@pytest.fixture
def build(tmp_path):
    def build(file, content, name="own", **options):
        (tmp_path / file).write_bytes(content if isinstance(content, bytes) else content.encode())
        return build_vocabulary(name, tmp_path / file, tmp_path / "home", **options)

    return build
