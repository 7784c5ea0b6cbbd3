import io
import json
import logging
from typing import NamedTuple

import pytest

from es_ake.cli.main import main


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def es_ake(monkeypatch, capsys):
    """Runs the command line in this process."""
    log = logging.getLogger("es_ake")
    level = log.level

    def run(*arguments, stdin=""):
        monkeypatch.setattr(log, "handlers", [])
        monkeypatch.setattr(log, "propagate", True)
        monkeypatch.setattr("sys.argv", ["es-ake", *map(str, arguments)])
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        with pytest.raises(SystemExit) as stopped:
            main()
        return Run(stopped.value.code or 0, *capsys.readouterr())

    yield run
    log.setLevel(level)
