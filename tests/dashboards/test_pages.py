"""Every page in Chromium, against the warehouse's own numbers."""

import json
import re

import pytest
from playwright.sync_api import expect

from oncohort.analytics import connect
from oncohort.analytics.freshness import state_file
from oncohort.analytics.workspace import Workspace
from tests.dashboards.driver import altered

# They share one server.
pytestmark = pytest.mark.xdist_group("dashboard")

MARKUP = "<img src=x> **b** [l](x) :smile: `c` $x$ ->"
LUNG = "study_id like '%lung%'"


def ask(workspace, query):
    with connect(workspace.root) as connection:
        return connection.execute(query).fetchone()


def centres(labels):
    boxes = labels.evaluate_all("labels => labels.map(label => label.getBoundingClientRect().toJSON())")
    return [box["x"] + box["width"] / 2 for box in boxes]


def test_the_demo_from_studies_to_curves_to_models(dashboard, demo_workspace):
    dashboard.open(demo_workspace, "Studies")
    dashboard.shows("Simulated data")
    dashboard.has_row("Studies", "simulated_lung_panel", "Simulated", 340, "Up to date")
    dashboard.has_row("Data issues", "Warning", "clinic records")
    dashboard.page.get_by_role("tab", name="Shared persons").click()
    dashboard.has_row("Shared persons", "clinic records", "gene panels", 30)
    expect(dashboard.page.get_by_text("Deploy")).to_have_count(0)

    dashboard.go_to("Survival")
    dashboard.shows("Progression-free survival by STK11", "Simulated data", "log-rank p")
    followed = f"survival join patients using (study_id, patient_id) where endpoint = 'PFS' and {LUNG}"
    (n_persons,) = ask(demo_workspace, f"select count(distinct person_id) from {followed}")
    dashboard.choose("Split by", "Predicted benefit")
    dashboard.has_row("Groups", "More likely")
    dashboard.has_row("Who is counted", "Persons on the curves", n_persons)
    dashboard.choose("Split by", "Clinical field")
    dashboard.shows("by tumor mutational burden", "assays, whose scales differ")

    dashboard.go_to("Models")
    dashboard.choose("Model", "tan_evidence")
    figure = "from model_metrics where model = 'tan_evidence' and metric = 'auc' and cohort = 'all'"
    value, lower, upper, n = ask(demo_workspace, f"select value, lower, upper, n_patients {figure}")
    dashboard.shows(f"Model: AUC {value:.2f} ({lower:.2f} to {upper:.2f}), n = {n}", "TMB alone: AUC")
    expect(dashboard.charts.first).to_contain_text(re.compile("Feature to feature.*Simulated data"))
    expect(dashboard.main.get_by_text("For research only")).to_have_count(1)
    dashboard.has_row("Leave study out", "exomes", "Everyone")
    dashboard.has_row("Patients not learned from", "melanoma", "Another cancer type", 140)

    dashboard.go_to("Survival")
    dashboard.shows("by tumor mutational burden")


def test_the_risk_table_is_under_the_ticks_and_legible_in_both_themes(dashboard, demo_workspace):
    dashboard.open(demo_workspace, "Survival")
    dashboard.shows("Number at risk")
    time_axis = dashboard.charts.locator(".role-axis", has_text="Months from")
    ticks = centres(time_axis.locator(".role-axis-label text"))
    numbers = dashboard.charts.locator(".role-mark text")
    assert len(ticks) > 3
    assert sorted(centres(numbers)) == pytest.approx(sorted(ticks * 2), abs=2)
    frame, drawing = dashboard.charts.bounding_box(), dashboard.charts.locator("svg.marks").bounding_box()
    assert drawing["width"] <= frame["width"] + 1

    for theme, red in [("dark", r"2\d\d"), ("light", r"\d\d")]:
        dashboard.page.emulate_media(color_scheme=theme)
        expect(numbers.first).to_have_css("fill", re.compile(rf"rgb\({red},"))


