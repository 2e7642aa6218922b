import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from benchmarks.starter.data import LabelledTumor, exome
from oncohort.analytics.models.somatic.evidence import shipped_figures


@pytest.mark.parametrize("name", ["sample1", "sample3"])
def test_on_a_real_exome_the_starter_beats_vaf_and_counts_within_a_quarter(name, shared, monkeypatch):
    monkeypatch.setenv("ONCOHORT_BENCHMARK_DATA", str(shared / "data"))
    rows = exome(name).weighed(shipped_figures())
    of_vaf = roc_auc_score(rows["is_somatic"], -rows["alternate_reads"] / rows["depth"])
    assert roc_auc_score(rows["is_somatic"], rows["starter_probability"]) > of_vaf
    assert rows["starter_probability"].sum() == pytest.approx(rows["is_somatic"].sum(), rel=0.25)


@pytest.mark.parametrize("listed_share", [0.95, 0.5])
def test_the_count_does_not_depend_on_how_well_the_database_covers_the_patient(listed_share):
    rng, is_somatic = np.random.default_rng(0), np.arange(400) < 60
    is_listed = rng.random(400) < listed_share * np.where(is_somatic, 0.15, 1)
    reads = rng.binomial(100, np.where(is_somatic, 0.25, 0.49))
    calls = pd.DataFrame({"depth": 100, "alternate_reads": reads, "population_frequency": is_listed * 1e-4})
    tumor = LabelledTumor(calls, pd.DataFrame(), np.array([])).without_snps_or_segments()
    assert tumor.weighed(shipped_figures())["starter_probability"].sum() == pytest.approx(60, rel=0.15)
