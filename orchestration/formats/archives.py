"""Unpacking a tarball that nobody has vouched for."""

import lzma
import shutil
import tarfile
import zlib
from collections.abc import Iterator
from gzip import BadGzipFile
from pathlib import Path, PurePosixPath
from typing import IO

from oncohort.analytics.errors import OncohortError
from oncohort.orchestration.formats import limits
from oncohort.orchestration.formats.text import refuse_placeholder

_DAMAGE = (tarfile.TarError, EOFError, zlib.error, lzma.LZMAError, BadGzipFile)


def unpack(tarball: Path, folder: Path, name: str) -> None:
    """Write a tarball's files into an empty folder. `name` is what messages call the tarball."""
    for path, content in _members(tarball, name):
        target = folder / path
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with target.open("wb") as stream:
                shutil.copyfileobj(content, stream)
        except _DAMAGE as error:
            raise _damaged(name, error) from None
        except OSError as error:
            raise OncohortError(f"{name}: its member '{path}' cannot be unpacked ({error}).") from None


def _members(tarball: Path, name: str) -> Iterator[tuple[PurePosixPath, IO[bytes]]]:
    refuse_placeholder(tarball, name)
    limits.refuse_gzip_bomb(tarball, name)
    total_bytes = 0
    try:
        with tarfile.open(tarball) as archive:
            for count, member in enumerate(archive, start=1):
                total_bytes += member.size
                if count > limits.ARCHIVE_MEMBERS or total_bytes > limits.UNPACKED_BYTES:
                    raise OncohortError(
                        f"{name} is over the limit of {limits.ARCHIVE_MEMBERS:,} files "
                        f"or {limits.UNPACKED_BYTES // limits.GIGABYTE} GB unpacked."
                    )
                path = PurePosixPath(member.name)
                if path.is_absolute() or ".." in path.parts:
                    raise OncohortError(f"{name} is refused: its member '{member.name}' leaves the folder.")
                if member.isdir():
                    continue
                if not member.isfile():
                    raise OncohortError(f"{name} is refused: its member '{member.name}' is a link or device.")
                if content := archive.extractfile(member):
                    yield path, content
            # The compressed stream's own checksum is only compared at its very end.
            while archive.fileobj and archive.fileobj.read(1 << 20):
                pass
    except _DAMAGE as error:
        raise _damaged(name, error) from None


def _damaged(name: str, error: Exception) -> OncohortError:
    cause = str(error).splitlines()[0].rstrip(":")
    return OncohortError(f"{name} is cut off, damaged or not a tarball ({cause}). Get a fresh copy.")
