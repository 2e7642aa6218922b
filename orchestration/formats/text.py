"""Text out of users' files."""

import gzip
import io
import zlib
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

from bs4.dammit import EncodingDetector, UnicodeDammit

from oncohort.analytics.errors import OncohortError
from oncohort.orchestration.formats import limits


def refuse_placeholder(file: Path, name: str) -> None:
    """Refuse a Git LFS pointer or a web page, which a failed download leaves in place of the data."""
    with file.open("rb") as stream:
        start = stream.read(200).lstrip().lower()
    if start.startswith(b"version https://git-lfs"):
        raise OncohortError(f"{name} is a Git LFS pointer, not the data. Run `git lfs pull` to fetch it.")
    if start.startswith((b"<!doctype html", b"<html")):
        raise OncohortError(f"{name} is a web page, not the data.")


def read_text(file: Path, name: str | None = None) -> str:
    return "".join(limited_lines(file, name or str(file)))


def limited_lines(file: Path, name: str) -> Generator[str]:
    """The lines of a file whose content will be held in memory."""
    limits.refuse_large_file(file, name)
    return stream_lines(file, name)


def stream_lines(file: Path, name: str) -> Generator[str]:
    """The lines of a file of any size, gzipped or not, in UTF-8, UTF-16 or Windows-1252."""
    refuse_placeholder(file, name)
    limits.refuse_gzip_bomb(file, name)
    opener = gzip.open if file.suffix.lower() == ".gz" else open
    try:
        with opener(file, "rb") as stream:
            for line in _decoded_lines(stream):
                if len(line) > limits.LINE_CHARACTERS:
                    raise OncohortError(f"{name} has a line of over {limits.LINE_CHARACTERS:,} characters.")
                if "\0" in line[:16]:
                    raise OncohortError(f"{name} is not plain text. Save it as tab-separated UTF-8 text.")
                yield line
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise OncohortError(f"{name} is cut off or damaged ({error}).") from None


def _decoded_lines(stream: Any) -> Iterator[str]:
    """The one place where a user's bytes become text, so that an ID reads the same in every file."""
    start = stream.read(4)
    unmarked, marked_as = EncodingDetector.strip_byte_order_mark(start)
    stream.seek(len(start) - len(unmarked))
    # Latin-1 keeps every byte, for UnicodeDammit to read.
    with io.TextIOWrapper(stream, marked_as or "latin-1", errors="replace") as text:
        while line := text.readline(limits.LINE_CHARACTERS + 1):
            if marked_as or line.isascii() or len(line) > limits.LINE_CHARACTERS:
                yield line
            else:
                yield UnicodeDammit(line.encode("latin-1"), ["utf-8", "cp1252"]).unicode_markup or ""
