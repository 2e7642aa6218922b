"""The largest input that is accepted. Each is well above the biggest public study."""

import csv
import gzip
import zlib
from contextlib import suppress
from pathlib import Path

from oncohort.analytics.errors import OncohortError

GIGABYTE = 10**9

DOWNLOAD_BYTES = 20 * GIGABYTE
UNPACKED_BYTES = 100 * GIGABYTE
ARCHIVE_MEMBERS = 100_000
#: Clinical, meta and panel files are read whole; genomic tables are streamed and have no such limit.
WHOLE_FILE_BYTES = 1 * GIGABYTE
#: Real tables shrink 5 to 40 times when they are gzipped.
GZIP_RATIO = 100
LINE_CHARACTERS = 20_000_000
CELL_CHARACTERS = csv.field_size_limit()
COLUMNS = 500_000
#: Rows times columns, from a sheet's first filled cell to its last. Each takes memory, even if it is empty.
SHEET_CELLS = 20_000_000
LINES_ABOVE_HEADER = 1_000

_HIGHEST_POSSIBLE_RATIO = 1_032


def refuse_large_file(file: Path, name: str) -> None:
    """For a file that is read whole, gzipped or not."""
    size = file.stat().st_size
    if size > WHOLE_FILE_BYTES:
        raise OncohortError(f"{name} is over the limit of {WHOLE_FILE_BYTES // GIGABYTE} GB.")
    if _unpacks_past_limit(file, size):
        raise too_large_unpacked(name)


def refuse_gzip_bomb(file: Path, name: str) -> None:
    """For a file that is streamed, and may be large: its small start must not unpack to a great deal."""
    if _unpacks_past_limit(file, WHOLE_FILE_BYTES // GZIP_RATIO):
        raise OncohortError(
            f"{name} unpacks to over {WHOLE_FILE_BYTES // GIGABYTE} GB, at over {GZIP_RATIO} times its size. "
            "If it is real data, unpack it first."
        )


def too_large_unpacked(name: str) -> OncohortError:
    return OncohortError(f"{name} is over the limit of {WHOLE_FILE_BYTES // GIGABYTE} GB when unpacked.")


def _unpacks_past_limit(file: Path, n_packed_bytes: int) -> bool:
    """Whether the first bytes of a gzipped file hold more than is read whole. Nothing is kept in memory."""
    if file.stat().st_size * _HIGHEST_POSSIBLE_RATIO <= WHOLE_FILE_BYTES:
        return False
    # A file that is not gzipped passes, and damage is for its reader to name.
    with suppress(EOFError, zlib.error, gzip.BadGzipFile), file.open("rb") as raw, gzip.open(raw) as stream:
        while raw.tell() <= n_packed_bytes and stream.read(1 << 20):
            if stream.tell() > WHOLE_FILE_BYTES:
                return True
    return False
