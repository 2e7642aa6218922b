import json
import shutil

import pandas as pd
import pytest

from oncohort.analytics import OncohortError
from oncohort.analytics.cohorts import Cohort, Field, Prediction, save_cohort
from oncohort.analytics.models.patient.trained import load_model
from oncohort.orchestration.models.tables import model_tables
from oncohort.orchestration.models.train import train_model
from oncohort.orchestration.models.versions import current_versions_are_intact, purge_study
from tests.analytics.models.marts import marts, settings_of, study

NAME = "tan_evidence"


def test_a_new_version_comes_only_with_new_training_data_or_settings(workspace, refresh):
    first = refresh(study("a"))
    assert first["note"].startswith("version 1, 120 patients, cross-validated AUC 0.")
    assert refresh(study("a")) == first
    new = study("new", 20, durable_benefit=pd.NA)
    entry = refresh(study("a"), study("skin", cancer_type="melanoma"), new)
    assert entry["versions"] == [1]
    stored = model_tables(workspace, {NAME: entry})["predictions"].query("not is_held_out")
    predicted = load_model(NAME, workspace=workspace.root).predict(new)
    columns = ["probability", "is_predicted_positive"]
    assert stored[columns].to_numpy().tolist() == predicted[columns].to_numpy().tolist()
    assert refresh(study("a"), seed=1)["versions"] == [1, 2]


def test_tables_keep_every_version_and_the_current_predictions(workspace, refresh):
    refresh(study("a"))
    tables = model_tables(
        workspace, {NAME: refresh(study("a"), study("b"), study("c", 5, durable_benefit=pd.NA))}
    )
    versions = tables["model_versions"][["version", "is_current", "n_patients", "training_studies"]]
    assert versions.to_numpy().tolist() == [[1, False, 120, "a"], [2, True, 240, "a, b"]]
    assert tables["predictions"]["version"].value_counts().to_dict() == {2: 245}
    assert not tables["model_metrics"].duplicated(["version", "scheme", "cohort", "metric"]).any()
    assert tables["model_exclusions"].to_numpy().tolist() == [[NAME, "c", "outcome unknown", 5]]
    assert len(tables["model_edges"].query("version == 2")) == 10 + 9
    strongest = tables["model_edge_strengths"].query("version == 2").nlargest(1, "bootstrap")
    assert strongest[["a", "b", "is_in_model"]].to_numpy().tolist() == [["TP53", "durable_benefit", True]]


@pytest.mark.parametrize(
    ("records", "found"),
    [
        (study("a", 29), "found 29"),
        (study("a", 100, durable_benefit=True), r"found 100 \(100 with, 0 without\)"),
        (study("a", split_group="everyone"), "found 2"),
        (study("a").head(0), "found 0"),
    ],
)
def test_too_few_patients_skip_the_model_with_a_reason(workspace, refresh, records, found):
    tables = model_tables(workspace, {"tan_frequency": refresh(records, name="tan_frequency")})
    assert tables["model_status"]["is_trained"].tolist() == [False]
    assert tables["predictions"].empty
    with pytest.raises(OncohortError, match=f"was skipped: it needs 30 .* {found}"):
        load_model("tan_frequency", workspace=workspace.root)


@pytest.mark.parametrize("name", ["ici_benefit", "tan_frequency"])
def test_a_study_without_any_feature_still_trains(workspace, refresh, name):
    nothing = dict.fromkeys(["tmb_per_mb", "tmb_assay", "pdl1_percent", "sample_id", "smoking", "histology"])
    tables = model_tables(workspace, {name: refresh(study("a", **nothing), name=name)})
    assert tables["predictions"]["probability"].between(0.1, 0.9).sum() == 120


def test_the_note_tells_of_simulated_patients_and_pooled_overlaps(refresh):
    note = refresh(*(study(study_id, is_simulated=True) for study_id in "ab"), overlaps=[("a", "b")])["note"]
    assert "240 simulated patients" in note
    assert "pools overlapping studies (a and b)" in note


def test_a_model_of_ones_own_learns_from_a_saved_cohort(workspace, refresh, capsys):
    workspace.settings_file.touch()
    own = {"name": "own", "kind": "logistic", "outcome": "objective_response", "features": ["tmb", "TP35"]}
    records = study("skin", 200, cancer_type="melanoma")
    save_cohort(Cohort([Field("sex", "female")], name="women"), workspace)
    save_cohort(Cohort([Prediction(NAME, at_least=0.5)], name="likely"), workspace)
    assert (
        f" {(records['sex'] == 'female').sum()} patients" in refresh(records, cohort="women", **own)["note"]
    )
    assert (
        "no study has the gene TP35, so it is unknown for everyone. Did you mean 'TP53'?"
        in capsys.readouterr().err
    )
    assert "filters on predictions" in refresh(records, cohort="likely", **own)["note"]
    assert "Did you mean 'women'" in refresh(records, cohort="woman", **own)["note"]


def test_required_edges_that_no_tree_can_hold_skip_the_model(refresh):
    triangle = [["KRAS", "TP53"], ["TP53", "ALK"], ["KRAS", "ALK"]]
    assert "skipped: The required edges form a cycle" in refresh(study("a"), required_edges=triangle)["note"]


def test_what_a_killed_refresh_left_never_counts_and_is_replaced(workspace, refresh):
    refresh(study("a"))
    train_model(workspace, marts(study("a", seed=1)), NAME, settings_of(NAME))
    (workspace.models / NAME / "2.partial").mkdir()
    assert load_model(NAME, workspace=workspace.root).info.version == 1
    assert refresh(study("c"))["versions"] == [1, 2]
    assert load_model(NAME, workspace=workspace.root).info.training_studies == ["c"]


def test_a_damaged_version_is_named_and_trained_anew(workspace, refresh):
    entries = {NAME: refresh(study("a"))}
    for file in sorted((workspace.models / NAME / "1").iterdir()):
        assert current_versions_are_intact(workspace, entries)
        intact = file.read_bytes()
        file.write_bytes(b"\xff{")
        assert not current_versions_are_intact(workspace, entries)
        file.write_bytes(intact)
    (workspace.models / NAME / "1" / "content.json").unlink()
    with pytest.raises(OncohortError, match=r"content\.json is missing or damaged"):
        load_model(NAME, workspace=workspace.root)
    assert refresh(study("a"))["versions"] == [2]
    (workspace.models / NAME / "2" / "model.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(OncohortError, match="Upgrade oncohort"):
        refresh(study("a"))


def test_a_purge_deletes_versions_that_only_scored_the_study_and_frees_no_number(workspace, refresh):
    refresh(study("a"), study("private", durable_benefit=pd.NA))
    purge_study(workspace, "private")
    assert not (workspace.models / NAME / "1").exists()
    shutil.rmtree(workspace.releases)
    assert refresh(study("a"))["versions"] == [2]
