"""The overview, and what must hold on every page, in Chromium."""

import json

from playwright.sync_api import expect

from oncohort.analytics.cohorts import Cohort, Field, Ids
from oncohort.analytics.cohorts.encoding import to_token
from oncohort.analytics.storage.freshness import state_file
from oncohort.analytics.storage.workspace import Workspace
from oncohort.dashboards.app import PAGES
from tests.dashboards.driver import altered

MARKUP = "<img src=x> **b** [l](x) :smile: `c` $x$ ->"


def every_page(dashboard):
    """Go from the overview to each other page, none of which may fail."""
    for title, *_ in PAGES[1:]:
        dashboard.go_to(title)
        expect(dashboard.main.locator(".oc-footer"), title).to_be_visible()
        yield title


def test_the_overview_of_the_demo(dashboard, demo_workspace):
    dashboard.open(demo_workspace, "Overview")
    dashboard.shows("Simulated data")
    dashboard.has_row("Studies", "simulated_lung_panel", "Simulated", 340, "Up to date")
    dashboard.has_row("What changed", "simulated_lung_panel", "340 patients added")
    dashboard.page.get_by_role("tab", name="Data issues").click()
    dashboard.has_row("Data issues", "Warning", "clinic records")
    dashboard.page.get_by_role("tab", name="Shared persons").click()
    dashboard.has_row("Shared persons", "clinic records", "gene panels", 30)
    expect(dashboard.page.get_by_text("Deploy")).to_have_count(0)


def test_the_real_studies(dashboard, real_workspace):
    dashboard.open(real_workspace, "Overview")
    dashboard.shows("Persons539in 562 patient records")
    dashboard.has_row("Studies", "nsclc_pd1_msk_2018", "cBioPortal", 240, "2,517")
    for title in every_page(dashboard):
        expect(dashboard.main, title).not_to_contain_text("Simulated data")


def test_each_release_shows_without_a_restart(dashboard, tmp_path, empty_workspace, demo_workspace):
    bare = Workspace(tmp_path)
    dashboard.open(bare, "Overview")
    dashboard.shows("is not an oncohort workspace", "oncohort init")
    bare.settings_file.touch()
    dashboard.go_to("Models")
    dashboard.shows("Nothing is published", "oncohort refresh")

    dashboard.publish(empty_workspace)
    for title in every_page(dashboard):
        expect(dashboard.main.locator(".oc-empty"), title).to_contain_text("oncohort ")
    dashboard.publish(demo_workspace)
    dashboard.go_to("Overview")
    dashboard.has_row("Studies", "simulated_lung_panel")


def test_an_empty_cohort(dashboard, demo_workspace):
    dashboard.open(demo_workspace, "Overview", cohort=f"~{to_token(Cohort([Field('nlr', below=0)]))}")
    for title in every_page(dashboard):
        if title in {"Cohort", "Survival", "Patient"}:
            dashboard.shows("Nobody is in this cohort")


def test_markup_shows_as_text_in_a_cohort_of_one(dashboard, tmp_path, demo_workspace):
    workspace = altered(
        demo_workspace,
        tmp_path,
        f"""
        update studies set name = '{MARKUP}', citation = '{MARKUP}' where study_id = 'simulated_lung_panel';
        update data_issues set detail = '{MARKUP}';
        update patient_records set histology = '{MARKUP}';
        update clinical_attributes set label = '{MARKUP}', value = '{MARKUP}' where attribute = 'DRUG_TYPE';
        """,
    )
    workspace.models.symlink_to(demo_workspace.models)
    one = Cohort([Field("histology", MARKUP), Ids("simulated_lung_panel:SIM-0000100")])
    rendered = dashboard.main.locator("img[src='x'], a[href='x'], strong:text-is('b'), .katex")
    dashboard.open(workspace, "Overview", cohort=f"~{to_token(one)}", about="Data issues")
    dashboard.has_row("Studies", f"{MARKUP} (simulated)")
    dashboard.has_row("Data issues", MARKUP)
    expect(rendered).to_have_count(0)
    for title in every_page(dashboard):
        if title in {"Cohort", "Survival", "Patient"}:
            dashboard.shows(MARKUP)
        expect(rendered, title).to_have_count(0)


def test_a_failed_study(dashboard, tmp_path, demo_workspace):
    workspace = altered(demo_workspace, tmp_path, "select 1")
    for study_id, fingerprint in [("simulated_melanoma", "landed"), ("never_loaded", None)]:
        state_file(workspace, study_id).parent.mkdir(parents=True)
        state_file(workspace, study_id).write_text(
            json.dumps({"fingerprint": fingerprint, "error": "cut off"})
        )

    dashboard.open(workspace, "Overview")
    dashboard.has_row("Studies", "simulated_melanoma", "Stale")
    dashboard.shows("never_loaded is not loaded, as its last refresh failed: cut off")
