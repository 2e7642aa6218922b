"""The manual's worked papers, run as they are printed on the real files, beside R's estimates."""

import re
from pathlib import Path

import docx
import numpy as np
import pandas as pd
import pytest
from statsmodels.duration.hazard_regression import PHReg

from oncohort.analytics.exploration.explorer import Exploration
from tests.support.studies import Curated

MANUAL = (Path(__file__).parents[1] / "docs" / "papers.md").read_text(encoding="utf-8")
PROGRAMS = re.findall(r"^```python\n(.*?)^```", MANUAL, re.DOTALL | re.MULTILINE)
FIGURES = ["estimate", "lower", "upper", "p_value", "n"]
TABLES = [
    "patient_records",
    "patients",
    "samples",
    "survival",
    "clinical_attributes",
    "study_overlaps",
    "study_pairs",
    "genes",
    "gene_status",
    "mutations",
]


@pytest.fixture(scope="module")
def run(shared, tmp_path_factory):
    """Runs the program that names a study, and gives its variables."""
    data, folder = shared / "data", tmp_path_factory.mktemp("papers")
    entries = {
        "oak": {
            "source": "table",
            "path": str(data / "immunotherapy" / "oak" / "clinical.tsv"),
            "columns": {"os_months": "OS", "pfs_months": "PFS"},
            "cancer_type": "nsclc",
        },
        "tmb_mskcc_2018": {"source": "cbioportal", "path": str(data / "cbioportal" / "tmb_mskcc_2018")},
    }
    for name in ["nsclc_pd1_msk_2018", "nsclc_mskcc_2018", "lung_msk_mind_2020.tar.gz"]:
        paths = {"path": data / "cbioportal" / name, "panels": data / "cbioportal" / "gene_panels"}
        entries[name.split(".")[0]] = {"source": "cbioportal", **{key: str(p) for key, p in paths.items()}}
    connection = Curated(folder, entries).connection_with(*TABLES, "studies")

    def run_program(study_id):
        (program,) = [each for each in PROGRAMS if f'"{study_id}"' in each]
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(folder)
            patch.setattr("oncohort.analytics.explore", lambda: Exploration(connection), raising=False)
            exec(compile(program, "papers.md", "exec"), names := {})
        assert all((folder / name).stat().st_size for name in re.findall(r'save\("(.*?)"', program))
        return names | {"folder": folder}

    return run_program


@pytest.fixture(scope="module")
def in_r(shared):
    expected = pd.read_csv(shared / "reference" / "regression" / "expected.tsv", sep="\t")

    def rows(analysis, term):
        found = expected[expected["analysis"].str.contains(analysis) & expected["term"].str.match(term)]
        assert len(found)
        return found.rename(columns={"p": "p_value"})

    return rows


def assert_same(table, expected, columns=FIGURES):
    np.testing.assert_allclose(table[columns].to_numpy(float), expected[columns].to_numpy(float), rtol=1e-6)


def test_each_paper_is_short():
    assert max(len(program.splitlines()) for program in PROGRAMS) <= 25


def test_oak(run, in_r):
    paper = run("oak")
    forest = paper["forest"].table
    assert_same(forest[:5], in_r("oak OS", "atezolizumab|SEX [FM]|HIST [NS]"))
    np.testing.assert_allclose(
        forest["p_interaction"][[1, 3]], in_r("subgroups", ".* interaction")["p_value"], rtol=1e-6
    )
    assert_same(paper["by_btmb"].table[:0:-1], in_r("oak PFS", "btmb"))
    assert_same(paper["interaction"].table[-1:], in_r("oak PFS", "atezolizumab x"))
    follow_up = in_r("oak OS", "median follow-up")[FIGURES[:3]].iloc[0].tolist()
    assert list(paper["curves"].median_follow_up) == pytest.approx(follow_up, rel=1e-6)

    oak = paper["oak"]
    levels = {"CR": "Yes", "PR": "Yes", "SD": "No", "PD": "No", "NE": None}
    response = oak.variable("attribute:BCOR").recode(levels).against("No")
    odds = oak.regression(response, paper["arm"], adjust=["sex", "age_years"]).table
    assert_same(odds[:1], in_r("oak response", ""))


def test_samstein(run, in_r):
    paper = run("tmb_mskcc_2018")
    assert_same(paper["curves"].table, in_r("samstein OS", "all"))
    forest = paper["forest"]
    types, pooled = (rows for _, rows in forest.table.groupby("is_pooled"))
    assert_same(types.sort_values("n"), in_r("samstein OS", "[A-Z]").sort_values("n"))
    assert_same(pooled, in_r("meta-analysis", ""))
    assert f"Q {forest.heterogeneity.test.chi_square:.4f}" in in_r("meta-analysis", "EE")["term"].item()
    assert forest.exclusions == {"No estimate in their cancer type": 1}


def test_stk11_and_keap1(run):
    paper = run("nsclc_pd1_msk_2018")
    model, persons = paper["model"], paper["model"].analysis.persons
    terms = pd.get_dummies(persons["group"], drop_first=True).assign(
        age=persons["age_years"], male=persons["sex"] == "male", tmb=np.log2(persons["tmb_per_mb"] + 1)
    )
    times, events, studies = (persons[name].to_numpy() for name in ("months", "event", "study_id"))
    fit = PHReg(times, terms.to_numpy(float), events.astype(int), strata=studies, ties="efron").fit()
    expected = np.exp(np.column_stack([fit.params, fit.conf_int()]))
    np.testing.assert_allclose(model.table[FIGURES[:3]].to_numpy(float), expected, rtol=1e-6)

    word = docx.Document(paper["folder"] / "stk11_keap1.docx")
    baseline, *four, _ = ([[cell.text for cell in row.cells] for row in each.rows] for each in word.tables)
    assert len(word.inline_shapes) == 5 and baseline[0][4].endswith("(n = 28)")
    for response, benefit, median, ratio in zip(*(table[1:5] for table in four), strict=True):
        cells = [median[1], *(f"{row[2]} of {row[1]}" for row in (response, benefit)), median[3].split()[0]]
        assert f"| {ratio[0].split(': ')[1]} | {' | '.join(cells)} | {ratio[3]} |" in MANUAL
    text = " ".join(paragraph.text for paragraph in word.paragraphs)
    methods = text[text.index("Methods") :]
    assert "Wilson" in methods and "stratified by study" in methods and "logistic" not in methods