def test_the_real_studies(dashboard, real_workspace):
    dashboard.open(real_workspace, "Studies")
    dashboard.shows("Persons539in 562 patient records")
    dashboard.has_row("Studies", "nsclc_pd1_msk_2018", "cBioPortal", 240, "2,517")
    expect(dashboard.main).not_to_contain_text("imulated")

    dashboard.go_to("Survival")
    dashboard.has_row("Who is counted", "Another record of the same person", -23)
    dashboard.clear_studies()
    (rizvi,) = ask(real_workspace, "select name from studies where study_id = 'nsclc_pd1_msk_2018'")
    dashboard.choose("Studies", rizvi)
    dashboard.shows("240 persons")
    dashboard.choose("Gene", "TP53")
    dashboard.has_row("Groups", "Mutated", 141)
    dashboard.choose("Gene", "TTN")
    dashboard.shows("Nobody is left to draw")
    dashboard.has_row("Who is counted", "TTN not profiled", -240)

    dashboard.go_to("Models")
    dashboard.shows("Model: AUC", "Outcome to feature")
    expect(dashboard.main).not_to_contain_text("imulated")


def test_each_release_shows_without_a_restart(dashboard, tmp_path, empty_workspace, demo_workspace):
    bare = Workspace(tmp_path)
    dashboard.open(bare, "Studies")
    dashboard.shows("is not an oncohort workspace", "oncohort init")
    bare.settings_file.touch()
    dashboard.go_to("Models")
    dashboard.shows("Nothing is published", "oncohort refresh")

    dashboard.publish(empty_workspace)
    for title in ["Studies", "Survival", "Models"]:
        dashboard.go_to(title)
        dashboard.shows("No studies yet", "oncohort add")
    dashboard.publish(demo_workspace)
    dashboard.go_to("Survival")
    dashboard.shows("Number at risk")


def test_markup_in_a_study_shows_as_text(dashboard, tmp_path, demo_workspace):
    workspace = altered(
        demo_workspace,
        tmp_path,
        f"""
        update studies set name = '{MARKUP}', citation = '{MARKUP}' where study_id = 'simulated_lung_panel';
        update data_issues set detail = '{MARKUP}';
        delete from clinical_attributes where attribute != 'DRUG_TYPE';
        update clinical_attributes set label = '{MARKUP}';
        update clinical_attributes set value = '{MARKUP}' where value = 'Combination';
        """,
    )
    rendered = dashboard.main.locator("img, a[href='x'], strong, .katex")
    dashboard.open(workspace, "Studies")
    dashboard.has_row("Studies", f"{MARKUP} (simulated)")
    dashboard.has_row("Data issues", MARKUP)
    expect(rendered).to_have_count(0)

    dashboard.go_to("Survival")
    dashboard.shows(f"{MARKUP} (simulated)")
    dashboard.choose("Split by", "A study's own attribute")
    dashboard.has_row("Groups", MARKUP)
    expect(dashboard.charts).to_contain_text(f"survival by {MARKUP}")
    expect(rendered).to_have_count(0)

    dashboard.go_to("Models")
    dashboard.has_row("Leave study out", MARKUP)
    expect(rendered).to_have_count(0)


def test_a_failed_study_a_group_of_one_and_a_skipped_model(dashboard, tmp_path, demo_workspace):
    workspace = altered(
        demo_workspace,
        tmp_path,
        """
        delete from survival where (study_id, patient_id, endpoint) != ('simulated_melanoma', 'MEL001', 'OS');
        update survival set event = false;
        update model_versions set is_current = false;
        update model_status set is_trained = false, detail = 'skipped: it needs 30 patients';
        """,
    )
    for study_id, fingerprint in [("simulated_melanoma", "landed"), ("never_loaded", None)]:
        state_file(workspace, study_id).parent.mkdir(parents=True)
        state_file(workspace, study_id).write_text(
            json.dumps({"fingerprint": fingerprint, "error": "cut off"})
        )

    dashboard.open(workspace, "Studies")
    dashboard.has_row("Studies", "simulated_melanoma", "Stale")
    dashboard.shows("never_loaded is not loaded, as its last refresh failed: cut off")
    dashboard.go_to("Survival")
    dashboard.shows("1 person", "not reached", "Too few events", "everyone is in one group")
    dashboard.go_to("Models")
    dashboard.shows("is not trained", "Skipped: it needs 30 patients", "oncohort refresh")
