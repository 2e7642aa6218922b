"""The survival, comparison and genomics pages in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from oncohort.analytics.cohorts import Cohort, Field, Ids, save_cohort
from oncohort.analytics.cohorts.encoding import to_token
from tests.dashboards.driver import altered

MARKUP = "<img src=x> **b** [l](x) `c` $x$ 'q' \\"


def centres(labels):
    boxes = labels.evaluate_all("labels => labels.map(label => label.getBoundingClientRect().toJSON())")
    return [box["x"] + box["width"] / 2 for box in boxes]


def open_tab(dashboard, name):
    dashboard.page.get_by_role("tab", name=name).click()


def test_the_risk_table_is_under_the_ticks_and_a_link_keeps_the_view(dashboard, demo_workspace):
    dashboard.open(demo_workspace, "Survival", endpoint="Progression-free survival")
    dashboard.shows("Progression-free survival by STK11", "Simulated data", "Number at risk")
    ticks = centres(
        dashboard.charts.locator(".role-axis", has_text="Months from").locator(".role-axis-label text")
    )
    numbers = dashboard.charts.locator(".role-mark text")
    assert len(ticks) > 3
    assert sorted(centres(numbers)) == pytest.approx(sorted(ticks * 2), abs=2)
    for theme, red in [("dark", r"2\d\d"), ("light", r"\d\d")]:
        dashboard.page.emulate_media(color_scheme=theme)
        expect(numbers.first).to_have_css("fill", re.compile(rf"rgb\({red},"))

    dashboard.choose("Split by", "Clinical field")
    dashboard.choose("Cut at", "The best cutpoint")
    dashboard.has_row("Log-rank tests", "Corrected for the search")
    dashboard.follow(f"{dashboard.page.url}&landmark=2", "Survival")
    dashboard.shows("by tumor mutational burden", "landmark at month 2 · best cut")


def test_the_real_studies(dashboard, real_workspace):
    dashboard.open(real_workspace, "Survival", survival="Gene screen")
    dashboard.has_row("Who is counted", "Another record of the same person", -23)
    dashboard.has_row("Genes and survival", "TP53", "319 of 538")
    dashboard.go_to("Genomics")
    assert b"59% of 539" in dashboard.download("oncoprint", "SVG")
    open_tab(dashboard, "Co-occurrence")
    dashboard.has_row("Pairs of genes", "KEAP1, STK11", "< 0.001")
    dashboard.go_to("Comparison")
    dashboard.has_row("Baseline", "PD-L1", "Negative", "127 (41%)", "53 (72%)")


def test_markup_in_a_clinical_value_shows_as_text(dashboard, tmp_path, demo_workspace):
    text = MARKUP.replace("'", "''")
    workspace = altered(
        demo_workspace,
        tmp_path,
        f"""
        delete from clinical_attributes where attribute != 'DRUG_TYPE';
        update clinical_attributes set label = '{text}', value = if(value = 'Combination', '{text}', value);
        """,
    )
    rendered = dashboard.main.locator("img, a[href='x'], strong, .katex")
    choices = {"split": "A study's own attribute", "compare": "Mutations", "tracks": f"{MARKUP}, as recorded"}
    for page in ["Survival", "Comparison", "Genomics"]:
        dashboard.open(workspace, page, **choices)
        if page == "Genomics":
            # It is drawn on a canvas.
            assert b"&lt;img src=x&gt; **b**" in dashboard.download("oncoprint", "SVG")
        else:
            expect(dashboard.charts).to_contain_text(MARKUP[:17])
        expect(rendered).to_have_count(0)


def test_a_cohort_of_one_and_of_nobody(dashboard, tmp_path, demo_workspace, empty_workspace):
    workspace = altered(demo_workspace, tmp_path, "update survival set event = false")
    workspace.settings_file.touch()
    save_cohort(Cohort([Ids(["MEL001"])], name="One"), workspace)
    save_cohort(Cohort([Field("study_id", "none")], name="Nobody"), workspace)
    texts = {
        "Survival": {
            "Curves": "everyone is in one group",
            "Cox model": "one event",
            "Gene screen": "No gene can",
        },
        "Comparison": {"Baseline": "(n = 1)", "Mutations": "needs two groups"},
        "Genomics": {
            "Oncoprint": "1 sequenced person",
            "Co-occurrence": "No pair can",
            "Protein": "Profiled for",
        },
    }
    dashboard.open(workspace, "Survival", cohort="One")
    for page, tabs in texts.items():
        dashboard.go_to(page)
        for name, text in tabs.items():
            open_tab(dashboard, name)
            dashboard.shows(text)

    dashboard.choose("Cohort", "Nobody")
    for source, text in [(workspace, "Nobody is in this cohort"), (empty_workspace, "No studies yet")]:
        dashboard.publish(source)
        for page in texts:
            dashboard.go_to(page)
            dashboard.shows(text)


def test_a_cohort_that_was_not_sequenced_is_drawn_whole(dashboard, demo_workspace):
    link = "~" + to_token(Cohort([Field("is_sequenced", False)]))
    dashboard.open(demo_workspace, "Survival", cohort=link)
    dashboard.shows("the cohort is shown whole")
    expect(dashboard.charts.first).to_be_visible()
