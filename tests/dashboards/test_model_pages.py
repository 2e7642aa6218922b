import pandas as pd
from playwright.sync_api import expect

from oncohort.analytics import connect
from oncohort.analytics.models.patient.results import model_results
from oncohort.analytics.models.patient.trained import load_model
from oncohort.analytics.text.wording import with_interval


def test_every_view_of_a_model(dashboard, demo_workspace):
    with connect(demo_workspace.root) as connection:
        area = with_interval(*model_results(connection, "tan_evidence").cross_validated("auc"))
    dashboard.open(demo_workspace, "Models", model="tan_evidence")
    dashboard.has_row("Cross-validated, against each baseline", "TMB alone", area)
    for tab, text in [
        ("What it learned", "Random starts"),
        ("Decisions and subgroups", "Non-squamous"),
        ("Survival", "More likely"),
        ("History", "Trained from nothing"),
        ("Model card", "Its patients are simulated"),
        ("All models", "lightgbm_benefit"),
    ]:
        dashboard.page.get_by_role("tab", name=tab).click()
        dashboard.shows(text)


def test_the_estimator_answers_with_whatever_is_known(dashboard, demo_workspace):
    model = load_model("ici_benefit", workspace=demo_workspace.root)
    before, after = model.predict(pd.DataFrame({"STK11": [None, "mutated"]}))["probability"]
    dashboard.open(demo_workspace, "Estimator", model="ici_benefit")
    dashboard.shows(f"durable benefit{before:.0%}", "From 0 of 11")
    dashboard.choose("STK11", "Mutated")
    dashboard.shows(f"durable benefit{after:.0%}", "From 1 of 11")
    expect(dashboard.charts).to_contain_text("STK11: mutated")
    assert "mutated" not in dashboard.page.url.lower()
