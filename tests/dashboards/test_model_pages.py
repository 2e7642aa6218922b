"""The pages of the three families of models."""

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
    page.shows(f"durable benefit{before:.0%}", "From 0 of 11")
    page.choose("STK11", "Mutated")
    page.shows(f"durable benefit{after:.0%}", "From 1 of 11")
    assert "STK11: mutated" in page.drawn()
    # The browser writes a control's value into the address if the control names a parameter.
    controls = [*page.app.selectbox, *page.app.number_input]
    assert {control.proto.query_param_key for control in controls} == {"", "model"}
    assert set(page.app.query_params) <= {"model"}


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
