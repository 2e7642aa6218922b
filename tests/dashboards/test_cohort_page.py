"""Building, saving and following cohorts, and the pages about their patients and SQL."""

import csv
from unittest.mock import patch

from oncohort.analytics import connect
from oncohort.analytics.cohorts import Cohort, Field, Gene, Ids, Within, load_cohort, saved_cohorts
from oncohort.analytics.cohorts.encoding import from_token, to_token
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.variables import ByField
from tests.dashboards import job
from tests.dashboards.workspaces import altered
from tests.support.pages import svg_text


def shows_cohort(page, *steps):
    with connect() as connection:
        n_persons = Cohort(steps).count(connection)
    assert page.html.select_one(".oc-lead b").get_text().startswith(f"{n_persons:,} person")


def with_bar(page, chart, label, *steps):
    """The page with the filter that a click on this bar sends, after these steps."""
    bar = page.html.find("section", {"aria-label": chart}).find("span", string=label).parent
    return page.reopened(cohort="~" + to_token(Cohort([*steps, *from_token(bar["data-filter"]).steps])))


def test_bars_and_the_form_filter_and_the_address_follows(visit, demo_workspace):
    page = with_bar(visit(demo_workspace, "Cohort"), "Sex", "Female")
    female, tmb = Field("sex", "female"), Field("tmb_per_mb", at_least=10)
    shows_cohort(page, female)

    page.choose("Filter on", "Study or clinical field")
    page.choose("Field", "TMB (mutations per Mb)")
    page.type("Lower limit", 10)
    page.press("Or these")
    shows_cohort(page, female | tmb)
    before = dict(page.app.query_params)
    page.press("Negate")
    shows_cohort(page, ~(female | tmb))
    page = page.reopened(**before)
    shows_cohort(page, female | tmb)

    page.choose("Filter on", "Saved cohorts")
    page.choose("Cohorts", "STK11 or KEAP1")
    page.press("Leave out")
    steps = female | tmb, ~Within(load_cohort("STK11 or KEAP1"))
    shows_cohort(page, *steps)
    page.shows("Not in the cohort STK11 or KEAP1", "of them as unknown")

    page.go_to("Overview")
    page.go_to("Cohort")
    page = page.reopened(show="SQL")
    page.shows("-- One record per person")
    shows_cohort(page, *steps)
    flow = list(csv.reader(page.download("cohort_flow", "CSV").splitlines()))
    assert [row[0] for row in flow[2:]] == [step.describe() for step in steps]


def test_pasted_ids_make_a_cohort_of_one_that_is_saved_and_deleted(visit, demo_workspace):
    page = visit(demo_workspace, "Cohort", cohort="no such cohort")
    page.shows("There is no saved cohort 'no such cohort'")
    page.choose("Filter on", "Pasted IDs")
    page.type("Patient or sample IDs", "mel001\nstranger")
    page.shows("1 of 2 IDs matched")
    page.press("Keep these")
    shows_cohort(page, Ids("MEL001"))
    page.press("Save")
    page.press("Save cohort", Name="One")
    assert page.control("Cohort").value == "One"
    assert load_cohort("One").steps == (Ids(["simulated_melanoma:MEL001", "stranger"]),)

    page.go_to("Patient")
    page.shows("MEL001", "Simulated melanoma", "Overall survival", "ici_survival")
    page.go_to("Cohort")
    page.press("Delete")
    page.press("Delete cohort")
    box = page.control("Cohort")
    assert box.options[box.index] == "Unsaved cohort"
    assert "One" not in saved_cohorts()


def test_every_misspelt_id_can_be_downloaded_before_and_after_the_filter_is_added(visit, demo_workspace):
    misspelt = [f"MLE{n:03}" for n in range(1, 13)]
    page = visit(demo_workspace, "Cohort")
    page.choose("Filter on", "Pasted IDs")
    pasted = ["Patient ID", *(f"SIM-{n:07}" for n in range(1, 19)), *misspelt]
    page.type("Patient or sample IDs", "\n".join(pasted))
    page.shows("18 of 30 IDs matched")
    assert page.download("unmatched_ids", "CSV").split() == ["ID", *misspelt]
    page.press("Keep these")
    page = page.reopened()
    page.shows("18 persons", "In a list of 30 IDs", "12 listed IDs matched nobody")
    assert page.download("unmatched_ids", "CSV").split() == ["ID", *misspelt]


def test_a_studys_bar_gives_a_cohort_of_its_size_and_name(visit, demo_workspace):
    page = visit(demo_workspace, "Cohort")
    for bar in page.html.select('section[aria-label="Study"] button')[:2]:
        clicked = page.reopened(cohort="~" + bar["data-filter"])
        clicked.shows(f"{bar.b.text} persons", f"Study: {bar.span.text}")


def test_an_edited_cohort_loses_the_saved_name_and_goes_along_to_a_patient(visit, demo_workspace):
    page = visit(demo_workspace, "Cohort", cohort="STK11 or KEAP1", show="Persons")
    assert page.download("stk11_or_keap1", "CSV")
    next(button for button in page.app.button if button.label == "Remove").click()
    page.run()
    edited = page.reopened(show="Persons")
    assert edited.download("persons", "CSV")
    assert f"cohort={page.app.query_params['cohort']}&" in edited.app.dataframe[0].value["Page"][0]
    page.press("Save")
    assert page.control("Name").value == "STK11 or KEAP1"


def test_run_tries_again_after_a_failure_and_an_empty_box_asks_for_a_query(visit, demo_workspace):
    with patch("oncohort.dashboards.views.sql.run_guarded", side_effect=OncohortError("Too slow")) as run:
        page = visit(demo_workspace, "SQL", query="select 1")
        page.choose("Table", "samples")
        assert run.call_count == 1
        page.press("Run")
        assert run.call_count == 2
        page.press("Run", Query="")
        page.shows("No query")
        assert (run.call_count, page.control("Query").value) == (2, "")


