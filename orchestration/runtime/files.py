"""Writes that are never seen half done, and fingerprints that tell when files have changed."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any


@contextmanager
def replacing(file: Path) -> Iterator[Path]:
    """A draft to write, which replaces the file in one step unless the block fails."""
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".{file.name}.{os.getpid()}")
    try:
        yield draft
        with draft.open("rb") as stream:
            os.fsync(stream.fileno())
        if file.exists():
            shutil.copymode(file, draft)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def write_text(file: Path, text: str) -> None:
    with replacing(file) as draft:
        draft.write_text(text, encoding="utf-8")


def write_json(file: Path, content: Any) -> None:
    write_text(file, json.dumps(content, indent=2) + "\n")


def read_cache(file: Path) -> dict[str, Any]:
    """A JSON file that can be made again, so that a lost or damaged one reads as empty."""
    try:
        return dict(json.loads(file.read_text(encoding="utf-8")))
    except (FileNotFoundError, TypeError, ValueError):
        return {}


def remove_tree(folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)


@contextmanager
def temporary_folder(folder: Path) -> Iterator[Path]:
    """An empty folder under a fixed name, so that the next run clears what a killed one left."""
    remove_tree(folder)
    folder.mkdir(parents=True)
    try:
        yield folder
    finally:
        remove_tree(folder)


def visible_files(folder: Path) -> list[Path]:
    """The files below a folder, without hidden ones such as `.git` and macOS's `._*`."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith((".", "__"))]
        found += [Path(parent, name) for name in names if not name.startswith(".")]
    return sorted(file for file in found if file.is_file())


def checksum(file: Path, algorithm: str = "sha256") -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, algorithm).hexdigest()


def fingerprint(*parts: Any) -> str:
    """A short, stable name for any JSON-able content."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:20]


def write_signature(file: Path) -> list[int]:
    """Changes whenever the file is written, even with the same content."""
    status = file.stat()
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]


def checksums(inputs: Iterable[Path], memo_file: Path, algorithm: str = "sha256") -> list[str]:
    """The checksum of each file. One whose size and times are as in the memo is not read again."""
    memo = read_cache(memo_file)
    entries: dict[str, list[Any]] = {}
    for file in inputs:
        signature = write_signature(file)
        known_signature, known_checksum = memo.get(str(file), (None, None))
        entries[str(file)] = [
            signature,
            known_checksum if known_signature == signature else checksum(file, algorithm),
        ]
    if entries != memo:
        # `status` also runs for users who may only read the workspace.
        with suppress(PermissionError):
            write_json(memo_file, entries)
    return [digest for _, digest in entries.values()]


def package_folder(package: str) -> Path:
    """Of a package such as `oncohort.analytics.rules`, which is not imported for this."""
    namespace, top, *below = package.split(".")
    return Path(str(files(f"{namespace}.{top}")), *below)


@cache
def code_fingerprint(*packages: str) -> str:
    """Changes with the code or seeds of these packages and modules."""
    folders = map(package_folder, packages)
    code = [file for folder in folders for file in visible_files(folder) or [folder.with_suffix(".py")]]
    return fingerprint([checksum(file) for file in code if file.suffix in {".py", ".sql", ".yml", ".csv"}])


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
