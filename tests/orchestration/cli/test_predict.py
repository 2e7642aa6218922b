import json

import pandas as pd
import pytest

from oncohort.analytics import OncohortError, connect
from oncohort.analytics.cohorts.records import patient_records
from oncohort.analytics.models.patient.explanation import explain
from oncohort.analytics.models.patient.trained import load_model
from oncohort.orchestration.cli import models
from oncohort.orchestration.cli.predict import predict
from oncohort.orchestration.models.patient.new_patients import LabReport, from_file
from oncohort.orchestration.settings.rules import StudyRules
from tests.support.cli import in_process

RULES = StudyRules(source="table", immunotherapy=True)


@pytest.fixture(autouse=True)
def in_the_demo(demo_workspace, monkeypatch):
    monkeypatch.setenv("ONCOHORT_WORKSPACE", str(demo_workspace.root))


def test_findings_reach_the_model():
    findings = [
        "stk11=Mutated",
        "EGFR=wt",
        "PD-L1=60%",
        "albumin=38",
        "line_of_therapy=2",
        "TP53=wt",
        "age=70",
    ]
    (row,) = json.loads(in_process("predict", "ici_benefit", *findings, "--format", "json"))
    record = {"STK11": "mutated", "EGFR": "wild_type", "pdl1_percent": 60, "albumin_g_per_dl": 3.8}
    (expected,) = load_model("ici_benefit").predict(
        pd.DataFrame([record | {"has_prior_therapy": True, "EGFR: MUT_DRIVER": "unaltered"}])
    )["probability"]
    assert row["lower"] < row["probability"] == pytest.approx(expected)
    assert (row["n_known_features"], row["is_simulated"]) == (6, True)


def test_a_network_gives_the_base_rate_for_nothing_and_a_posterior_for_each_unknown():
    model = load_model("tan_evidence")
    assert model.predict(pd.DataFrame(index=[0]))["probability"][0] == pytest.approx(
        model.outcome_rate, abs=0.001
    )
    explained = explain(model, pd.DataFrame({"KRAS": ["mutated"]}))
    assert explained.dropna(subset="contribution")[["feature", "value"]].to_numpy().tolist() == [
        ["KRAS", "mutated"]
    ]
    totals = explained.dropna(subset="probability").groupby("feature")["probability"].sum()
    assert totals.tolist() == pytest.approx([1] * 9)


def test_a_patient_gets_the_same_features_in_a_file_as_in_the_warehouse(tmp_path):
    model, study = load_model("ici_benefit"), "study_id = 'simulated_lung_panel'"
    with connect() as connection:
        stored = patient_records(connection, model.genes).query(study.replace(" = ", " == "))
        raw = connection.sql(f"from clinical_attributes where {study}").df()
    table = raw.pivot(index="patient_id", columns="attribute", values="value")
    table.join(stored.set_index("patient_id")[model.genes]).to_csv(tmp_path / "new.csv", sep=";")
    fresh = from_file(tmp_path / "new.csv", model, RULES).records
    pd.testing.assert_frame_equal(model.features(fresh), model.features(stored).reset_index(drop=True))


def test_a_file_with_outcomes_is_a_test_and_its_unused_columns_are_named(tmp_path, capsys):
    lines = [
        f"p{20 - n},{5 * n},{'G' if n >= 10 else 'B'},{'lots' if n == 3 else ''},wt,{40 + n}"
        for n in range(20)
    ]
    (tmp_path / "new.csv").write_text(
        "\n".join(["Our patients", "ID,Stain,DCB,TMB,STK11 status,Age", *lines])
    )
    codes = ["durable_benefit:G=yes", "durable_benefit:B=no"]
    predict(
        "ici_benefit",
        input=tmp_path / "new.csv",
        maps=["Stain=pdl1"],
        values=codes,
        output=tmp_path / "p.csv",
    )
    written, said = pd.read_csv(tmp_path / "p.csv"), capsys.readouterr().err
    assert written["patient_id"].tolist() == [f"p{20 - n}" for n in range(20)]
    assert (set(written["n_known_features"]), written["observed"].sum()) == ({2}, 10)
    for text in ["AUC 1.00", "PD-L1 alone (n = 20)", "does not use Age.", "'lots' is not understood"]:
        assert text in said


def test_genes_come_from_a_list_of_findings_unless_the_table_states_them(tmp_path):
    (tmp_path / "t.csv").write_text("ID,PD-L1,EGFR\nb,10,mutated\na,60,\n")
    (tmp_path / "f.csv").write_text("ID,Gene,Change\na,STK11,Q37*\nb,STK11,odd\nb,EGFR,wt\n")
    report = LabReport(tmp_path / "f.csv", "listed", True)
    records = from_file(tmp_path / "t.csv", load_model("ici_benefit"), RULES, report=report).records
    statuses = records[["EGFR", "STK11", "KEAP1"]].fillna("").to_numpy().tolist()
    assert statuses == [["mutated", "", ""], ["wild_type", "mutated", ""]]


@pytest.mark.parametrize(
    ("findings", "cause"),
    [
        (["TP35=mutated"], "Did you mean 'TP53'"),
        (["TP53=maybe"], "use mutated, wild_type"),
        (["sex=2"], "use female, male"),
        (["TP53"], "NAME=VALUE"),
        (["TP53=mutated", "tp53=wt"], "twice"),
    ],
)
def test_bad_findings(findings, cause):
    with pytest.raises(OncohortError, match=cause):
        predict("tan_evidence", findings)


def test_a_curve_passes_through_the_probability():
    command = ["predict", "ici_survival", "tmb=20", "--format", "json"]
    (row,), curve = (json.loads(in_process(*command, *option)) for option in ([], ["--curve"]))
    assert curve[12] == {"months": 12, "survival": row["probability"]} | {
        k: row[k] for k in ("lower", "upper")
    }
    with pytest.raises(OncohortError, match="is for a cox model"):
        predict("tan_evidence", curve=True)


def test_unknown_models_and_versions():
    with pytest.raises(OncohortError, match="Did you mean 'tan_evidence'"):
        predict("tan_evidense")
    with pytest.raises(OncohortError, match=r"has no version 9\. Its versions: 1"):
        models.pin("ici_benefit", 9)
    with pytest.raises(OncohortError, match="has no version before 1"):
        models.rollback("ici_benefit")


def test_a_card_and_a_network_are_written_as_files(tmp_path):
    models.card("tan_frequency", tmp_path / "card.html")
    card = (tmp_path / "card.html").read_text()
    assert card.count("<svg") == 4
    for text in [
        "simulated",
        "Who has each feature",
        "Edge strengths",
        "Paired difference",
        "Scored before training",
    ]:
        assert text in card
    models.export("tan_evidence", tmp_path / "tan.bif")
    assert "probability ( TP53 | durable_benefit )" in (tmp_path / "tan.bif").read_text()
    with pytest.raises(OncohortError, match="Only a Bayesian network"):
        models.export("ici_benefit", tmp_path / "ici.bif")


def test_the_somatic_model_points_to_classify():
    with pytest.raises(OncohortError, match="oncohort classify VCF --model somatic"):
        predict("somatic", ["vaf=0.3"])
