"""The survival, comparison and genomics pages."""

from oncohort.analytics.cohorts import Cohort, Field, Ids, save_cohort
from oncohort.analytics.cohorts.encoding import to_token
from tests.dashboards.workspaces import altered, publish


def test_the_best_cutpoint_and_a_landmark(visit, demo_workspace):
    page = visit(demo_workspace, "Survival", endpoint="Progression-free survival")
    page.choose("Split by", "Clinical field")
    page.choose("Cut at", "The best cutpoint")
    page.has_row("Log-rank tests", "Corrected for the search")
    drawn = page.reopened(split="Clinical field", cut="The best cutpoint", landmark="2").drawn()
    assert "by tumor mutational burden" in drawn and "landmark at month 2 · best cut" in drawn


def test_the_real_studies(visit, real_workspace):
    page = visit(real_workspace, "Survival", survival="Gene screen")
    page.has_row("Who is counted", "Persons in the cohort", 539)
    page.has_row("Genes and survival", "TP53", "319 of 538")
    page.go_to("Genomics")
    assert "59% of 539, driver in 52%" in page.download("oncoprint", "SVG")
    page.reopened(genomics="Co-occurrence").has_row("Pairs of genes", "KEAP1 and STK11", "< 0.001")
    page.go_to("Comparison")
    page.has_row("Baseline", "PD-L1", "Negative", "127 (41%)", "53 (72%)")


def test_a_cohort_of_one_and_of_nobody(visit, served, tmp_path, demo_workspace, empty_workspace):
    workspace = altered(demo_workspace, tmp_path, "update survival set event = false")
    workspace.settings_file.touch()
    save_cohort(Cohort([Ids(["MEL001"])], name="One"), workspace)
    save_cohort(Cohort([Field("study_id", "none")], name="Nobody"), workspace)
    for title, tab, text in [
        ("Survival", {"survival": "Curves"}, "everyone is in one group"),
        ("Survival", {"survival": "Cox model"}, "Nobody here had the event"),
        ("Survival", {"survival": "Gene screen"}, "No gene has enough data"),
        ("Comparison", {"compare": "Baseline"}, "(n = 1)"),
        ("Comparison", {"compare": "Mutations"}, "needs two groups"),
        ("Genomics", {"genomics": "Oncoprint"}, "1 sequenced person"),
        ("Genomics", {"genomics": "Co-occurrence"}, "A pair is not tested"),
        ("Genomics", {"genomics": "Protein"}, "Mutations along"),
    ]:
        page = visit(workspace, title, cohort="One", **tab)
        assert text in page.text + page.drawn()

    page.choose("Cohort", "Nobody")
    for source, text in [(workspace, "Nobody is in this cohort"), (empty_workspace, "No studies yet")]:
        publish(source, served)
        for title in ["Survival", "Comparison", "Genomics"]:
            page.go_to(title)
            page.shows(text)


def test_a_cohort_that_was_not_sequenced_is_drawn_whole(visit, demo_workspace):
    page = visit(demo_workspace, "Survival", cohort="~" + to_token(Cohort([Field("is_sequenced", False)])))
    page.shows("the cohort is shown whole")
    assert page.charts and "Number at risk" in page.drawn()


def test_a_query_goes_where_a_gene_does_and_lives_in_the_link(visit, demo_workspace):
    page = visit(demo_workspace, "Survival", gene="STK11: DRIVER")
    assert "by STK11: DRIVER" in page.drawn()
    page = visit(demo_workspace, "Genomics", genes=["KRAS, TP53", "KRAS: G12C"])
    assert ",KRAS,TP53,KRAS: G12C," in str(page.download("oncoprint", "CSV"))
    page = visit(demo_workspace, "Cohort")
    page.type("Genes", ["LKB1: TRUNC"])
    page.shows("LKB1 is STK11")
    page.type("Genes", ["KRAS: G12C"])
    page.press("Keep these")
    page.reopened().shows("KRAS: G12C")


def test_a_score_splits_survival(visit, demo_workspace):
    page = visit(
        demo_workspace, "Survival", split="Gene-set score", needed="30", endpoint="Progression-free survival"
    )
    assert "by interferon-gamma score" in page.drawn()
    page.choose("Scored by", "Rank in the sample")
    assert "by interferon-gamma rank score" in page.drawn()
