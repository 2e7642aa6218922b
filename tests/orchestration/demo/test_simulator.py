import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from oncohort.orchestration.demo import DemoSizes, effects, write_demo_studies
from oncohort.orchestration.demo.population import simulate_population
from tests.orchestration.landed import Landed
from tests.orchestration.sources.study import source

SMALL = DemoSizes(panel=30, exome=12, clinic=20, melanoma=10, shared_by_id=5, hidden_duplicates=2)


def contents(folder):
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_the_seed_alone_decides_the_bytes(tmp_path):
    for name, seed in [("first", 3), ("again", 3), ("other", 4)]:
        write_demo_studies(tmp_path / name, seed, SMALL)
    assert contents(tmp_path / "first") == contents(tmp_path / "again") != contents(tmp_path / "other")


@pytest.fixture(scope="module")
def landed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    return {
        study.study_id.removeprefix("simulated_"): Landed(
            source(
                folder, **{key: str(study.entry[key]) for key in study.entry.keys() & {"path", "panels"}}
            ).land
        )
        for study in write_demo_studies(folder, sizes=SMALL)
        if study.entry["source"] == "cbioportal"
    }


def test_every_study_goes_through_the_readers_and_says_that_it_is_simulated(landed):
    patients = {name: set(study.column("subjects", "patient_id")) for name, study in landed.items()}
    sizes = {name: len(ids) for name, ids in patients.items()}
    assert sizes == {"lung_panel": 30, "lung_exome": 12, "lung_clinic": 20, "melanoma": 10}
    assert len(patients["lung_panel"] & patients["lung_clinic"]) == SMALL.shared_by_id
    for study in landed.values():
        ((name, is_simulated),) = study.rows("study", "name", "is_simulated")
        assert name.startswith("Simulated")
        assert is_simulated == "true"


def test_the_usual_mess_is_there(landed):
    assert ">89" in landed["lung_panel"].column("clinical", "value")
    assert {"MLL3", "KMT2C"} <= set(landed["lung_panel"].column("panel_genes", "gene"))
    assert "2-Sep" in landed["lung_exome"].column("mutations", "gene")
    assert ("PFS_MONTHS", "-1.4") in landed["lung_clinic"].rows("clinical", "attribute", "value")
    assert landed["melanoma"].column("issues", "kind") == ["missing_file"]


@pytest.fixture(scope="module")
def patients():
    lung = simulate_population(8_000, np.random.default_rng(0))
    mutated = pd.crosstab(lung.calls["person"], lung.calls["gene"]).reindex(lung.patients.index) > 0
    return lung.patients.join(mutated).assign(
        baseline=1,
        smoker=lambda frame: frame["smoking"] != "never",
        squamous=lambda frame: frame["histology"] == "squamous",
        tmb_doublings=lambda frame: np.log2(frame["tmb_per_mb"] / 7),
        pdl1_fraction=lambda frame: frame["pdl1_percent"] / 100,
        albumin_above_usual=lambda frame: frame["albumin_g_per_dl"] - 3.9,
        nlr_doublings=lambda frame: np.log2(frame["nlr"] / 4),
    )


@pytest.mark.parametrize(
    ("outcome", "planted"),
    [
        ("durable_benefit", effects.BENEFIT_LOG_ODDS),
        ("KRAS", effects.DRIVER_LOG_ODDS["nsclc"]["KRAS"]),
        ("KEAP1", effects.DRIVER_LOG_ODDS["nsclc"]["KEAP1"]),
    ],
)
def test_logistic_regression_recovers_the_planted_effects(patients, outcome, planted):
    known = patients[[outcome, *planted]].dropna().astype(float)
    fit = sm.Logit(known[outcome], known[list(planted)]).fit(disp=False)
    assert ((fit.params - pd.Series(planted)).abs() < 4 * fit.bse).all()
    assert (fit.tvalues.abs() > 2).all()


def test_benefit_agrees_with_progression_and_nobody_progresses_after_death(patients):
    known = patients.dropna(subset="durable_benefit")
    assert (known["durable_benefit"] == (known["pfs_months"] > effects.BENEFIT_MONTHS)).all()
    assert (patients["pfs_months"] <= patients["os_months"]).all()
