"""An analyst's whole job, from a question to a figure."""

from xml.etree import ElementTree

import pytest

from tests.support.cli import rows

# Written without analytics.cohorts, to check it.
EXPECTED = """
    select count(distinct person_id) as n
    from patients
    join ici_outcomes using (study_id, patient_id)
    join samples using (study_id, patient_id)
    join gene_status using (study_id, sample_id)
    where histology = 'adenocarcinoma' and is_index_sample and gene = 'KRAS' and status = 'mutated'
"""


@pytest.mark.parametrize("studies", ["demo_workspace", "real_workspace"])
def test_pfs_by_stk11_in_kras_mutant_adenocarcinoma(dashboard, studies, request):
    workspace = request.getfixturevalue(studies)
    (expected,) = rows(workspace, "sql", EXPECTED)
    dashboard.open(workspace, "Cohort")
    dashboard.bar("Histology", "Adenocarcinoma").click()
    dashboard.shows("Histology: adenocarcinoma")
    dashboard.bar("Known immunotherapy", "Yes").click()
    dashboard.shows("Known immunotherapy: yes")
    dashboard.choose("Genes", "KRAS")
    dashboard.press("Keep these")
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
    figure = "".join(ElementTree.fromstring(dashboard.download("forest_plot", "SVG")).itertext())
    assert "STK11" in figure and ("Simulated data" in figure) == (studies == "demo_workspace")

    saved = "select count(*) as n from cohort_members where cohort = 'KRAS on immunotherapy'"
    assert rows(dashboard.workspace, "sql", saved) == [expected]