def test_an_analysts_job_on_the_real_studies(visit, real_workspace):
    page = with_bar(visit(real_workspace, "Cohort"), "Histology", "Adenocarcinoma")
    page = with_bar(
        page, "Known immunotherapy", "Yes", *from_token(page.app.query_params["cohort"][1:]).steps
    )
    page.choose("Genes", "KRAS")
    page.press("Keep these")
    page.press("Save")
    page.press("Save cohort", Name="KRAS on immunotherapy")
    with connect() as connection:
        (n_persons,) = connection.execute(job.N_PERSONS).fetchone()
        assert connection.execute(job.N_SAVED).fetchone() == (n_persons,)
    page.shows(
        "Histology: adenocarcinoma", "Known immunotherapy: yes", "KRAS mutated", f"{n_persons} persons"
    )

    page.go_to("Survival")
    page = page.reopened(endpoint="Progression-free survival", gene="STK11")
    assert "Progression-free survival by STK11" in page.drawn()
    page = page.reopened(survival="Cox model", adjust=["Tumor mutational burden", "Study"])
    page.shows(f"{n_persons} persons", "KRAS mutated")
    page.has_row("Hazard ratios", "Study")
    ratios, figure = page.download("hazard_ratios", "CSV"), svg_text(page.download("forest_plot", "SVG"))
    assert "STK11" in ratios and "Tumor mutational burden" in ratios
    assert "STK11" in figure and "Simulated data" not in figure


def test_a_patient_by_a_sample_in_the_address(visit, demo_workspace):
    with connect(demo_workspace.root) as connection:
        sample, gene, change = connection.execute(
            """
            select sample_id, gene, protein_change from mutations join samples using (study_id, sample_id)
            where study_id = 'simulated_lung_clinic' and patient_id = 'SIM-0000001' order by all
            """
        ).fetchone()
    page = visit(demo_workspace, "Patient", patient=f"simulated_lung_clinic:{sample}")
    page.shows("The same person is simulated_lung_panel:SIM-0000001", "For research only")
    page.has_row("Mutations", gene, change, sample)
    page.has_row("Predictions", "tan_evidence", "%")
    assert page.drawn()


def test_a_patient_leads_with_drivers_and_lines_and_links_to_calls_elsewhere(visit, demo_workspace, tmp_path):
    own = "study_id = 'simulated_lung_clinic' and sample_id like 'SIM-0000001-%'"
    changes = f"""
        delete from mutations where {own};
        update samples set pdl1_percent = 2.5 where {own};
        insert into alterations
            (study_id, sample_id, gene, kind, description, is_germline, is_driver, driver_reason)
        values ('simulated_lung_clinic', 'SIM-0000001-T01', 'KRAS', 'mutation', 'G12C', false, true,
            'hotspot');
    """
    workspace = altered(demo_workspace, tmp_path, changes)
    page = visit(workspace, "Patient", patient="simulated_lung_clinic:SIM-0000001")
    page.has_row("Drivers", "KRAS", "G12C", "Hotspot")
    page.has_row("Lines of treatment", "mab")
    page.has_row("Samples", "SIM-0000001-T01", "2.5")
    page.shows("that this record lacks")
    assert page.html.select_one(".oc-note a")["href"] == "?patient=simulated_lung_panel%3ASIM-0000001"
    assert "0.000" not in page.drawn()


def test_the_survival_page_starts_at_a_treatment_and_has_a_swimmer_plot(visit, demo_workspace):
    page = visit(demo_workspace, "Survival", start="Line 2", survival="Swimmer plot")
    assert "Months from the start of line 2" in page.drawn()


def test_the_sql_page(visit, demo_workspace):
    page = visit(demo_workspace, "SQL", cohort=f"~{to_token(Cohort([Gene('KRAS')]))}")
    page.has_row("Columns of patient_records", "person_id", "Equal across studies")
    page.choose("Worked examples", "Size of each saved cohort")
    page.shows("4 rows")
    page.press("Run", Query="drop table patients")
    page.shows("read-only mode")
    page.press("Run", Query="select '=1+1' as formula, count(*) as n from current_cohort")
    page.shows("1 row")
    with connect() as connection:
        expected = f"formula,n\r\n'=1+1,{Cohort([Gene('KRAS')]).count(connection)}\r\n"
    assert page.download("query_result", "CSV") == expected
    assert page.reopened().download("query_result", "CSV") == expected


def test_a_typed_filter_and_a_typed_split_follow_in_the_address(visit, demo_workspace):
    page = visit(demo_workspace, "Cohort")
    page.choose("Filter on", "A typed filter")
    page.type("Filter", "age >= 60")
    page.shows("Did you mean 'age_years'")
    page.type("Filter", "age_years >= 60")
    page.press("Keep these")
    shows_cohort(page, Field("age_years", at_least=60))
    page.go_to("Survival")
    page = page.reopened(split="A typed name or filter", by="STK11 = yes")
    assert "by STK11" in page.drawn()
    page.reopened(by="nothing").shows("There is no field or gene named 'nothing'")


def test_a_link_holds_a_filter_on_any_variable(visit, demo_workspace):
    high = ByField("tmb_per_mb").cut(percentiles=80, within="study_id").is_in("high")
    page = visit(demo_workspace, "Cohort", cohort="~" + to_token(Cohort([high, "KRAS"])))
    shows_cohort(page, high, Gene("KRAS"))
    page.reopened(show="SQL").shows("-- One record per person")
