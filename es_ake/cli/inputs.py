"""The options of every command that reads documents from files."""

import dataclasses
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Annotated

from typer import Option

from es_ake.files import Format, RecordReader

Encoding = Annotated[str | None, Option(help="The files' text encoding, such as cp1252.  [default: utf-8]")]


@dataclasses.dataclass
class InputOptions:
    """How files hold their documents."""

    input_format: Annotated[Format, Option(help="auto goes by a known suffix, or else by the start.")] = Format.AUTO
    encoding: Encoding = None

    def reader(self, paths: Sequence[Path], fields: Collection[str] = ()) -> RecordReader:
        """The records of `paths`, or of standard input where there is none."""
        return RecordReader(paths, fields, self.input_format, self.encoding)
