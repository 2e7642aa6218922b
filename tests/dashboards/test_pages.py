"""The overview, and what must hold on every page."""

import json

from oncohort.analytics.cohorts import Cohort, Field
from oncohort.analytics.cohorts.encoding import to_token
from oncohort.analytics.storage.freshness import state_file
from oncohort.analytics.storage.workspace import Workspace
from tests.dashboards.workspaces import TITLES, altered, publish


def every_page(page):
    """Go from the overview to each other page, none of which may fail."""
    for title in TITLES[1:]:
        page.go_to(title)
        assert page.html.select(".oc-footer"), title
        yield title


def test_the_overview_of_the_demo(visit, demo_workspace):
    page = visit(demo_workspace, "Overview")
    page.shows("Simulated data", "Start here")
    assert "not loaded yet" not in page.text
    page.has_row("Studies", "simulated_lung_panel", "Simulated", 340, "Up to date")
    page.has_row("What changed", "simulated_lung_panel", "340 patients added")
    page.reopened(about="Data issues").has_row("Data issues", "Warning", "clinic records")
    page.reopened(about="Shared persons").has_row("Shared persons", "clinic records", "gene panels", 30)


def test_the_real_studies(visit, real_workspace):
    page = visit(real_workspace, "Overview")
    page.shows("Persons539in 562 patient records")
    page.has_row("Studies", "nsclc_pd1_msk_2018", "cBioPortal", 240, "2,517")
    for title in every_page(page):
        assert "Simulated data" not in page.text + page.drawn(), title


def test_each_release_shows_without_a_restart(visit, served, tmp_path, empty_workspace, demo_workspace):
    bare = Workspace(tmp_path)
    page = visit(bare, "Overview")
    page.shows("is not an oncohort workspace", "oncohort init")
    bare.settings_file.write_text('[studies.waiting]\nsource = "cbioportal"')
    page.run()
    page.shows("Added, but not loaded yet: waiting.")
    page.go_to("Models")
    page.shows("Nothing is published", "oncohort refresh")

    publish(empty_workspace, served)
    for title in every_page(page):
        if title == "Estimator":
            page.shows("priors")
        else:
            assert "oncohort " in page.html.select_one(".oc-empty").get_text(), title
    publish(demo_workspace, served)
    page.go_to("Overview")
    page.has_row("Studies", "simulated_lung_panel")


def test_an_empty_cohort(visit, demo_workspace):
    page = visit(demo_workspace, "Overview", cohort=f"~{to_token(Cohort([Field('nlr', below=0)]))}")
    for title in every_page(page):
        if title in {"Cohort", "Survival", "Patient"}:
            page.shows("Nobody is in this cohort")


def test_a_failed_study(visit, tmp_path, demo_workspace):
    workspace = altered(demo_workspace, tmp_path, "select 1")
    for study_id, fingerprint in [("simulated_melanoma", "landed"), ("never_loaded", None)]:
        state_file(workspace, study_id).parent.mkdir(parents=True)
        state_file(workspace, study_id).write_text(
            json.dumps({"fingerprint": fingerprint, "error": "cut off"})
        )

    page = visit(workspace, "Overview")
    page.has_row("Studies", "simulated_melanoma", "Stale")
    page.shows("never_loaded is not loaded, as its last refresh failed: cut off")


def test_the_changes_of_a_first_release(visit, demo_workspace):
    page = visit(demo_workspace, "Overview")
    assert "is the first" in page.text and "the one before" not in page.text
    page.go_to("Changes")
    page.shows("is the first", "Simulated data")
    page.has_row("PFS by STK11", "STK11: Mutated", " to ")
    page.has_row("Patients", "simulated_lung_panel", "340 added")


def test_a_link_with_a_choice_that_is_not_on_offer_says_so(visit, demo_workspace):
    page = visit(demo_workspace, "Survival", endpoint="Happiness", survival="Cocks model", landmark="0")
    page.shows("“endpoint=Happiness”", "“survival=Cocks model”")
    assert "landmark=" not in page.text
    assert "This link" not in page.reopened(endpoint="Overall survival", strata="true").text


def test_a_long_table_counts_its_rows_and_comments_show_no_backticks(visit, demo_workspace):
    page = visit(demo_workspace, "SQL", query=" ")
    page.shows(f"{len(page.html.select('tbody tr'))} rows. Scroll")
    page.choose("Table", "expression")
    assert "`" not in page.text and page.html.find("code", string="expression_scales")


def test_a_tumors_call_is_in_the_address(visit, demo_workspace):
    page = visit(demo_workspace, "Tumors", tumors="Calls")
    second = page.control("Call").options[1]
    assert page.reopened(call=second).control("Call").value == second
