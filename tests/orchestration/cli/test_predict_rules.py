import json

import openpyxl
import pytest
from scipy.special import logit

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.model_versions import find_version
from oncohort.orchestration.cli.predict import predict
from oncohort.orchestration.demo.effects import TUMOR_EXPRESSION_SHIFTS
from tests.support.cli import in_process


@pytest.fixture(autouse=True)
def genes(demo_workspace, monkeypatch):
    monkeypatch.setenv("ONCOHORT_WORKSPACE", str(demo_workspace.root))
    return [each["name"] for each in find_version(demo_workspace, "tumor_rules").content["rules"]["parents"]]


def scored(*arguments):
    return json.loads(in_process("predict", "tumor_rules", *arguments, "--format", "json"))


def test_new_samples_are_scored_alike_typed_or_from_a_file(genes, tmp_path):
    (tmp_path / "new.csv").write_text(f"New arrays\n\nid;OTHER;{genes[0].lower()}\na;1;0,5\nb;1;20\n")
    low, high = scored("--input", tmp_path / "new.csv")
    assert [low] == [{"sample_id": "a"} | row for row in scored(f"{genes[0]}=0.5")]
    assert (high["probability"] > low["probability"]) == (TUMOR_EXPRESSION_SHIFTS[genes[0]] > 0)


def test_the_contributions_add_up_to_the_change_in_log_odds(genes):
    findings = [f"{genes[0]}=20", f"{genes[1]}=0.5"]
    rows, (known,), (unknown,) = scored(*findings, "--explain"), scored(*findings), scored()
    assert {row["feature"]: row["value"] for row in rows} == {genes[0]: 20, genes[1]: 0.5}
    change = logit(known["probability"]) - logit(unknown["probability"])
    assert sum(row["contribution"] for row in rows) == pytest.approx(change)
    assert scored("--explain") == []


def test_a_sheet_and_its_columns_can_be_named(genes, tmp_path, capsys):
    workbook = openpyxl.Workbook()
    for name, value in [("First", 0.5), ("Second", 20)]:
        for row in [["probe_1", "Array"], [value, name]]:
            (workbook[name] if name in workbook else workbook.create_sheet(name)).append(row)
    workbook.save(tmp_path / "new.xlsx")
    options = ["--input", tmp_path / "new.xlsx", "--map", f"probe_1={genes[0]}", "--map", "Array=sample_id"]
    (typed,) = scored(f"{genes[0]}=20")
    assert scored(*options, "--sheet", "Second") == [{"sample_id": "Second"} | typed]
    (row,) = scored(*options, "--explain")
    assert (row["sample_id"], row["feature"], row["value"]) == ("First", genes[0], 0.5)
    assert "only the sheet First is read" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"values": ["sex:0=female"]}, "--value does not apply"),
        ({"patterns": ["sex=(.)"]}, "--pattern does not apply"),
        ({"date_order": "day_first"}, "--date-order does not apply"),
        ({"maps": ["id=NOPE"]}, "do not use 'NOPE'"),
        ({"maps": ["barcode=sample_id"]}, "no column 'barcode'"),
        ({"sheet": "Other"}, "no sheet 'Other'"),
        ({"sheet": "Other", "input": None}, "--sheet names a sheet of the --input"),
    ],
)
def test_an_option_that_cannot_be_honoured_is_refused(genes, tmp_path, options, cause):
    (tmp_path / "new.csv").write_text(f"id,{genes[0]}\na,1\n")
    with pytest.raises(OncohortError, match=cause):
        predict("tumor_rules", **{"input": tmp_path / "new.csv"} | options)


def test_a_finding_needs_a_number(genes):
    with pytest.raises(OncohortError, match="needs a number"):
        predict("tumor_rules", [f"{genes[0]}=high"])
