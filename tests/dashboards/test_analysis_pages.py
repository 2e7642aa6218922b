"""Regressions, plots, new variables, and the way from a result to Python and to a report."""

import io

import pandas as pd
from bs4 import BeautifulSoup

from oncohort.analytics import explore
from oncohort.analytics.cohorts import Cohort, Field
from oncohort.analytics.cohorts.encoding import to_token
from oncohort.analytics.exploration.calls import Call
from oncohort.analytics.exploration.store import save_analysis, saved_analyses

TREATED = "~" + to_token(Cohort([Field("is_immunotherapy", True)]))


def downloaded(page, name):
    return pd.read_csv(io.StringIO(page.download(name, "CSV")))


def test_a_meta_analysis_of_a_cut_within_groups_is_what_its_python_gives(visit, demo_workspace):
    page = visit(demo_workspace, "Regression", cohort=TREATED, regression="Meta-analysis")
    page.choose("Effect of", "Clinical field")
    page.choose("Cut at", "A percentile")
    page.choose("Within each", "Study")
    page.shows("Top 20%")
    page.has_row("Meta-analysis", "Random effects")

    program = {}
    exec(page.app.code[0].value, program)
    table, shown = program["result"].table, downloaded(page, "meta_analysis")
    pd.testing.assert_series_equal(shown["estimate"], table["estimate"])


def test_a_new_variable_is_listed_on_every_page_and_kept_in_the_address(visit, demo_workspace):
    page = visit(demo_workspace, "Regression", cohort=TREATED, outcome="Durable benefit")
    page.choose("Start from", "PD-L1")
    negative, low, _ = (box for box in page.app.text_input if box.label == "New name")
    negative.set_value("Not high")
    low.set_value("Not high")
    page.run()
    page.choose("Reference level", "High")
    page.press("Add variable", **{"Call it": "PD-L1 in two"})
    page = page.reopened(adjust="PD-L1 in two")
    page.has_row("Estimates", "PD-L1: High", "reference")
    page.has_row("Estimates", "PD-L1: Not high")
    page.go_to("Comparison")
    page.choose("Split by", "A new variable")
    page.has_row("Baseline", "High (n = ", "Not high (n = ")
    page.reopened(variables='{"PD-L1 in').shows("cut short or damaged")


def test_subgroups_take_typed_names_in_any_case(visit, demo_workspace):
    subgroups = ["age", "tmb_per_mb >= 10"]
    page = visit(demo_workspace, "Regression", cohort=TREATED, regression="Subgroups", subgroups=subgroups)
    assert set(downloaded(page, "subgroups")["subgroup"]) > {"All persons", "age_years"}
    page.reopened(subgroups="agee").shows("There is no field or gene named 'agee'")


def test_a_plot_suits_its_variables_or_is_of_the_chosen_kind(visit, demo_workspace):
    page = visit(demo_workspace, "Plots", cohort=TREATED, split="Clinical field", y="Durable benefit")
    page.has_row("Plotted", "Median")
    page.choose("Drawn as", "ROC curve")
    page.has_row("Plotted", "AUC")
    page.choose("Drawn as", "Scatter")
    page.shows("Durable benefit is not a number")


def test_tumors_are_paired_with_their_normal_tissue(visit, demo_workspace):
    cohort = "~" + to_token(Cohort([Field("study_id", "GSE0")]))
    choices = {"split": "Clinical field", "field": "Sample class", "samples": "Pairs of samples"}
    page = visit(demo_workspace, "Comparison", cohort=cohort, compare="Expression", **choices)
    page.shows("Paired expression by sample class", 'by="sample_class", paired=True')
    page = visit(demo_workspace, "Plots", cohort=cohort, kind="Heatmap", heatmap="EGFR, KRAS", **choices)
    page.has_row("Plotted", "EGFR", "< 0.001")


def test_four_curves_have_pairwise_tests_and_the_follow_up(visit, demo_workspace):
    page = visit(demo_workspace, "Survival", limit="24", **{"and": "KEAP1 mutation"})
    page.shows("Median follow-up in months", 'figure={"max_months": 24}')
    assert len(downloaded(page, "pairwise_tests")) == 6


def test_saved_results_become_a_report_in_the_chosen_order(visit, served, demo_workspace):
    page = visit(demo_workspace, "Comparison", cohort=TREATED)
    page.press("Save analysis", **{"Analysis name": "Table 1"})
    page.press("Save analysis")
    page.shows("'Table 1' is already saved")
    page.go_to("Regression")
    page.press("Save analysis", **{"Analysis name": "Model"})
    assert (
        explore(served).saved("Model").table["term"].tolist()
        == downloaded(page, "estimates")["term"].tolist()
    )

    page.go_to("Report")
    page.type("Analyses, in order", ["Table 1", "Model"])
    report = BeautifulSoup(page.download("report", "HTML"), "html.parser")
    headings = [heading.get_text() for heading in report.select("h2")]
    assert headings == ["Who is in the cohort", "Table 1", "Model", "Sources", "Methods"]
    page.press("Delete analysis")
    assert list(saved_analyses(served)) == ["Table 1"]

    save_analysis(Call(Cohort(), "table1", {"by": "no_such_field"}), "Broken", served)
    page.reopened(analyses="Broken").shows("without “Broken”, which fails on this release")


def test_a_time_typed_twice_and_an_old_symbol(visit, demo_workspace):
    page = visit(demo_workspace, "Survival", rates="6 6")
    assert downloaded(page, "rates")["months"].tolist() == [6, 6]
    assert len(page.html.select('table[aria-label="Rates"] th')) == 2
    page.reopened(gene="LKB1").shows("LKB1 is STK11")
    page.reopened(split="Clinical field", field="Shoe size").shows("no field or gene named 'Shoe size'")


def test_the_python_of_the_other_pages_runs(visit, demo_workspace):
    page = visit(demo_workspace, "Overview")
    for title in ["Overview", "Patient", "Models", "Rules", "Tumors", "Estimator", "Changes"]:
        page.go_to(title)
        program = {}
        exec(page.app.code[-1].value, program)
        assert program["result"] is not None, title
        if "connection" in program:
            program["connection"].close()
