"""Users' files in, as streams and records; our own files out, by rename."""

from es_ake.files.atomic import atomic_write
from es_ake.files.fields import field_parts, field_values, tag_list
from es_ake.files.record import Record
from es_ake.files.records import Format, RecordReader
from es_ake.files.streams import FileError, Stream
from es_ake.files.unpacking import open_streams

__all__ = [
    "FileError",
    "Format",
    "Record",
    "RecordReader",
    "Stream",
    "atomic_write",
    "field_parts",
    "field_values",
    "open_streams",
    "tag_list",
]
