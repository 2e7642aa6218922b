import pandas as pd
import pytest

from oncohort.analytics import OncohortError, connect
from oncohort.analytics.models.store import load_model
from oncohort.analytics.records import patient_records
from oncohort.orchestration.new_patients import from_file, from_findings
from tests.support.cli import oncohort, one_error, rows


@pytest.fixture(scope="module")
def model(demo_workspace):
    return load_model(demo_workspace, "tan_evidence")


def test_findings_reach_the_model(demo_workspace, model):
    (row,) = rows(demo_workspace, "predict", "tan_evidence", "tp53=Mutated", "STK11=wt", "age=70", "gender=F")
    record = pd.DataFrame([{"TP53": "mutated", "STK11": "wild_type", "age_years": 70, "sex": "female"}])
    assert row["probability"] == pytest.approx(model.predict(record)["probability"][0])
    assert row["is_simulated"]


def test_with_nothing_known_the_answer_is_the_base_rate(model):
    probability = model.predict(from_findings([], model))["probability"][0]
    assert probability == pytest.approx(model.n_positive / model.n_patients, abs=0.001)


def test_a_patient_gets_the_same_features_in_a_file_as_in_the_warehouse(demo_workspace, model, tmp_path):
    study = "study_id = 'simulated_lung_panel'"
    with connect(demo_workspace.root) as connection:
        stored = patient_records(connection, model.genes).query(study.replace(" = ", " == "))
        raw = connection.sql(f"from clinical_attributes where {study}").df()
    table = raw.pivot(index="patient_id", columns="attribute", values="value")
    table.join(stored.set_index("patient_id")[list(model.genes)]).to_csv(tmp_path / "new.csv", sep=";")
    columns = ["patient_id", *model.input_fields, *model.genes]
    fresh = from_file(tmp_path / "new.csv", model)
    pd.testing.assert_frame_equal(fresh[columns], stored[columns].reset_index(drop=True), check_dtype=False)


@pytest.mark.parametrize(
    ("findings", "cause"),
    [
        (["TP35=mutated"], "Did you mean 'TP53'"),
        (["TP53=maybe"], "use mutated, wild_type"),
        (["sex=2"], "use female, male"),
        (["age=old"], "a number"),
        (["TP53"], "NAME=VALUE"),
        (["TP53=mutated", "tp53=wt"], "twice"),
    ],
)
def test_bad_findings(model, findings, cause):
    with pytest.raises(OncohortError, match=cause):
        from_findings(findings, model)


def test_unknown_and_skipped_models(demo_workspace, empty_workspace):
    assert "Did you mean 'tan_evidence'" in one_error(oncohort(demo_workspace, "predict", "tan_evidense"))
    assert "skipped" in one_error(oncohort(empty_workspace, "predict", "tan_evidence"))
