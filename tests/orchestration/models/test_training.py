import json
import shutil

import grimp
import pandas as pd
import pytest

from oncohort.analytics import OncohortError
from oncohort.analytics.cohorts import Cohort, Field, Prediction, save_cohort
from oncohort.analytics.errors import MissingLibraryError
from oncohort.analytics.models.patient import logistic
from oncohort.analytics.models.patient.trained import load_model
from oncohort.orchestration.models import train
from oncohort.orchestration.models.patient.trainer import PatientTrainer
from oncohort.orchestration.models.prediction import Request, predict_with
from oncohort.orchestration.models.train import train_model
from oncohort.orchestration.models.versions import lost_numbers, purge_study
from oncohort.orchestration.registry import FAMILIES
from tests.analytics.models.marts import marts, settings_of, study

NAME = "tan_evidence"


def test_a_new_version_comes_only_with_new_training_data_or_settings(workspace, refresh, published_rows):
    first = refresh(study("a"))
    assert first["note"].startswith("version 1, 120 patients, cross-validated AUC 0.")
    assert refresh(study("a")) == first
    new = study("new", 20, durable_benefit=pd.NA)
    entry = refresh(study("a"), study("skin", cancer_type="melanoma"), new)
    assert entry["versions"] == [1]
    stored = published_rows("predictions").query("not is_held_out")
    predicted = load_model(NAME, workspace=workspace.root).predict(new)
    columns = ["probability", "is_predicted_positive"]
    assert stored[columns].to_numpy().tolist() == predicted[columns].to_numpy().tolist()
    assert refresh(study("a"), seed=1)["versions"] == [1, 2]


def test_tables_keep_every_version_and_the_current_predictions(refresh, published_rows):
    refresh(study("a"))
    refresh(study("a"), study("b"), study("c", 5, durable_benefit=pd.NA))
    versions = published_rows("model_versions")[["version", "is_current", "n_patients", "training_studies"]]
    assert versions.to_numpy().tolist() == [[1, False, 120, "a"], [2, True, 240, "a, b"]]
    assert published_rows("predictions")["version"].value_counts().to_dict() == {2: 245}
    assert not published_rows("model_metrics").duplicated(["version", "scheme", "cohort", "metric"]).any()
    assert published_rows("model_exclusions").to_numpy().tolist() == [[NAME, "c", "outcome unknown", 5]]
    assert len(published_rows("model_edges").query("version == 2")) == 10 + 9
    strongest = published_rows("model_edge_strengths").query("version == 2").nlargest(1, "bootstrap")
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
def test_too_few_patients_skip_the_model_with_a_reason(workspace, refresh, published_rows, records, found):
    refresh(records, name="tan_frequency")
    assert published_rows("model_status", "tan_frequency")["is_trained"].tolist() == [False]
    assert published_rows("predictions", "tan_frequency").empty
    with pytest.raises(OncohortError, match=f"was skipped: it needs 30 .* {found}"):
        load_model("tan_frequency", workspace=workspace.root)


def test_nobody_gets_a_verdict_from_no_inputs(workspace, refresh, published_rows):
    nothing = dict.fromkeys(["tmb_per_mb", "pdl1_percent", "sample_id", "smoking"])
    refresh(study("a"), study("blank", 9, **nothing), name="ici_benefit")
    rows = published_rows("predictions", "ici_benefit")
    is_blank = rows["study_id"] == "blank"
    assert rows["is_predicted_positive"].isna().equals(is_blank)
    assert (rows["n_known_features"] == 0).equals(is_blank)
    predicted = load_model("ici_benefit", workspace=workspace.root).predict(pd.DataFrame({"ecog": [None, 0]}))
    assert predicted["is_predicted_positive"].isna().tolist() == [True, False]


