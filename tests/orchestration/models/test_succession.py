import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from oncohort.analytics.cohorts.connection import connect
from oncohort.analytics.models.patient.built_in import BUILT_IN
from oncohort.analytics.models.patient.dataset import load_dataset
from oncohort.analytics.models.patient.learner import fit_learner
from oncohort.analytics.models.patient.trained import load_model
from oncohort.orchestration.models.output import table_file
from tests.analytics.models.marts import marts, study

NAME = "tan_evidence"


def prospective_aucs(workspace, entry):
    rows = pd.read_parquet(table_file(workspace, NAME, "model_metrics"))
    return rows.query("scheme == 'prospective' and metric == 'auc'").set_index(["version", "cohort"])


@pytest.mark.parametrize("name", ["tan_evidence", "nb_frequency"])
def test_new_corrected_and_withdrawn_patients_give_the_network_of_a_fresh_fit(workspace, refresh, name):
    refresh(study("a"), name=name)
    corrected = study("a")[5:]
    corrected.loc[:7, "durable_benefit"] ^= True
    refresh(corrected, study("b"), name=name)
    model = load_model(name, workspace=workspace.root)
    assert (
        model.info.training_method == "updated in its counts from version 1: 123 records learned, 8 unlearned"
    )
    dataset = load_dataset(marts(corrected, study("b")), model.spec)
    assert (
        model.learner.to_stored()
        == fit_learner(model.spec, dataset.sample(dataset.training.index)).to_stored()
    )


@pytest.mark.parametrize("name", ["lightgbm_benefit", "ici_survival"])
def test_the_model_served_is_a_fresh_fit_whatever_the_order_of_its_studies(workspace, refresh, name):
    studies = study("a"), study("b", 60)
    refresh(studies[1], name=name)
    refresh(*studies, name=name)
    model = load_model(name, workspace=workspace.root)
    dataset = load_dataset(marts(*studies[::-1]), model.spec)
    fresh = fit_learner(model.spec, dataset.sample(dataset.training.index))
    assert (model.info.version, model.learner.to_stored()) == (2, fresh.to_stored())


def test_the_standing_version_scores_only_persons_that_it_never_saw(workspace, refresh):
    first, new = study("a"), study("b", 60)
    refresh(first)
    expected = load_model(NAME, workspace=workspace.root).predict(new)["probability"]
    again = first.head(30).assign(study_id="b", follow_up_months=99.0)
    rows = prospective_aucs(workspace, refresh(first, new, again, study("twin"), overlaps=[("a", "twin")]))
    assert rows["n_patients"].to_dict() == {(1, "all"): 60, (1, "b"): 60}
    assert rows["value"][1, "all"] == pytest.approx(
        roc_auc_score(new["durable_benefit"].astype(bool), expected)
    )


def test_a_suspected_duplicate_with_another_cancer_gets_no_prediction(workspace, refresh):
    first = study("a")
    twins = study("b", 3, cancer_type=["renal", "nsclc", None], split_group=first["split_group"][:3])
    refresh(first, twins)
    scored = pd.read_parquet(table_file(workspace, NAME, "predictions")).query("study_id == 'b'")
    assert list(scored["patient_id"]) == ["b-0001", "b-0002"]


def test_batches_too_small_to_measure_add_up_to_a_running_record(workspace, refresh):
    batches = [study(study_id, 6, durable_benefit=[True, False] * 3) for study_id in "bc"]
    refresh(study("a"))
    assert prospective_aucs(workspace, refresh(study("a"), batches[0])).empty
    rows = prospective_aucs(workspace, refresh(study("a"), *batches))
    assert rows["n_patients"].to_dict() == {(2, "to_date"): 12}


def test_a_version_of_simulated_patients_is_not_tested_on_real_ones(workspace, refresh):
    refresh(study("demo", is_simulated=True))
    assert prospective_aucs(workspace, refresh(study("demo", is_simulated=True), study("a"))).empty


def test_a_pinned_version_stays_current_and_scores_todays_patients(workspace, refresh):
    refresh(study("a"))
    entry = refresh(study("a")[10:], study("b"), pin=1)
    assert (entry["current"], entry["versions"]) == (1, [1, 2])
    assert entry["note"].endswith("(the latest is version 2)")
    predictions = pd.read_parquet(table_file(workspace, NAME, "predictions"))
    assert predictions.value_counts(["version", "study_id", "is_held_out"]).to_dict() == {
        (1, "a", True): 110,
        (1, "b", False): 120,
    }
    assert "not among its versions (1, 2)" in refresh(study("a")[10:], study("b"), pin=7)["note"]
    assert refresh(study("a")[10:], study("b"))["current"] == 2


def test_on_real_studies_the_recommended_model_beats_tmb_alone(real_workspace):
    with connect(real_workspace.root) as connection:
        trained = connection.sql("from model_versions where is_current").df()["model"]
        left_out = connection.sql(
            "from model_baselines where (model, scheme, baseline) = ('ici_benefit', 'leave_study_out', 'tmb')"
        ).df()
    assert set(BUILT_IN) <= set(trained)
    assert len(left_out) == 3
    assert pd.Series([left_out["auc"].mean(), 0.68]).max() < left_out["model_auc"].mean() < 0.8


def test_adding_a_real_study_gives_the_tan_of_a_build_from_scratch(real_workspace, workspace, refresh):
    with connect(real_workspace.root) as connection:
        connection.execute(
            "create temp view patient_records as from warehouse.patient_records "
            "where study_id not like '%mind%'"
        )
        refresh(connection=connection)
        connection.execute("drop view temp.patient_records")
        entry = refresh(connection=connection)
    assert prospective_aucs(workspace, entry)["n_patients"][1, "lung_msk_mind_2020"] > 200
    updated, fresh = (load_model(NAME, workspace=each.root) for each in (workspace, real_workspace))
    assert updated.info.training_method.startswith("updated")
    assert updated.learner.to_stored() == fresh.learner.to_stored()
