import io
import random
import tarfile

import pytest

from oncohort.analytics import OncohortError
from oncohort.orchestration.formats import limits
from oncohort.orchestration.formats.archives import unpack

CONTENT = random.Random(0).randbytes(30_000)


def tarball(*names, compression="gz", kind=tarfile.REGTYPE):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode=f"w:{compression}") as archive:
        for name in names:
            member = tarfile.TarInfo(name)
            member.type, member.size = kind, len(CONTENT) if kind == tarfile.REGTYPE else 0
            archive.addfile(member, io.BytesIO(CONTENT))
    return stream.getvalue()


@pytest.fixture
def unpacked(tmp_path):
    def run(content):
        (tmp_path / "in.tar.gz").write_bytes(content)
        unpack(tmp_path / "in.tar.gz", tmp_path / "out", "study.tar.gz")
        return tmp_path / "out"

    return run


@pytest.mark.parametrize("compression", ["", "gz", "bz2", "xz"])
def test_a_tarball_is_known_by_its_content_and_not_its_name(unpacked, compression):
    folder = unpacked(tarball("./study/case_lists/a.txt", compression=compression))
    assert (folder / "study" / "case_lists" / "a.txt").read_bytes() == CONTENT


@pytest.mark.parametrize("kept", [0, 5, 200, 20_000, -20, -1])
def test_a_tarball_cut_off_anywhere_is_refused(unpacked, kept):
    with pytest.raises(OncohortError, match=r"study\.tar\.gz is cut off"):
        unpacked(tarball("study/a.txt", "study/b.txt")[:kept])


def test_one_changed_byte_is_noticed(unpacked):
    content = bytearray(tarball("study/a.txt"))
    content[15_000] ^= 1
    with pytest.raises(OncohortError, match="damaged"):
        unpacked(content)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"version https://git-lfs.github.com/spec/v1\n", "is a Git LFS pointer"),
        (b"<html><body>Are you a robot?</body></html>", "is a web page"),
        (b"PATIENT_ID\tAGE\n" * 100, "not a tarball"),
    ],
    ids=["pointer", "page", "table"],
)
def test_something_else_is_named(unpacked, content, message):
    with pytest.raises(OncohortError, match=message):
        unpacked(content)


@pytest.mark.parametrize("name", ["../escaped", "study/../../escaped", "{parent}/escaped"])
def test_a_member_that_leaves_the_folder_is_refused(unpacked, tmp_path, name):
    with pytest.raises(OncohortError, match="escaped' leaves the folder"):
        unpacked(tarball(name.format(parent=tmp_path)))
    assert not (tmp_path / "escaped").exists()


@pytest.mark.parametrize("kind", [tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.FIFOTYPE])
def test_links_and_devices_are_refused(unpacked, kind):
    with pytest.raises(OncohortError, match="'study/a' is a link or device"):
        unpacked(tarball("study/a", kind=kind))


def test_a_member_below_a_file_is_refused(unpacked):
    with pytest.raises(OncohortError, match="'study/a/b' cannot be unpacked"):
        unpacked(tarball("study/a", "study/a/b"))


@pytest.mark.parametrize(("limit", "value"), [("ARCHIVE_MEMBERS", 1), ("UNPACKED_BYTES", len(CONTENT))])
def test_nothing_past_a_limit_is_written(unpacked, tmp_path, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(OncohortError, match="over the limit"):
        unpacked(tarball("a", "b"))
    assert [file.name for file in (tmp_path / "out").iterdir()] == ["a"]
