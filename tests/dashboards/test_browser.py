"""What only a browser can show: clicks, the address, downloads, drawn charts and how text is rendered."""

import re

import pytest
from playwright.sync_api import expect

from oncohort.analytics.cohorts import Cohort, Field, Ids
from oncohort.analytics.cohorts.encoding import to_token
from tests.dashboards import job
from tests.dashboards.workspaces import TITLES, altered
from tests.support.cli import rows
from tests.support.pages import svg_text

MARKUP = "<img src=x> **b** [l](x) :smile: `c` $x$ -> 'q' \\"
IN_SQL = MARKUP.replace("'", "''")


def centres(labels):
    boxes = labels.evaluate_all("labels => labels.map(label => label.getBoundingClientRect().toJSON())")
    return [box["x"] + box["width"] / 2 for box in boxes]


def test_an_analysts_job_from_a_question_to_a_figure(dashboard, demo_workspace):
    (expected,) = rows(demo_workspace, "sql", job.N_PERSONS)
    dashboard.open(demo_workspace, "Cohort")
    dashboard.bar("Histology", "Adenocarcinoma").click()
    dashboard.shows("Histology: adenocarcinoma")
    dashboard.bar("Known immunotherapy", "Yes").click()
    dashboard.shows("Known immunotherapy: yes")
    dashboard.choose("Genes", "KRAS")
    dashboard.press("Keep these")
    dashboard.shows("KRAS mutated", f"{expected['n']} persons")
    dashboard.page.go_back()
    expect(dashboard.main).not_to_contain_text("KRAS mutated")
    dashboard.shows("Known immunotherapy: yes")
    dashboard.page.go_forward()
    dashboard.shows("KRAS mutated", f"{expected['n']} persons")
    dashboard.save_cohort("KRAS on immunotherapy")

    dashboard.go_to("Survival")
    dashboard.choose("Endpoint", "Progression-free survival")
    dashboard.choose("Gene", "STK11")
    dashboard.shows("Progression-free survival by STK11")
    dashboard.page.get_by_role("tab", name="Cox model").click()
    dashboard.choose("Adjust for", "Tumor mutational burden")
    dashboard.choose("Adjust for", "Study")
    dashboard.has_row("Hazard ratios", "Study")
    ratios = dashboard.download("hazard_ratios", "CSV")
    assert b"STK11" in ratios and b"Tumor mutational burden" in ratios

    dashboard.follow(dashboard.page.url, "Survival")
    dashboard.shows(f"{expected['n']} persons", "KRAS mutated")
    assert dashboard.download("hazard_ratios", "CSV") == ratios
    figure = svg_text(dashboard.download("forest_plot", "SVG"))
    assert "STK11" in figure and "Simulated data" in figure
    assert rows(dashboard.workspace, "sql", job.N_SAVED) == [expected]


def test_the_risk_table_is_under_the_ticks_in_either_theme(dashboard, demo_workspace):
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


def test_wide_charts_are_drawn_whole_in_the_themes_ink_and_scroll_on_a_phone(dashboard, demo_workspace):
    dashboard.open(demo_workspace, "Genomics", genomics="Gene-set scores")
    expect(dashboard.charts.locator(".mark-rect.role-mark path").nth(100)).to_be_visible()
    dashboard.page.set_viewport_size({"width": 390, "height": 800})
    try:
        dashboard.open(demo_workspace, "Genomics")
        expect(dashboard.charts.locator("svg text", has_text="Oncoprint")).to_be_visible()
        assert dashboard.charts.locator("svg").first.bounding_box()["width"] > 800
    finally:
        dashboard.page.set_viewport_size({"width": 1400, "height": 1000})