def test_with_nothing_to_learn_from_the_priors_answer_and_say_so(workspace, refresh):
    assert "it answers from its priors" in refresh(study("a", 5), name="ici_benefit")["note"]
    with pytest.warns(UserWarning, match="priors alone"):
        model = load_model("ici_benefit", workspace=workspace.root)
    low, unknown, high = model.predict(pd.DataFrame({"pdl1_percent": [0, None, 90]}))["probability"]
    assert low < unknown == pytest.approx(0.33)
    assert unknown < high
    workspace.settings_file.write_text("format_version = 1")
    answer = predict_with("ici_benefit", None, Request(workspace, file=_one_patient(workspace), explain=True))
    assert answer.rows["probability"].dropna().tolist() == pytest.approx([high])
    assert "priors alone" in answer.warnings[0]


def _one_patient(workspace):
    (file := workspace.root / "new.csv").write_text("patient_id,pdl1\np1,90\n")
    return file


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


def test_a_version_that_a_killed_refresh_finished_is_served_only_once_it_is_published(workspace, refresh):
    refresh(study("a"))
    train_model(workspace, marts(study("c")), NAME, settings_of(NAME, n_folds=2))
    (workspace.models / NAME / "draft").mkdir()
    assert load_model(NAME, workspace=workspace.root).info.version == 1
    assert refresh(study("c"))["versions"] == [1, 2]
    assert load_model(NAME, workspace=workspace.root).info.training_studies == ["c"]


def test_a_changed_method_makes_a_version_only_if_it_changes_the_results(workspace, refresh, monkeypatch):
    refresh(study("a"), name="ici_benefit")
    refresh(study("a"), study("b"), name="ici_benefit")
    monkeypatch.setattr(train, "method_of", lambda _: "reworded")
    assert refresh(study("a"), study("b"), name="ici_benefit")["versions"] == [1, 2]
    monkeypatch.setattr(train, "method_of", lambda _: "corrected")
    monkeypatch.setattr(logistic, "STUDY_SD", 0.4)
    assert refresh(study("a"), study("b"), name="ici_benefit")["versions"] == [1, 2, 3]
    info = load_model("ici_benefit", workspace=workspace.root).info
    assert (info.method, info.libraries["pandas"]) == ("corrected", pd.__version__)


def test_a_version_is_not_continued_from_one_of_another_method(workspace, refresh, monkeypatch):
    refresh(study("a"))
    monkeypatch.setattr(train, "method_of", lambda _: "corrected")
    refresh(study("a"), study("b"))
    assert load_model(NAME, workspace=workspace.root).info.training_method == "trained from nothing"


def test_a_model_whose_library_is_gone_stops_the_refresh(refresh, monkeypatch):
    def without_library(*_):
        raise MissingLibraryError("TabNet is not installed.")

    refresh(study("a"))
    monkeypatch.setattr(PatientTrainer, "current_tables", without_library)
    for pin in (None, 1):
        with pytest.raises(OncohortError, match=f"{NAME} cannot score, so nothing was published. TabNet"):
            refresh(study("a"), pin=pin)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_method_covers_all_analytics_code_that_its_trainer_imports(family):
    imports = grimp.build_graph("oncohort.analytics", "oncohort.orchestration", cache_dir=None)
    used = imports.find_upstream_modules(f"oncohort.orchestration.models.{family}.trainer")
    packages = [*train.SHARED_PACKAGES, *FAMILIES[family].load("settings").method_packages]
    # These store or word a model, and do not decide it. Cohorts come in with the list of published tables.
    packages += [
        "analytics.errors",
        "analytics.storage",
        "analytics.text",
        "analytics.cohorts",
        "orchestration",
    ]
    assert [
        module for module in used if not module.startswith(tuple(f"oncohort.{name}" for name in packages))
    ] == []


def test_a_damaged_version_is_named_and_trained_anew(workspace, refresh):
    refresh(study("a"))
    for file in sorted((workspace.models / NAME / "1").glob("*.*")):
        assert lost_numbers(workspace, NAME) == []
        intact = file.read_bytes()
        file.write_bytes(b"\xff{")
        assert lost_numbers(workspace, NAME) == [1]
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
