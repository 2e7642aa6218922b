import json
import shutil
from dataclasses import replace

import pandas as pd
import pytest

from oncohort.analytics import OncohortError
from oncohort.analytics.models.store import load_model
from oncohort.analytics.records import patient_records
from oncohort.analytics.releases import RECORD_FILE, kept_releases
from oncohort.analytics.workspace import FORMAT_VERSION, Workspace
from oncohort.orchestration.training import (
    current_versions_are_intact,
    model_tables,
    purge_study,
    train_model,
)
from oncohort.orchestration.training.tables import declared_columns
from tests.analytics.models.marts import QUICK_TAN, marts, study

NAME = QUICK_TAN.name


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path)


def refresh(workspace, *studies, spec=QUICK_TAN, overlaps=()):
    """Train, and publish a release record that names the result."""
    entry = train_model(workspace, marts(*studies, overlaps=overlaps), spec)
    folder = workspace.releases / str(len(kept_releases(workspace)))
    folder.mkdir(parents=True)
    record = dict.fromkeys(["release_id", "published_at", "code_version", "fingerprint"], folder.name)
    record |= {"format_version": FORMAT_VERSION, "studies": {}, "models": {spec.name: entry}}
    (folder / RECORD_FILE).write_text(json.dumps(record))
    workspace.current.unlink(missing_ok=True)
    workspace.current.symlink_to(folder)
    return entry


def test_a_new_version_comes_only_with_new_data_or_settings(workspace):
    first = refresh(workspace, study("a"))
    assert first["note"].startswith("version 1, 120 patients, cross-validated AUC 0.")
    assert refresh(workspace, study("a")) == first
    assert refresh(workspace, study("a"), study("skin", cancer_type="melanoma"))["current"] == 1
    assert refresh(workspace, study("a"), study("b"))["current"] == 2
    assert refresh(workspace, study("a"), study("b"), spec=replace(QUICK_TAN, seed=1))["versions"] == [
        1,
        2,
        3,
    ]


def test_tables_keep_every_version_and_the_current_predictions(workspace):
    refresh(workspace, study("a"))
    entry = refresh(workspace, study("a"), study("b"), study("c", 5, durable_benefit=pd.NA))
    tables = model_tables(workspace, {NAME: entry})
    assert {name: list(rows) for name, rows in tables.items()} == declared_columns()
    versions = tables["model_versions"][["version", "is_current", "n_patients", "training_studies"]]
    assert versions.to_numpy().tolist() == [[1, False, 120, "a"], [2, True, 240, "a, b"]]
    assert tables["predictions"]["version"].value_counts().to_dict() == {2: 245}
    assert set(tables["model_metrics"]["version"]) == {1, 2}
    assert not tables["model_metrics"].duplicated(["version", "scheme", "cohort", "metric"]).any()
    assert tables["model_exclusions"].to_numpy().tolist() == [[NAME, "c", "outcome unknown", 5]]
    from_outcome = tables["model_edges"].query("version == 2")["parent"] == "durable_benefit"
    assert (from_outcome.sum(), (~from_outcome).sum()) == (10, 9)


def test_a_loaded_model_predicts_what_the_warehouse_stores(workspace):
    new = study("new", 20, durable_benefit=pd.NA)
    entry = refresh(workspace, study("a"), new)
    stored = model_tables(workspace, {NAME: entry})["predictions"].query("study_id == 'new'")
    model = load_model(workspace, NAME)
    predicted = model.predict(patient_records(marts(new), model.genes)[[*model.input_fields, *model.genes]])
    assert predicted.to_numpy().tolist() == stored[predicted.columns].to_numpy().tolist()
    mutated, wild_type = model.predict(pd.DataFrame({"TP53": ["mutated", "wild_type"]}))["probability"]
    assert mutated > 0.5 > wild_type


