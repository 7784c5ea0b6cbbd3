"""Ids for records that have none, which are the same each time that a file is read."""

import sqlite3
from base64 import urlsafe_b64encode
from hashlib import blake2b
from pathlib import PurePath

_DIGEST_BYTES = 15
_CACHE_KIB = 64_000


class RecordIds:
    """Derives an id from a file's name, a record's bytes, and how many equal records came before it.

    Lines and folders play no part, so the ids stay when a file is moved or a bad line is taken out.
    """

    def __init__(self) -> None:
        # A nameless database moves to a temporary file once it outgrows its cache, so memory stays bounded.
        self._seen = sqlite3.connect("")
        self._seen.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
        self._seen.execute("CREATE TABLE seen (digest BLOB PRIMARY KEY, copies INTEGER) WITHOUT ROWID")

    def next(self, file: str, content: bytes) -> str:
        """The id of the next record."""
        name = PurePath(file).name.encode(errors="backslashreplace")
        digest = blake2b(b"%b\0%b" % (name, content), digest_size=_DIGEST_BYTES).digest()
        key = urlsafe_b64encode(digest).decode()
        if self._seen.execute("INSERT OR IGNORE INTO seen VALUES (?, 1)", [digest]).rowcount:
            return key
        self._seen.execute("UPDATE seen SET copies = copies + 1 WHERE digest = ?", [digest])
        [copies] = self._seen.execute("SELECT copies FROM seen WHERE digest = ?", [digest]).fetchone()
        return f"{key}-{copies}"

    def close(self) -> None:
        """Forget the records."""
        self._seen.close()
