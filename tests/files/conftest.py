import pytest

from es_ake.files import RecordReader


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("records")

    def read(name, content, **options):
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(RecordReader([folder / name], **options))

    return read
