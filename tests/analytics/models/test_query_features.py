"""Queries as a patient model's features, in training and for new patients."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from pydantic import ValidationError

from oncohort.analytics import OncohortError
from oncohort.analytics.cohorts.records import patient_records
from oncohort.analytics.models.learner import Sample
from oncohort.analytics.models.patient.dataset import read_features
from oncohort.analytics.models.patient.learner import fit_learner
from oncohort.analytics.models.patient.specs import ModelSpec
from oncohort.analytics.models.patient.trained import TrainedModel
from oncohort.orchestration.models.patient.new_patients import from_file, from_findings
from oncohort.orchestration.models.patient.settings import PatientModel
from oncohort.orchestration.models.prediction import read_findings
from oncohort.orchestration.settings.rules import StudyRules
from tests.support.altered import altered_marts

QUERIES = ["STK11: DRIVER", "BRAF: MUT = V600", '["EGFR or ALK" EGFR: MUT_DRIVER; ALK: FUSION]']
RULES = StudyRules(source="table", immunotherapy=True)


def trained(kind):
    spec, random = ModelSpec(kind=kind, features=QUERIES), np.random.default_rng(0)
    features = pd.DataFrame(random.integers(2, size=(80, 3)), columns=QUERIES, dtype="float32")
    learner = fit_learner(spec, Sample(features, features[QUERIES[0]].to_numpy() == 0, np.array(["a"] * 80)))
    return TrainedModel(spec, learner, SimpleNamespace(name="own", n_positive=40, n_patients=80), 0.5)


def test_a_query_is_a_flag_that_is_unknown_where_it_was_not_profiled(tmp_path_factory):
    marts = altered_marts(tmp_path_factory.getbasetemp())
    records = patient_records(marts, QUERIES)
    features = read_features(marts, records.drop(columns=QUERIES), QUERIES)
    flags = features["STK11: DRIVER"].groupby(records["patient_id"]).first()
    assert ["".join(flags.index[flags == side]) for side in (1, 0)] == ["bc", "adefpxy"]
    pd.testing.assert_frame_equal(trained("logistic").features(records), features)


def test_a_malformed_query_is_refused_in_the_settings():
    with pytest.raises(ValidationError, match="Did you mean 'DRIVER'"):
        PatientModel(kind="logistic", outcome="durable_benefit", features=["STK11: DRIVR"])


@pytest.mark.parametrize("kind", ["logistic", "tan", "lightgbm"])
def test_each_kind_of_model_learns_from_a_query(kind):
    records = pd.DataFrame({"STK11: DRIVER": ["unaltered", None, "altered"]})
    unaltered, _, altered = trained(kind).predict(records)["probability"]
    assert unaltered > altered


def given(*findings):
    model = trained("logistic")
    patients = from_findings(read_findings(list(findings)), model, RULES)
    return model.features(patients.records).iloc[0].fillna(-1).tolist()


def test_a_new_patient_can_have_the_answer_itself():
    assert given("stk11:driver=Unaltered", "BRAF: MUT = V600=yes", "EGFR or ALK=altered") == [0, 1, 1]
    with pytest.raises(OncohortError, match="use altered, unaltered or unknown"):
        given("STK11: DRIVER=maybe")


def test_a_query_is_worked_out_from_each_patients_genes(tmp_path):
    rows = [
        "ID,STK11,BRAF status,EGFR,ALK",
        "a,Q37*,V600E,wt,EML4-ALK fusion",
        "b,wild_type,G469A,A1000V,neg",
    ]
    (tmp_path / "new.csv").write_text("\n".join([*rows, "c,mutated,,L858R,", "d,loss,odd,wt,", "e,,,,"]))
    model = trained("logistic")
    patients = from_file(tmp_path / "new.csv", model, RULES)
    flags = model.features(patients.records).fillna(-1).to_numpy().tolist()
    assert flags == [[1, 1, 1], [0, 0, 0], [-1, -1, 1], [1, -1, -1], [-1, -1, -1]]
    assert (patients.unused, patients.problems[0].split(":")[0]) == ([], "'odd' is not understood as BRAF")
