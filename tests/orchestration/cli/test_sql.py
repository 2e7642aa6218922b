import csv
import json

import pytest

from oncohort.analytics.storage.workspace import Workspace
from tests.support.cli import in_process, oncohort, one_error, rows


@pytest.fixture(autouse=True)
def in_the_demo(demo_workspace, monkeypatch):
    monkeypatch.setenv("ONCOHORT_WORKSPACE", str(demo_workspace.root))


def as_json(query):
    return json.loads(in_process("sql", query, "--format", "json"))


def test_the_three_formats():
    query = "-- a comment first\nselect 'a' as name, 1.5 as size, true as flag, null as gap"
    assert as_json(query) == [{"name": "a", "size": 1.5, "flag": True, "gap": None}]
    assert in_process("sql", query, "--format", "csv") == "name,size,flag,gap\na,1.5,true,\n"
    assert in_process("sql", query).splitlines()[2].split() == [
        "a",
        "1.5",
        "true",
        "NULL",
    ]


def test_json_stays_valid_and_whole():
    assert as_json("select 'nan'::double as a, 2 as a") == [{"a": None, "a_1": 2}]
    assert as_json("from patients where false") == []


def test_text_stays_text_in_a_spreadsheet_and_a_terminal():
    query = "select '=1+1', '@x', '-', '-2.5', -3, chr(27) || '[2J'"
    (_, row) = csv.reader(in_process("sql", query, "--format", "csv").splitlines())
    assert row[:5] == ["'=1+1", "'@x", "-", "-2.5", "-3"]
    assert "\x1b" not in in_process("sql", query)


def test_a_failed_query_leaves_the_output_file(demo_workspace, tmp_path):
    file = tmp_path / "out.json"
    in_process("sql", "select 1 as n", "--output", file)
    assert "nope" in one_error(oncohort(demo_workspace, "sql", "select error('nope')", "--output", file))
    assert json.loads(file.read_text()) == [{"n": 1}]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["from patient"], "patients"),
        (["delete from patients"], "read-only"),
        ([" "], "empty"),
        (["select 1", "--release", "0"], "no release '0'"),
    ],
)
def test_bad_queries(demo_workspace, arguments, cause):
    result = oncohort(demo_workspace, "sql", *arguments)
    assert one_error(result) and cause in result.stderr


def test_the_workspace_option_goes_before_or_after_the_command(demo_workspace, tmp_path):
    elsewhere = Workspace(tmp_path)
    assert "oncohort init" in one_error(oncohort(elsewhere, "sql", "select 1"))
    assert rows(elsewhere, "--workspace", demo_workspace.root, "sql", "select 1 as n") == [{"n": 1}]
    assert rows(elsewhere, "sql", "select 1 as n", "--workspace", demo_workspace.root) == [{"n": 1}]
