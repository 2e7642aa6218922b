"""The largest input that is accepted. Each is well above the biggest public study."""

from pathlib import Path

from oncohort.analytics.errors import OncohortError

GIGABYTE = 10**9

DOWNLOAD_BYTES = 20 * GIGABYTE
UNPACKED_BYTES = 100 * GIGABYTE
ARCHIVE_MEMBERS = 100_000
#: Clinical, meta and panel files are read whole; genomic tables are streamed and have no such limit.
WHOLE_FILE_BYTES = 1 * GIGABYTE
LINE_CHARACTERS = 20_000_000
COLUMNS = 500_000
LINES_ABOVE_HEADER = 1_000


def refuse_large_file(file: Path, name: str) -> None:
    """For a file that is read whole."""
    if file.stat().st_size > WHOLE_FILE_BYTES:
        raise OncohortError(f"{name} is over the limit of {WHOLE_FILE_BYTES // GIGABYTE} GB.")
