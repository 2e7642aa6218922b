"""What the readers of CEL and CDF files share."""

import gzip
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from oncohort.analytics.errors import OncohortError
from oncohort.orchestration.formats import limits
from oncohort.orchestration.formats.text import refuse_placeholder

#: The largest expression arrays have 7 million.
MAX_CELLS = 50_000_000


@contextmanager
def content_of(file: Path, kind: str) -> Iterator[bytes]:
    """The bytes of a file, gzipped or not. What goes wrong in parsing them is reported as damage."""
    refuse_placeholder(file, str(file))
    limits.refuse_large_file(file, str(file))
    try:
        with gzip.open(file) if file.suffix.lower() == ".gz" else file.open("rb") as stream:
            content = stream.read()
        yield content
    except (EOFError, LookupError, ValueError, gzip.BadGzipFile, struct.error, zlib.error) as error:
        raise OncohortError(f"{file} is cut off, damaged, or not a {kind} file ({error}).") from None


def checked_shape(n_rows: int, n_columns: int) -> tuple[int, int]:
    if min(n_rows, n_columns) < 1 or n_rows * n_columns > MAX_CELLS:
        raise ValueError(f"it claims {n_columns:,} x {n_rows:,} cells")
    return n_rows, n_columns


class Cursor:
    """Reads fields one after another. `order` is '<' or '>', as in `struct`."""

    def __init__(self, content: bytes, order: str) -> None:
        self.content, self.order, self.at = content, order, 0

    def fields(self, layout: str) -> tuple[Any, ...]:
        values = struct.unpack_from(self.order + layout, self.content, self.at)
        self.at += struct.calcsize(self.order + layout)
        return values

    def number(self) -> int:
        return int(self.fields("I")[0])

    def string(self) -> bytes:
        return bytes(self.fields(f"{self.number()}s")[0])

    def wide_string(self) -> str:
        return str(self.fields(f"{2 * self.number()}s")[0], "utf-16-be")

    def array(self, layout: Any, count: int) -> np.ndarray:
        values = np.frombuffer(self.content, layout, count, self.at)
        self.at += values.nbytes
        return values
