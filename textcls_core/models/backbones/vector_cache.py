"""A frozen backbone's vectors, kept on disk by text, so that training again takes seconds."""

import hashlib
import sqlite3
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress

import numpy as np

from textcls_core.models.backbones.backbone import Backbone
from textcls_core.system import paths
from textcls_core.system.derived import TRAINING_VERSION

_MOST_BYTES = 2**29  # of one backbone's file; past that it is begun anew


class VectorCache:
    """A cache that is damaged, or cannot be written, costs only time."""

    def __init__(self, backbone: Backbone) -> None:
        name = hashlib.sha256(
            repr((TRAINING_VERSION, backbone, backbone.is_here and backbone.digest())).encode()
        ).hexdigest()[:32]
        self.path = paths.cache() / f"vectors-{name}.sqlite"

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(self.path)) as database, database:
                database.execute("PRAGMA synchronous = OFF")
                database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB, crc INTEGER)")
                yield database
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorname != "SQLITE_BUSY":
                self.path.unlink(missing_ok=True)
            raise

    def get(self, keys: Sequence[bytes]) -> dict[bytes, np.ndarray]:
        found = {}
        with suppress(OSError, sqlite3.Error), self._open() as database:
            for key in keys:
                row = database.execute("SELECT vector, crc FROM vectors WHERE key = ?", [key]).fetchone()
                vector, crc = row or (None, None)
                if isinstance(vector, bytes) and crc == zlib.crc32(key + vector):
                    found[key] = np.frombuffer(vector, np.float32)
        return found

    def put(self, vectors: Mapping[bytes, np.ndarray]) -> None:
        rows = [(key, vector.tobytes(), zlib.crc32(key + vector.tobytes())) for key, vector in vectors.items()]
        with suppress(OSError, sqlite3.Error):
            with self._open() as database:
                database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)
            if self.path.stat().st_size > _MOST_BYTES:
                self.path.unlink()
