from pathlib import Path

import pytest

from es_ake.vocabulary.build import build_vocabulary
from tests.cli.conftest import es_ake  # noqa: F401

SAMPLE_TOPICS = Path(__file__).parents[2] / "scripts/samples/topics.csv"
DESK = """id,label,synonyms,broader
1,Transport,,
2,Electric vehicles,electric car|EV,Transport.
3,Railways,train,Ｔｒａｎｓｐｏｒｔ
4,Cycling,bicycle,transport
5,Remote work,work from home,
6,Convention on the Rights of the Child,,
7,"Crime, law and justice",,
8,Net zero,,Environment
9,Music,,
10,Kubernetes,,
11,Datasets,,
"""


@pytest.fixture(scope="session")
def topic_home(tmp_path_factory):
    """A home with the lists `desk` and `subjects`."""
    home = tmp_path_factory.mktemp("topics")
    (home / "desk.csv").write_text(DESK, "utf-8")
    build_vocabulary("desk", home / "desk.csv", home)
    build_vocabulary("subjects", SAMPLE_TOPICS, home)
    return home


@pytest.fixture
def home(topic_home, monkeypatch):
    monkeypatch.setenv("ES_AKE_HOME", str(topic_home))
    return topic_home
