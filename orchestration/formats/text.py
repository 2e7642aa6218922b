"""Text out of users' files."""

import gzip
import io
import zlib
from collections.abc import Generator
from pathlib import Path
from typing import Any

from bs4.dammit import UnicodeDammit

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
    """The whole of a file that was typed or saved from a spreadsheet: UTF-8, UTF-16 or Windows-1252."""
    name = name or str(file)
    refuse_placeholder(file, name)
    limits.refuse_large_file(file, name)
    if not (content := file.read_bytes()):
        return ""
    found = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"])
    # `markup` is the bytes without a byte order mark.
    text = _decoded(io.BytesIO(found.markup), found.original_encoding or "utf-8").read()
    _refuse_binary(text, name)
    return text


def stream_lines(file: Path, name: str) -> Generator[str]:
    """The lines of a genomic table of any size, gzipped or not.

    What is kept from these tables is ASCII, so a stray byte in an annotation does not stop the file.
    """
    refuse_placeholder(file, name)
    opener = gzip.open if file.suffix.lower() == ".gz" else open
    try:
        with _decoded(opener(file, "rb"), "utf-8-sig") as stream:
            while line := stream.readline(limits.LINE_CHARACTERS + 1):
                if len(line) > limits.LINE_CHARACTERS:
                    raise OncohortError(f"{name} has a line of over {limits.LINE_CHARACTERS:,} characters.")
                _refuse_binary(line, name)
                yield line
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise OncohortError(f"{name} is cut off or damaged ({error}).") from None


def _decoded(stream: Any, encoding: str) -> io.TextIOWrapper:
    """The one place where a user's bytes become text. Every kind of line end becomes a newline."""
    return io.TextIOWrapper(stream, encoding, errors="replace")


def _refuse_binary(text: str, name: str) -> None:
    if "\0" in text[:16]:
        raise OncohortError(f"{name} is not plain text. Save it as tab-separated UTF-8 text.")
