"""Writing simulated files, the same to the byte on every run."""

import gzip
import io
import tarfile
from collections.abc import Mapping
from pathlib import Path


def write_if_changed(file: Path, content: bytes) -> Path:
    """Leave an identical file alone, so that a refresh sees no change."""
    if not (file.exists() and file.read_bytes() == content):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
    return file


def write_folder(folder: Path, files: Mapping[str, str]) -> Path:
    for name, text in files.items():
        write_if_changed(folder / name, text.encode())
    return folder


def write_tarball(file: Path, top_folder: str, files: Mapping[str, str]) -> Path:
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as tar:
        for name, text in sorted(files.items()):
            content = text.encode()
            member = tarfile.TarInfo(f"{top_folder}/{name}")
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return write_if_changed(file, gzip.compress(archive.getvalue(), mtime=0))
