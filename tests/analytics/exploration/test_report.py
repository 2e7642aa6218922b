"""A report of chosen analyses, and a result as a file."""

import io

import docx
import numpy as np
import openpyxl
import pytest
from bs4 import BeautifulSoup

from oncohort.analytics import OncohortError
from oncohort.analytics.exploration.explorer import Exploration
from oncohort.analytics.exploration.reporting import saved_sections, sections
from oncohort.analytics.exploration.store import save_analysis
from oncohort.analytics.storage.workspace import Workspace
from tests.analytics.marts import marts, random_study, study


@pytest.fixture(scope="module")
def everyone():
    random = np.random.default_rng(0)
    columns = {"age_years": random.normal(65, 9, 80), "sex": ["female", "male"] * 40}
    return Exploration(marts(random_study("a", 80, random, **columns)))


def test_table_1_is_set_as_in_a_journal_and_excel_has_its_numbers(everyone):
    result = everyone.table1(by="STK11", variables=["age_years", "sex"])
    word = docx.Document(io.BytesIO(result.render(".docx")))
    names = [cell.text for cell in word.tables[0].columns[0].cells]
    assert names == ["Characteristic", "Age, years", "Sex", "\N{EM SPACE}Female", "\N{EM SPACE}Male"]
    assert "Kruskal-Wallis: Age, years. Fisher's exact: Sex." in " ".join(p.text for p in word.paragraphs)
    heading, first, *_ = openpyxl.load_workbook(io.BytesIO(result.render(".xlsx"))).worksheets[0].values
    assert first[heading.index("median")] == pytest.approx(result.table.loc[0, "median"], rel=1e-14)
    assert result.render(".pdf").startswith(b"%PDF")
    with pytest.raises(OncohortError, match="has no chart"):
        result.render(".png")


def test_a_histology_that_fits_no_group_is_not_called_unknown():
    cohort = Exploration(marts(study("a", [1] * 4, histology=["squamous", "nos", "glioblastoma", None])))
    rows = cohort.table1().table.query("characteristic == 'Histology'")
    levels = ["Squamous", "Another histology", "Not otherwise specified", "Unknown"]
    assert dict(zip(rows["level"], rows["n"], strict=True)) == dict.fromkeys(levels, 1)


def test_adjusted_survival_gives_curves_medians_and_the_model(everyone):
    page = BeautifulSoup(everyone.survival("PFS", "sex", adjust="age_years").render(".html"), "html.parser")
    curves, forest = page("figure")
    medians, ratios = page("table")
    assert "Number at risk" in curves.text and "Cox model" in forest.text
    assert "Median months" in medians.text and "Hazard ratio" in ratios.text


def test_a_stored_call_is_run_and_one_of_another_cohort_says_so(everyone):
    own, other = everyone.table1(), everyone.where(sex="male").table1()
    (first, ran), (second, of_men) = sections({"All": own.call, "Men": other}, everyone.cohort, everyone.run)
    assert (first, second) == ("All", "Men")
    assert ran.table.equals(own.table) and ran.warnings == own.warnings
    assert "another cohort" in of_men.warnings[0]
    with pytest.raises(OncohortError, match="takes results"):
        everyone.report([own.table])


def test_a_saved_analysis_that_fails_is_named_and_left_out(everyone, tmp_path):
    workspace = Workspace(tmp_path)
    workspace.settings_file.touch()
    save_analysis(everyone.table1().call, "Baseline", workspace)
    save_analysis(everyone.where(sex="male").table1().call, "Of others", workspace)
    save_analysis(everyone.survival("PFS", "sex", figure={"labels": {"Gone": "x"}}).call, "Old", workspace)
    results, (problem,) = saved_sections(workspace, everyone.cohort, everyone.run)
    assert [name for name, _ in results] == ["Baseline"]
    assert "'Old' is left out" in problem and "'Gone'" in problem
