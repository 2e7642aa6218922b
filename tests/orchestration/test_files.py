import hashlib
import os

import pytest

from oncohort.orchestration.runtime.console import printable
from oncohort.orchestration.runtime.files import checksums, read_cache, write_text


def test_a_write_that_fails_leaves_the_old_file_and_no_draft(tmp_path):
    file = tmp_path / "settings"
    write_text(file, "old")
    with pytest.raises(UnicodeEncodeError):
        write_text(file, "\ud800")
    assert file.read_text() == "old"
    assert list(tmp_path.iterdir()) == [file]


def test_a_replaced_file_keeps_its_permissions(tmp_path):
    file = tmp_path / "settings"
    file.touch(mode=0o600)
    write_text(file, "new")
    assert file.stat().st_mode & 0o777 == 0o600


def test_a_checksum_follows_an_edit_that_keeps_the_size(tmp_path):
    file, memo = tmp_path / "data", tmp_path / "memo.json"
    for second, content in enumerate([b"one", b"two"]):
        file.write_bytes(content)
        os.utime(file, (second, second))
        assert checksums([file], memo) == [hashlib.sha256(content).hexdigest()]


@pytest.mark.parametrize("content", [b"", b'{"url": ', b"\xff\x00", b"[1]", b"null"])
def test_a_damaged_cache_reads_as_empty(tmp_path, content):
    (tmp_path / "cache.json").write_bytes(content)
    assert read_cache(tmp_path / "cache.json") == {}


def test_text_from_a_file_cannot_steer_the_terminal():
    assert printable("a\x1b[2J\tb\r\n") == "a\N{REPLACEMENT CHARACTER}[2J\tb\N{REPLACEMENT CHARACTER}\n"
