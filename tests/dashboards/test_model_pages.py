"""The pages of the three families of models."""

from io import StringIO

import pandas as pd

from oncohort.analytics import connect
from oncohort.analytics.models.patient.results import model_results
from oncohort.analytics.models.patient.trained import load_model
from oncohort.analytics.text.wording import with_interval


def everything_on(page):
    return page.text + page.drawn()


def test_every_view_of_a_model(visit, demo_workspace):
    with connect(demo_workspace.root) as connection:
        area = with_interval(*model_results(connection, "tan_evidence").cross_validated("auc"))
    page = visit(demo_workspace, "Models", model="tan_evidence")
    page.has_row("Cross-validated, against each baseline", "TMB alone", area)
    assert page.drawn()
    for tab, text in [
        ("What it learned", "Random starts"),
        ("Decisions and subgroups", "Non-squamous"),
        ("Survival", "More likely"),
        ("History", "Trained from nothing"),
        ("Model card", "Its patients are simulated"),
        ("All models", "lightgbm_benefit"),
    ]:
        assert text in everything_on(page.reopened(model_view=tab))


def test_the_estimator_answers_with_whatever_is_known(visit, demo_workspace):
    model = load_model("ici_benefit", workspace=demo_workspace.root)
    before, after = model.predict(pd.DataFrame({"STK11": [None, "mutated"]}))["probability"]
    page = visit(demo_workspace, "Estimator", model="ici_benefit")
    page.shows(f"durable benefit{before:.0%}", "From 0 of 12")
    page.choose("STK11", "Mutated")
    page.shows(f"durable benefit{after:.0%}", "From 1 of 12")
    assert "STK11: mutated" in page.drawn()
    # The browser writes a control's value into the address if the control names a parameter.
    controls = [*page.app.selectbox, *page.app.number_input]
    assert {control.proto.query_param_key for control in controls} == {"", "model"}
    assert set(page.app.query_params) <= {"model"}


def test_the_estimator_gives_no_estimate_for_impossible_findings_and_can_be_cleared(visit, demo_workspace):
    page = visit(demo_workspace, "Estimator", model="ici_benefit")
    page.choose("PD-L1 band, without a score", "High")
    page.type("ECOG status", 4)
    page.shows("version 1 of ici_benefit", "ECOG status above")
    assert "high band" in page.drawn()
    for score, cause in [(150.0, "must be from 0 to 100"), (0.0, "is in the negative band")]:
        page.type("PD-L1 (% of tumor cells)", score)
        page.shows("No estimate", cause)
        assert "Probability of" not in page.text
    page.press("Clear")
    page.shows("From 0 of 12", "only the base rate")


def test_the_model_of_survival_has_a_curve_and_a_card(visit, demo_workspace):
    assert "Predicted curve" in visit(demo_workspace, "Estimator", model="ici_survival").drawn()
    page = visit(demo_workspace, "Models", model="ici_survival")
    page.shows("Cross-validated concordance")
    rows = pd.read_csv(StringIO(page.download("against_each_baseline", "CSV")))
    assert rows["cohort"].notna().all()
    assert rows["model_concordance"].dtype == float
    page.reopened(model_view="What it learned").has_row("Hazard ratios", "TMB")


def test_a_version_is_in_the_address_and_is_not_carried_to_another_model(visit, demo_workspace):
    page = visit(demo_workspace, "Models", model="tan_evidence", version="1")
    assert page.control("Version").value == "1"
    page.choose("Model", "ici_benefit")
    assert page.control("Version").value == "Current"


def test_rules_their_genes_and_the_sweep(visit, demo_workspace):
    page = visit(demo_workspace, "Rules")
    page.shows("Rules for sample class", "Expects EGFR", "The chosen genes by class")
    assert "tumor (n = 50)" in page.drawn()
    assert "n_supporting" in page.download("rules", "CSV")
    page = page.reopened(rules_view="Prior and validation")
    drawn = page.drawn()
    for text in ["Models that hold a prior gene", "Models that hold each gene", "Simulated data"]:
        assert text in drawn
    page.has_row("Classifiers", "Random forest")
    page.shows("The dashed line marks the strength in use")
    in_use = page.control("At strength").value
    other = "20" if in_use == "0" else "0"
    assert page.reopened(strength=other).control("At strength").value == other
    assert page.reopened(strength="strong").control("At strength").value == in_use


def test_every_view_of_the_tumors(visit, demo_workspace):
    page = visit(demo_workspace, "Tumors")
    page.shows("Simulated data", "Poorly covered")
    page.has_row("Methods", "VAF alone")
    assert "Precision and recall" in page.drawn()
    views = {
        "TMB": "XGBoost alone",
        "Samples": "Alleles in the VCF",
        "Model card": "uncertain from",
        "Calls": "VAF",
    }
    for view, text in views.items():
        page = page.reopened(tumors=view)
        assert text in everything_on(page)
    assert "probability" in page.download("calls", "CSV")
