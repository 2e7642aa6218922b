"""No command writes over what it, or the workspace, reads."""

import os
import shutil
from pathlib import Path

import pytest

from oncohort.analytics.errors import OncohortError
from oncohort.orchestration.cli import models
from oncohort.orchestration.cli.classify import classify
from oncohort.orchestration.cli.documents import report, reproduce
from oncohort.orchestration.cli.output_file import OutputFile
from oncohort.orchestration.cli.predict import predict
from oncohort.orchestration.cli.sql import sql

TABLE = "id,tmb\na,12\n"
SETTINGS = """format_version = 1
studies.ours = { source = "table", path = "data.csv", maf = "calls.maf" }
studies.tumors = { source = "tumors", path = "sheet.csv" }
models.rules = { kind = "rules", study = "ours", expected_file = "genes.txt" }
"""
COMMANDS = {
    "predict": lambda file: predict("ici_benefit", output=file),
    "classify": lambda file: classify(Path("tumor.vcf"), file),
    "sql": lambda file: sql("select 1", output=file),
    "report": lambda file: report("any", file),
    "reproduce": reproduce,
    "models list": lambda file: models.list_versions(output=file),
    "models card": lambda file: models.card("ici_benefit", file),
    "models export": lambda file: models.export("tan_evidence", file),
    "models predictions": lambda file: models.predictions("ici_benefit", output=file),
}


@pytest.fixture(autouse=True)
def workspace(demo_workspace, tmp_path, monkeypatch):
    """The current folder: the demo's release and models, under settings that name the user's files."""
    for name in ("releases", "models"):
        shutil.copytree(demo_workspace.root / name, tmp_path / name)
    (tmp_path / "current").symlink_to(demo_workspace.current.readlink())
    (tmp_path / "oncohort.toml").write_text(SETTINGS)
    (tmp_path / "sheet.csv").write_text("sample,vcf,target\nt,listed.vcf,30\n")
    for name in ("data.csv", "calls.maf", "genes.txt", "listed.vcf", "new.csv"):
        (tmp_path / name).write_text(TABLE)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("ONCOHORT_WORKSPACE", str(tmp_path))


def test_the_input_is_refused_by_any_spelling_or_link(tmp_path):
    Path("soft.csv").symlink_to("new.csv")
    Path("hard.csv").hardlink_to("new.csv")
    Path("here").symlink_to(".")
    for name in ["new.csv", tmp_path / "new.csv", "~/new.csv", "here/new.csv", "soft.csv", "hard.csv"]:
        for input, output in [(Path("new.csv"), Path(name)), (Path(name), Path("new.csv"))]:
            with pytest.raises(OncohortError, match="is the input"):
                predict("ici_benefit", input=input, output=output)
    assert Path("new.csv").read_text() == TABLE


def test_classify_refuses_each_of_its_inputs():
    (output := Path("out.vcf")).symlink_to("new.csv")
    for option in ("vcf", "segments", "bed", "reference"):
        with pytest.raises(OncohortError, match="is the input"):
            classify(**{"vcf": Path("tumor.vcf"), "output": output, option: Path("new.csv")})


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_spares_a_study_and_the_workspace(command):
    with pytest.raises(OncohortError, match="an input of the study ours"):
        COMMANDS[command](Path("calls.maf"))
    with pytest.raises(OncohortError, match="part of the workspace"):
        COMMANDS[command](Path("models/new.maf"))
    assert Path("calls.maf").read_text() == TABLE


def test_what_else_is_refused():
    os.mkfifo("pipe")
    Path("models/link").symlink_to("../new.csv")
    own = [
        "oncohort.toml",
        "current/warehouse.duckdb",
        "cohorts/a.json",
        "models/link",
        "raw/a",
        "landing/a",
        ".oncohort/a",
    ]
    causes = {
        "genes.txt": "the model rules",
        "listed.vcf": "the study tumors",
        "pipe": "not an ordinary",
        ".": "is a folder",
    }
    for name, cause in (dict.fromkeys(own, "part of the workspace") | causes).items():
        with pytest.raises(OncohortError, match=cause):
            OutputFile(Path(name), make_folder=True)


def test_a_study_that_lacks_one_file_keeps_the_others():
    Path("calls.maf").unlink()
    with pytest.raises(OncohortError, match="the study ours"):
        OutputFile(Path("data.csv"))


def test_a_query_spares_the_files_that_it_reads():
    for query in [
        "from 'new.csv'",
        "from read_csv('ne' || '*.csv')",
        "select content from read_text('new.csv')",
    ]:
        with pytest.raises(OncohortError, match="read by the query"):
            sql(query, output=Path("new.csv"))
    assert Path("new.csv").read_text() == TABLE
    assert not list(Path().glob(".new.csv*"))


def test_an_earlier_result_is_replaced_through_its_link():
    Path("link.csv").symlink_to("new.csv")
    sql("select tmb from 'data.csv'", output=Path("link.csv"))
    assert Path("link.csv").is_symlink()
    assert Path("new.csv").read_text() == "tmb\n12\n"
