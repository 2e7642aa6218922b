import gzip

import pytest

from oncohort.analytics import OncohortError
from oncohort.orchestration.formats import limits
from oncohort.orchestration.formats.text import read_text, stream_lines

TEXT = "PATIENT_ID\tSITE\nP1\tZürich, 5 µg\n"
READERS = {"whole": read_text, "streamed": lambda file, name: "".join(stream_lines(file, name))}


@pytest.fixture(params=READERS)
def reader(request):
    return READERS[request.param]


@pytest.fixture
def saved(tmp_path):
    def save(content, name="data.txt"):
        (tmp_path / name).write_bytes(content)
        return tmp_path / name, name

    return save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_encodings_that_spreadsheets_save(saved, encoding):
    assert read_text(*saved(TEXT.encode(encoding))) == TEXT


def test_utf8_with_a_single_rare_character_is_still_utf8(saved):
    text = "PATIENT_ID\tSTART_DATE\nP1\t\N{MINUS SIGN}30\n"
    assert read_text(*saved(text.encode())) == text


def test_a_byte_order_mark_is_dropped_even_before_a_stray_byte(saved, reader):
    assert reader(*saved("ID\n".encode("utf-8-sig") + b"\xb5\n")).startswith("ID\n")


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_line_end_and_a_byte_order_mark(saved, reader, line_end):
    assert reader(*saved(TEXT.replace("\n", line_end).encode("utf-8-sig"))) == TEXT


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "data.txt is a Git LFS pointer"),
        (b"\n<!DOCTYPE html><html><body>Sign in</body></html>", "data.txt is a web page"),
        (b"PK\x03\x04\x14\x00\x06\x00\x81[Content_Types].xml", "data.txt is not plain text"),
    ],
)
def test_what_stands_in_for_data_is_named(saved, reader, content, message):
    with pytest.raises(OncohortError, match=message):
        reader(*saved(content))


def test_a_gzipped_table_is_read_unless_it_is_cut_off(saved):
    content = gzip.compress(TEXT.encode())
    assert "".join(stream_lines(*saved(content, "data.maf.gz"))) == TEXT
    with pytest.raises(OncohortError, match=r"data\.maf\.gz is cut off"):
        list(stream_lines(*saved(content[:-6], "data.maf.gz")))


def test_input_past_a_limit_is_refused(saved, reader, monkeypatch):
    monkeypatch.setattr(limits, "WHOLE_FILE_BYTES", 10)
    monkeypatch.setattr(limits, "LINE_CHARACTERS", 10)
    with pytest.raises(OncohortError, match=r"data\.txt .* over"):
        reader(*saved(TEXT.encode()))
