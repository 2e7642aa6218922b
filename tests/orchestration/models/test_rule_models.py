import duckdb
import numpy as np
import pandas as pd
import pytest

from oncohort.analytics.cohorts.connection import connect
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.reports.document import Document
from oncohort.analytics.reports.rules.section import rules_section
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.demo.effects import TUMOR_EXPRESSION_SHIFTS
from oncohort.orchestration.models.rules.settings import RulesModel
from oncohort.orchestration.models.rules.trainer import RulesTrainer
from oncohort.orchestration.releases.inputs import Inputs
from oncohort.orchestration.settings.schema import Settings


@pytest.fixture
def marts():
    """Patients 0 to 19 have a tumor and a normal sample. Patient 20's have no class, and 21's no values."""
    connection, random = duckdb.connect(), np.random.default_rng(0)
    samples = pd.DataFrame(
        {"sample_id": [f"S{n:02}" for n in range(44)], "is_index_sample": [False, True] * 22}
    )
    samples["patient_id"] = [f"P{n // 2}" for n in range(44)]
    samples["sample_class"] = ["Normal", "Tumor"] * 19 + ["normal", "tumor ", None, None, "Normal", "Tumor"]
    patients = pd.DataFrame(
        {name: samples["patient_id"].unique() for name in ("patient_id", "person_id", "split_group")}
    )
    values = pd.DataFrame(
        random.normal(size=(42, 4)), samples["sample_id"][:42], ["EGFR", "KRAS", "KMT2D", "FLAT"]
    )
    values = values.assign(EGFR=values["EGFR"] + [0, 9] * 21, KRAS=values["KRAS"] + [0, 3] * 21, FLAT=1.0)
    expression = values.reset_index().melt("sample_id", var_name="gene")
    attributes = patients.assign(
        sample_id=pd.Series(dtype="str"), attribute="Stage group", value=["I", "II", "III"] * 7 + ["IV"]
    )
    tables = {
        "samples": samples,
        "patients": patients,
        "expression": expression,
        "clinical_attributes": attributes,
    }
    for name, rows in (tables | {"studies": pd.DataFrame({"is_simulated": [True]})}).items():
        connection.from_df(rows.assign(study_id="GSE1")).create(name)
    return connection


@pytest.fixture
def trainer(marts, tmp_path):
    def make(**settings):
        quick = {"kind": "rules", "study": "GSE1", "n_folds": 3, "n_repeats": 1, "compare": False}
        return RulesTrainer(Workspace(tmp_path), marts, "model", RulesModel(**quick | settings))

    return make


def test_trained_samples_are_held_out_new_ones_are_scored_and_the_rest_is_counted(trainer):
    model = trainer(expected=["egfr", "MLL2"], prior_weight=1)
    trained = model.train(None, may_continue=False)
    summary = trained.tables["rule_models"].iloc[0]
    assert (summary["expected"], summary["positive"], summary["n_samples"]) == ("EGFR, KMT2D", "Tumor", 40)
    assert "1 constant gene (FLAT)" in summary["notes"]
    assert trained.description.n_patients == 20
    predictions = trained.tables["predictions"].set_index("patient_id")
    assert len(predictions) == 21
    assert predictions["probability"].min() > 0.9
    assert predictions.index[~predictions["is_held_out"]].tolist() == ["P20"]
    assert model.exclusions().set_index("reason")["n_patients"].to_dict() == {
        "no expression values": 1,
        "unknown sample_class": 1,
    }


def test_a_class_of_the_patient_counts_each_once(trainer):
    tables = trainer(outcome="stage_group", classes=["i", "II"]).train(None, may_continue=False).tables
    assert tables["rule_models"].at[0, "n_samples"] == 14


def test_discovery_finds_the_other_marker(trainer):
    tables = trainer(expected=["EGFR"], discovery=True).train(None, may_continue=False).tables
    assert tables["rule_conditions"].at[0, "gene"] == "KRAS"
    assert tables["rule_sweep"]["prior_frequency"].iloc[[0, -1]].tolist() == [1, 0]


def test_probes_stand_in_for_genes(trainer, marts):
    marts.execute("create table probe_expression as select * rename (gene as probe) from expression")
    marts.execute("update probe_expression set probe = probe || '_at'; delete from expression")
    assert "rules on EGFR_at" in trainer().train(None, may_continue=False).description.summary
    with pytest.raises(OncohortError, match="--platform"):
        trainer(expected=["EGFR"]).data_fingerprint()


def test_a_changed_gene_list_or_value_calls_for_a_new_version(trainer, marts, tmp_path):
    def fingerprints(genes):
        (tmp_path / "sets.gmt").write_text(f"ONE\tabout\t{genes}\nTWO\tabout\tKMT2D\n")
        model = trainer(expected_file="sets.gmt", expected_set="ONE")
        settings = Settings.model_validate(
            {"format_version": 1, "models": {"m": model.settings.model_dump()}}
        )
        return model.data_fingerprint(), Inputs(model.workspace, settings).fingerprint

    first = fingerprints("EGFR\tABSENT")
    assert fingerprints("EGFR\tABSENT") == first
    assert not {*fingerprints("KRAS\tABSENT")} & {*first}
    marts.execute("update expression set value = 0 where sample_id = 'S00' and gene = 'KRAS'")
    assert fingerprints("EGFR\tABSENT")[0] != first[0]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"study": "GSE2"}, "needs the study GSE2"),
        ({"expected": ["EGFRR"]}, "does not measure the gene EGFRR. Did you mean 'EGFR'"),
        ({"expected": ["FLAT"]}, "FLAT is constant"),
        ({"expected_file": "lost.txt"}, "lost.txt does not exist"),
        ({"outcome": "tissue"}, "no column 'tissue'. Its columns: Stage group"),
        ({"positive": "Case"}, "the classes are: Normal, Tumor"),
        ({"outcome": "Stage group", "n_folds": 10}, "'I' has samples from 7 patients, too few for 10 folds"),
    ],
)
def test_what_stops_training_is_named(trainer, settings, message):
    with pytest.raises(OncohortError, match=message):
        trainer(**settings).train(None, may_continue=False)


def test_the_demo_finds_planted_genes_and_sql_can_apply_its_rules(demo_workspace):
    with connect(demo_workspace.root) as connection:
        genes = {gene for (gene,) in connection.sql("select gene from rule_conditions").fetchall()}
        recounted = connection.sql("""
            with met as (
                select rule, class from rule_conditions join rule_gene_values using (model, gene)
                group by rule, class, sample_id
                having bool_and(value >= coalesce(at_least, value) and coalesce(value < below, true))
            )
            select count(*) = any_value(n_supporting + n_contradicting) from met join rules using (rule)
            group by rule""").fetchall()
        document = Document("Report")
        rules_section(document, connection)
    assert len(genes & {*TUMOR_EXPRESSION_SHIFTS}) >= 2
    assert set(recounted) == {(True,)}
    for text in ("tumor_rules: GSE0 (simulated)", "needs GSE19804", "Figure 3", "Random forest"):
        assert text in document.html()
