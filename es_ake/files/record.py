"""What every reader of documents gives."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from es_ake.files.fields import field_values
from es_ake.files.streams import place


class Record(Struct):
    """One document, or in a bulk file one action. A text file is one record with the field `text`."""

    file: str
    line: int | None
    """None where the record is the whole file."""
    source: dict[str, Any]
    """The fields, with any `_id` that an export puts beside them."""
    raw: bytes | None = None
    """JSON as the file spells it, on one line, so that a number such as 1.10 can be passed on untouched."""
    is_text: bool = False
    """Whether it was bare text, so that the name `text` is ours."""
    action: str = "index"
    """The bulk action. The `raw` of an update is its whole body, and a delete has no field but `_id`."""
    metadata: dict[str, Any] | None = None
    """What else an export says of the document, such as `routing`, under the names of the bulk API."""

    @property
    def place(self) -> str:
        """The file and line, for messages."""
        return place(self.file, self.line)

    @property
    def is_document(self) -> bool:
        """Whether it is a whole document, and not a change to one."""
        return self.action in ("index", "create")

    def name(self, id_fields: Iterable[str]) -> object:
        """What results call it: the first value in any of these fields, or else its file and line."""
        for field in id_fields:
            for value in field_values(self.source, field):
                if value != "":
                    return value
        return f"{self.file}:{self.line}" if self.line else self.file
