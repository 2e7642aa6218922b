"""Samples as the unit, paired by person, and the moderated t-test."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from oncohort.analytics import OncohortError
from oncohort.analytics.exploration.explorer import Exploration
from oncohort.analytics.stats.moderation import moderated_variances
from tests.analytics.marts import marts, study
from tests.support.studies import Curated

N_PAIRS, N_GENES = 8, 40


@pytest.fixture(scope="module")
def values():
    """By kind of sample, person and gene. Persons differ far more than their two samples do."""
    random = np.random.default_rng(0)
    noise = random.normal(size=(2, N_PAIRS + 2, N_GENES)) * random.lognormal(-1, 0.5, N_GENES)
    return noise + random.normal(8, 3, (N_PAIRS + 2, N_GENES)) + np.array([0, 0.5])[:, None, None]


@pytest.fixture(scope="module")
def everyone(values):
    """Two persons have no normal sample. The first has a second tumor sample, with the same values."""
    records = study("a", range(N_PAIRS + 2), sample_type="primary", sex=["female", "male"] * 5)
    rows = [(f"a-{n}", f"a-{n}", "primary", "on_treatment", values[1, n]) for n in range(N_PAIRS + 2)]
    rows += [(f"a-{n}", f"a-{n}-N", "normal", "pre_treatment", values[0, n]) for n in range(N_PAIRS)]
    rows += [("a-0", "a-0-again", "primary", None, values[1, 0])]
    measured = pd.DataFrame(
        rows, columns=["patient_id", "sample_id", "sample_type", "sample_timing", "value"]
    )
    connection = marts(records)
    connection.register("measured", measured.assign(study_id="a"))
    connection.execute(
        """
        create or replace view samples as select * exclude (value) from measured;
        create or replace table expression as
            select study_id, sample_id, 'G' || generate_subscripts(value, 1) - 1 as gene,
                unnest(value) as value
            from measured
        """
    )
    return Exploration(connection)


@pytest.mark.parametrize("by", ["sample_type", "sample_timing"])
def test_samples_are_paired_where_persons_alone_give_nothing_to_compare(everyone, values, by):
    normal, tumor = values[:, :N_PAIRS]
    result = everyone.compare_expression(by, moderated=False)
    found = result.table.set_index("term").loc[[f"G{n}" for n in range(N_GENES)]]
    expected = stats.ttest_rel(tumor, normal)
    np.testing.assert_allclose(
        found[["p_value", "lower", "upper"]].T, [expected.pvalue, *expected.confidence_interval()]
    )
    assert (result.n_persons, sum(result.exclusions.values()), set(found["n"])) == (N_PAIRS, 2, {N_PAIRS})
    boxes = everyone.plot(by, "expression:G3")
    assert boxes.test == (
        "Wilcoxon signed-rank",
        pytest.approx(stats.wilcoxon(tumor[:, 3], normal[:, 3]).pvalue),
    )
    assert "paired by person (8 pairs)" in boxes.methods[0] and boxes.chart.to_dict()


def test_the_sides_can_be_named_and_the_default_test_is_moderated(everyone, values):
    gaps = values[0, :N_PAIRS] - values[1, :N_PAIRS]
    variances, degrees = moderated_variances(gaps.var(axis=0, ddof=1), np.full(N_GENES, N_PAIRS - 1.0))
    found = everyone.compare_expression("sample_type", "normal").table.set_index("term").loc["G0"]
    assert found["estimate"] == pytest.approx(gaps[:, 0].mean())
    t = gaps[:, 0].mean() / np.sqrt(variances[0] / N_PAIRS)
    assert found["p_value"] == pytest.approx(2 * stats.t.sf(abs(t), degrees[0]))


def test_samples_that_are_not_used_are_mentioned(everyone):
    assert "not 9 other samples with expression" in " ".join(everyone.compare_expression("sex").warnings)
    with pytest.raises(OncohortError, match="8 persons have samples of both Primary and Normal"):
        everyone.compare_expression("sample_type", paired=False)
    with pytest.raises(OncohortError, match="needs 3 persons with a measured sample on each side"):
        everyone.compare_expression("sex", paired=True)


def test_moderated_variances_are_those_of_limma():
    # From limma 3.54's `squeezeVar`.
    own = np.array([5, 5, 5, 4, 5, 5, 3, 5.0])
    variances, degrees = moderated_variances(np.array([0.02, 0.1, 0.15, 0.4, 0.5, 1.1, 2.5, 9]), own)
    np.testing.assert_allclose(degrees, own + 1.29453208514, rtol=1e-8)
    np.testing.assert_allclose(variances[[0, 3, 7]], [0.06093990684, 0.3557610321, 7.194115081], rtol=1e-8)
    alike, _ = moderated_variances(np.array([0.9, 1, 1.2, 1.5]), np.full(4, 5.0))
    np.testing.assert_allclose(alike, 1.15)


def test_liver_tumors_against_their_own_liver_tissue(shared, tmp_path):
    geo = shared / "data" / "geo"
    entry = {
        "source": "geo",
        "path": str(next(geo.glob("series/*/GSE14520"))),
        "platform": str(geo / "probe_maps" / "GPL571.tsv.gz"),
        "columns": {"sample_class": "Tissue"},
        "patterns": {"patient_id": "(.*)[AB]$"},
        "drop": {"title": "healthy"},
    }
    tables = ["patient_records", "samples", "expression", "study_overlaps", "study_pairs"]
    liver = Exploration(Curated(tmp_path, {"GSE14520": entry}).connection_with(*tables))
    for by in ["sample_class", "sample_type"]:
        result = liver.compare_expression(by)
        assert (result.n_persons, sum(result.exclusions.values())) == (19, 3)
        # Known to rise and to fall in hepatocellular carcinoma.
        known = result.table.set_index("term").loc[["GPC3", "CYP1A2"]]
        assert np.sign(known["estimate"]).tolist() == [1, -1] and (known["q_value"] < 1e-4).all()