@pytest.mark.parametrize(
    ("records", "found"),
    [
        (study("a", 29), "found 29"),
        (study("a", 100, durable_benefit=[True] * 9 + [False] * 91), r"found 100 \(9 with, 91 without\)"),
        (study("a", split_group="everyone"), "found 2"),
        (study("a", cancer_type="melanoma"), "found 0"),
        (study("a").head(0), "found 0"),
    ],
)
def test_too_few_patients_skip_the_model_with_a_reason(workspace, records, found):
    entry = refresh(workspace, records)
    tables = model_tables(workspace, {NAME: entry})
    assert tables["model_status"].to_numpy().tolist() == [[NAME, False, entry["note"]]]
    assert tables["predictions"].empty
    with pytest.raises(OncohortError, match=f"was skipped: it needs 30 .* {found}"):
        load_model(workspace, NAME)


def test_a_skipped_model_keeps_its_history(workspace):
    refresh(workspace, study("a"))
    tables = model_tables(workspace, {NAME: refresh(workspace, study("a", 10))})
    assert tables["model_versions"]["is_current"].tolist() == [False]
    assert tables["predictions"].empty


def test_a_study_without_biomarkers_or_genes_still_trains(workspace):
    bare = study("a", tmb_per_mb=None, tmb_assay=None, pdl1_percent=None, sample_id=None)
    tables = model_tables(workspace, {NAME: refresh(workspace, bare)})
    assert tables["model_baselines"].empty
    assert tables["predictions"]["probability"].between(0, 1).sum() == 120


def test_the_note_tells_of_simulated_patients_and_pooled_overlaps(workspace):
    studies = [study(study_id, is_simulated=True) for study_id in "ab"]
    note = refresh(workspace, *studies, overlaps=[("a", "b")])["note"]
    assert "240 simulated patients" in note
    assert "pools overlapping studies (a and b)" in note


def test_what_a_killed_refresh_left_never_counts_and_is_replaced(workspace):
    refresh(workspace, study("a"))
    train_model(workspace, marts(study("a"), study("b")), QUICK_TAN)
    (workspace.models / NAME / "2.partial").mkdir()
    assert load_model(workspace, NAME).version == 1
    assert refresh(workspace, study("a"), study("c"))["versions"] == [1, 2]
    assert load_model(workspace, NAME).training_studies == ["a", "c"]


@pytest.mark.parametrize("file", ["model.json", "predictions.parquet", "checksums.json"])
@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_bytes(b"\xff{")])
def test_a_damaged_version_is_trained_anew(workspace, file, damage):
    entries = {NAME: refresh(workspace, study("a"))}
    assert current_versions_are_intact(workspace, entries)
    damage(workspace.models / NAME / "1" / file)
    assert not current_versions_are_intact(workspace, entries)
    assert refresh(workspace, study("a"))["versions"] == [2]


def test_loading_names_what_is_wrong(workspace):
    refresh(workspace, study("a"))
    with pytest.raises(OncohortError, match="Did you mean 'tan_evidence'"):
        load_model(workspace, "tan_evidense")
    (workspace.models / NAME / "1" / "model.json").write_text("{")
    with pytest.raises(OncohortError, match=r"model\.json is missing or damaged"):
        load_model(workspace, NAME)


def test_a_later_format_is_refused_and_not_taken_for_damage(workspace):
    refresh(workspace, study("a"))
    (workspace.models / NAME / "1" / "model.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(OncohortError, match="Upgrade oncohort"):
        refresh(workspace, study("a"))


def test_a_purge_deletes_versions_that_only_scored_the_study(workspace):
    refresh(workspace, study("a"))
    entry = refresh(workspace, study("a"), study("private", durable_benefit=pd.NA))
    purge_study(workspace, "private")
    assert not (workspace.models / NAME / "2").exists()
    assert model_tables(workspace, {NAME: entry})["model_versions"]["version"].tolist() == [1]


def test_a_number_is_not_reused_after_its_version_and_releases_are_purged(workspace):
    refresh(workspace, study("private"))
    purge_study(workspace, "private")
    shutil.rmtree(workspace.releases)
    assert refresh(workspace, study("a", 5))["versions"] == []
    assert refresh(workspace, study("a"))["versions"] == [2]