def test_every_page_opens_and_shows_markup_as_text_in_a_cohort_of_one(dashboard, tmp_path, demo_workspace):
    workspace = altered(
        demo_workspace,
        tmp_path,
        f"""
        update studies set name = '{IN_SQL}', citation = '{IN_SQL}' where study_id = 'simulated_lung_panel';
        update data_issues set detail = '{IN_SQL}';
        update patient_records set histology = '{IN_SQL}';
        update clinical_attributes set label = '{IN_SQL}', value = '{IN_SQL}' where attribute = 'DRUG_TYPE';
        """,
    )
    workspace.models.symlink_to(demo_workspace.models)
    one = Cohort([Field("histology", MARKUP), Ids("simulated_lung_panel:SIM-0000100")])
    rendered = dashboard.main.locator("img[src='x'], a[href='x'], strong:text-is('b'), .katex")
    dashboard.open(workspace, "Overview", cohort=f"~{to_token(one)}", about="Data issues")
    dashboard.has_row("Studies", f"{MARKUP} (simulated)")
    dashboard.has_row("Data issues", MARKUP)
    expect(rendered).to_have_count(0)
    expect(dashboard.page.get_by_text("Deploy")).to_have_count(0)
    for title in TITLES[1:]:
        dashboard.go_to(title)
        expect(dashboard.main.locator(".oc-footer"), title).to_be_visible()
        if title in {"Cohort", "Survival", "Patient"}:
            dashboard.shows(MARKUP)
        if title == "SQL":
            dashboard.type("Query", "select 6 * 7")
            expect(dashboard.page).to_have_url(re.compile("query=select"))
        expect(rendered, title).to_have_count(0)


def test_markup_in_a_clinical_value_shows_as_text_in_charts(dashboard, tmp_path, demo_workspace):
    workspace = altered(
        demo_workspace,
        tmp_path,
        f"""
        delete from clinical_attributes where attribute != 'DRUG_TYPE';
        update clinical_attributes
        set label = '{IN_SQL}', value = if(value = 'Combination', '{IN_SQL}', value);
        """,
    )
    rendered = dashboard.main.locator("img, a[href='x'], strong, .katex")
    choices = {"split": "A study's own attribute", "compare": "Mutations", "tracks": f"{MARKUP}, as recorded"}
    for page in ["Survival", "Comparison", "Genomics"]:
        dashboard.open(workspace, page, **choices)
        expect(dashboard.charts).to_contain_text(MARKUP[:17])
        expect(rendered).to_have_count(0)
    assert b"&lt;img src=x&gt; **b**" in dashboard.download("oncoprint", "SVG")


def test_one_gesture_makes_one_change_to_the_filters(dashboard, demo_workspace):
    three = Cohort([Field("sex", "female"), Field("age_years", at_least=40), Field("nlr", below=9)])
    steps = dashboard.main.locator(".oc-step")
    dashboard.open(demo_workspace, "Cohort", cohort=f"~{to_token(three)}")
    expect(dashboard.page.locator("body.oc-clickable")).to_be_attached()
    dashboard.main.get_by_role("button", name="Remove").first.hover()
    # A double click whose second half comes after the redraw.
    for click_count in [1, 2]:
        dashboard.page.mouse.down(click_count=click_count)
        dashboard.page.mouse.up(click_count=click_count)
        expect(steps).to_have_count(3)

    dashboard.choose("Filter on", "Study or clinical field")
    dashboard.choose("Field", "TMB (mutations per Mb)")
    for limit in ["7", "11"]:
        dashboard.box("Lower limit").fill(limit)
        dashboard.press("Keep these")
        expect(steps.last).to_contain_text(re.compile(rf"TMB.*: \D*{limit}\b"))
        expect(dashboard.box("Lower limit")).to_be_empty()
    expect(steps).to_have_count(5)


def test_a_links_cohort_survives_a_change_of_page_before_it_has_drawn(dashboard, demo_workspace):
    held = []
    dashboard.page.route("**/TextArea*.js", lambda route: held.append(route))
    dashboard.open(demo_workspace, "Overview", cohort="STK11 or KEAP1")
    dashboard.go_to("Cohort")
    assert held
    for route in held:
        route.continue_()
    dashboard.page.unroute("**/TextArea*.js")
    expect(dashboard.page).to_have_url(re.compile(r"/cohort\?cohort=STK11"))
    dashboard.follow(f"{dashboard.page.url}&show=Nothing", "Cohort")
    expect(dashboard.page.get_by_role("combobox", name="Cohort", exact=True)).to_have_value("STK11 or KEAP1")
    dashboard.shows("“show=Nothing”")


def test_back_leaves_the_first_filter(dashboard, demo_workspace):
    dashboard.open(demo_workspace, "Cohort")
    expect(dashboard.page.locator("body.oc-clickable")).to_be_attached()
    dashboard.bar("Sex", "Female").dblclick()
    dashboard.shows("Sex: female")
    dashboard.page.go_back()
    expect(dashboard.main).not_to_contain_text("Sex: female")
    expect(dashboard.page).not_to_have_url(re.compile("cohort="))
