"""What moved between two releases."""

import duckdb
import pytest

from oncohort.analytics.changes import worded
from oncohort.analytics.changes.difference import compare_releases, release_before
from oncohort.analytics.storage.releases import RECORD_FILE, WAREHOUSE_FILE, Release, find_release
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.contracts.tables import analysis_docs, column_definitions
from tests.support.cli import in_process

MARTS = """
    create table studies as select 's' as study_id, 'S' as name, false as is_simulated;
    create table patient_records as select 's' as study_id, * from (
        values ('a', 60, 'male'), ('b', 70, null), ('c', 80, 'male')) as rows(patient_id, age_years, sex);
    create table survival as
        select study_id, patient_id, 'OS' as endpoint, 5.0::double as months, false as event
        from patient_records;
    create table mutations (study_id text, sample_id text, source_gene text, start_position int,
        alternate_allele text, protein_change text, gene text, is_counted bool);
    create table ici_outcomes (study_id text, patient_id text, durable_benefit bool, objective_response bool);
    create table predictions as
        select 'm' as model, 1 as version, study_id, patient_id, null::text as sample_id,
            0.4::double as probability, false as is_predicted_positive
        from patient_records;
"""
ANALYSES = """
    insert into saved_analyses (analysis, definition, title, n_persons)
        select unnest(['moves', 'stays', 'fails', 'is edited']), 'one', 'OS', 3;
    insert into analysis_results (analysis, term, estimate, lower, upper, p_value, n)
        select analysis, '<b>KRAS', 2, 1, 4, 0.04, 3 from saved_analyses;
"""
UPGRADE = "alter table patient_records alter age_years type double; alter table patient_records add msi text;"
EDITS = """
    update patient_records set age_years = 61.5 where patient_id = 'a';
    update patient_records set sex = 'female', age_years = 70 + 1e-9 where patient_id = 'b';
    update patient_records set patient_id = 'd' where patient_id = 'c';
    update survival set patient_id = 'd' where patient_id = 'c';
    update survival set months = 9, event = true where patient_id = 'a';
    update predictions set version = 2;
    update predictions set probability = 0.65, is_predicted_positive = true where patient_id = 'a';
    update analysis_results set estimate = 1.5, lower = 0.8, p_value = 0.2 where analysis = 'moves';
    update saved_analyses set definition = 'two' where analysis = 'is edited';
    update saved_analyses set error = 'Nobody is left.' where analysis = 'fails';
    delete from analysis_results where analysis = 'fails';
"""


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    """Three releases. The first is from before saved analyses, and the second differs only by that."""
    home = Workspace(tmp_path_factory.mktemp("releases"))
    tables = "".join(f"create table {doc['name']} ({column_definitions(doc)});" for doc in analysis_docs())
    steps = [MARTS, UPGRADE + tables + ANALYSES, EDITS]
    counts = dict.fromkeys(["n_patients", "n_samples", "n_mutations", "n_outcomes", "n_events"], 3)
    for number in (1, 2, 3):
        (folder := home.releases / f"0000{number}-20260101").mkdir(parents=True)
        with duckdb.connect(folder / WAREHOUSE_FILE) as connection:
            connection.execute("".join(steps[:number]))
        release = Release(
            **dict.fromkeys(["code_version", "fingerprint", "gene_reference", "warehouse_checksum"], ""),
            **{name: {} for name in ("models", "landings", "tables")},
            folder=folder,
            release_id=folder.name,
            published_at="2026-01-01T00:00:00+00:00",
            studies={"s": {"source": "table", "checksum": "", "version": None, **counts}},
            changes={"studies": {}, "models": {}},
        )
        (folder / RECORD_FILE).write_text(release.to_json())
    home.current.symlink_to(folder)
    return home


def test_patients_fields_predictions_and_estimates(workspace):
    current = find_release(workspace)
    found = compare_releases(release_before(workspace, current), current)
    assert found.studies["s"]["patients"] == {"added": 1, "removed": 1, "changed": 2}
    assert worded.fields_table(found).to_numpy().tolist() == [
        ["s", "OS", 1, 0, 0, "a: 5 months, censored → 9 months, event"],
        ["s", "age_years", 1, 0, 0, "a: 60 → 61.5"],
        ["s", "sex", 0, 1, 0, "b: unknown → female"],
    ]
    assert worded.predictions_table(found).to_numpy().tolist() == [["m", "1 → 2", 0, 0, 1, "0.25", "0.25", 1]]
    assert found.analyses["state"].tolist() == ["failed", "edited", "moved", "same"]
    assert worded.estimates_table(found, "moves")[0].to_numpy().tolist() == [
        ["<b>KRAS", "2.00 (1.00 to 4.00)", "1.50 (0.80 to 4.00)", "0.040 → 0.20", "3"]
    ]


def test_the_command_takes_none_one_or_two_releases(workspace, monkeypatch):
    monkeypatch.setenv("ONCOHORT_WORKSPACE", str(workspace.root))
    latest = in_process("diff", "--patients")
    assert "From release 00002" in latest and "fails: no result. Nobody is left." in latest
    assert ["s", "c", "removed"] in [line.split() for line in latest.splitlines()]
    assert "From release 00001" in in_process("diff", "00001-20260101")
    upgrade = in_process("diff", 1, 2)
    assert "Patients: no change" in upgrade and "1 field (msi)" in upgrade and "moves: new" in upgrade
    assert "moves: removed" in in_process("diff", 2, 1)


def test_the_first_release_is_not_compared_with_another(workspace):
    first = find_release(workspace, "1")
    found = compare_releases(release_before(workspace, first), first)
    assert "is the first" in worded.heading(found) and found.studies["s"]["patients"]["added"] == 3
