"""Building, saving and following cohorts, and the pages about their patients and SQL."""

import csv
import re

from playwright.sync_api import expect

from oncohort.analytics import connect
from oncohort.analytics.cohorts import Cohort, Field, Gene, Ids, Within, load_cohort, saved_cohorts
from oncohort.analytics.cohorts.encoding import to_token


def shows_cohort(dashboard, workspace, *steps):
    with connect(workspace.root) as connection:
        n_persons = Cohort(steps).count(connection)
    expect(dashboard.main.locator(".oc-lead b").first).to_have_text(re.compile(rf"^{n_persons:,} person"))


def test_bars_and_the_form_filter_and_the_address_follows(dashboard, demo_workspace):
    dashboard.open(demo_workspace, "Cohort")
    dashboard.bar("Sex", "Female").click()
    female, tmb = Field("sex", "female"), Field("tmb_per_mb", at_least=10)
    shows_cohort(dashboard, demo_workspace, female)

    dashboard.choose("Filter on", "Study or clinical field")
    dashboard.choose("Field", "TMB (mutations per Mb)")
    dashboard.type("Lower limit", "10")
    dashboard.press("Or these")
    shows_cohort(dashboard, demo_workspace, female | tmb)
    dashboard.press("Negate")
    shows_cohort(dashboard, demo_workspace, ~(female | tmb))
    dashboard.page.go_back()
    shows_cohort(dashboard, demo_workspace, female | tmb)

    dashboard.choose("Filter on", "Saved cohorts")
    dashboard.choose("Cohorts", "STK11 or KEAP1")
    dashboard.press("Leave out")
    steps = female | tmb, ~Within(load_cohort("STK11 or KEAP1", demo_workspace))
    shows_cohort(dashboard, demo_workspace, *steps)
    dashboard.shows("Not in the cohort STK11 or KEAP1", "of them as unknown")

    dashboard.go_to("Overview")
    dashboard.go_to("Cohort")
    dashboard.page.get_by_role("tab", name="SQL").click()
    dashboard.shows("-- One record per person")
    dashboard.follow(dashboard.page.url, "Cohort")
    dashboard.shows("-- One record per person")
    shows_cohort(dashboard, demo_workspace, *steps)
    flow = list(csv.reader(dashboard.download("cohort_flow", "CSV").decode().splitlines()))
    assert [row[0] for row in flow[2:]] == [step.describe() for step in steps]


def test_pasted_ids_make_a_cohort_of_one_that_is_saved_and_deleted(dashboard, demo_workspace):
    dashboard.open(demo_workspace, "Cohort", cohort="no such cohort")
    dashboard.shows("There is no saved cohort 'no such cohort'")
    dashboard.choose("Filter on", "Pasted IDs")
    dashboard.type("Patient or sample IDs", "mel001\nstranger")
    dashboard.shows("1 ID matched nobody: stranger")
    dashboard.press("Keep these")
    shows_cohort(dashboard, demo_workspace, Ids("MEL001"))
    dashboard.save_cohort("One")
    assert load_cohort("One", dashboard.root).steps == (Ids("simulated_melanoma:MEL001"),)

    dashboard.go_to("Patient")
    dashboard.shows("MEL001", "Simulated melanoma", "Overall survival", "No model has scored")
    dashboard.go_to("Cohort")
    dashboard.press("Delete")
    dashboard.press("Delete cohort")
    expect(dashboard.page.get_by_role("combobox", name="Cohort")).to_have_value("Unsaved cohort")
    assert "One" not in saved_cohorts(dashboard.root)


def test_a_patient_by_a_sample_in_the_address(dashboard, demo_workspace):
    with connect(demo_workspace.root) as connection:
        sample, gene, change = connection.execute(
            """
            select sample_id, gene, protein_change from mutations join samples using (study_id, sample_id)
            where study_id = 'simulated_lung_clinic' and patient_id = 'SIM-0000001' order by all
            """
        ).fetchone()
    dashboard.open(demo_workspace, "Patient", patient=f"simulated_lung_clinic:{sample}")
    dashboard.shows("The same person is simulated_lung_panel:SIM-0000001", "For research only")
    dashboard.has_row("Mutations", gene, change, sample)
    dashboard.has_row("Predictions", "tan_evidence", "%")


def test_the_sql_page(dashboard, demo_workspace):
    dashboard.open(demo_workspace, "SQL", cohort=f"~{to_token(Cohort([Gene('KRAS')]))}")
    dashboard.has_row("Columns of patient_records", "person_id", "Equal across studies")
    dashboard.choose("Worked examples", "Size of each saved cohort")
    dashboard.shows("4 rows")
    dashboard.type("Query", "drop table patients")
    dashboard.shows("read-only mode")
    dashboard.type("Query", "select '=1+1' as formula, count(*) as n from current_cohort")
    dashboard.shows("1 row")
    with connect(demo_workspace.root) as connection:
        expected = f"formula,n\r\n'=1+1,{Cohort([Gene('KRAS')]).count(connection)}\r\n"
    assert dashboard.download("query_result", "CSV").decode() == expected
    dashboard.follow(dashboard.page.url, "SQL")
    dashboard.shows("1 row")
