import numpy as np
import pandas as pd
import pytest

from oncohort.analytics.models.somatic.likelihood import fit_copy_number

DEPTH = 200


def reads_at(rng, **vafs_by_region):
    region = [int(name[-1]) for name, vafs in vafs_by_region.items() for _ in vafs]
    reads = rng.binomial(DEPTH, np.concatenate(list(vafs_by_region.values())))
    return pd.DataFrame({"region": region, "depth": DEPTH, "alternate_reads": reads})


@pytest.mark.parametrize("purity", [0.3, 0.6])
def test_purity_is_found_and_germline_calls_follow_their_segment(purity):
    """Region 0 is diploid and region 1 has lost a copy, which moves germline alleles away from a half."""
    rng, copies = np.random.default_rng(0), 2 - purity
    after_loss = [1 / copies, (1 - purity) / copies]
    regions = pd.DataFrame({"log2_ratio": [0, np.log2(copies / 2)], "normal_copies": 2})
    snps = reads_at(rng, in_0=[0.5] * 100, in_1=after_loss * 50)
    calls = reads_at(rng, somatic_0=[purity / 2] * 40, germline_0=[0.5] * 40, germline_1=after_loss[:1] * 20)
    fit = fit_copy_number(calls, snps, regions)
    assert fit.purity == pytest.approx(purity, abs=0.051)
    assert np.mean((fit.probabilities > 0.5) == (np.arange(100) < 40)) >= 0.95


def test_in_a_pure_diploid_tumor_a_half_says_nothing():
    calls = pd.DataFrame({"region": 0, "depth": DEPTH, "alternate_reads": [100, 20]})
    regions = pd.DataFrame({"log2_ratio": [0.0], "normal_copies": 2})
    fit = fit_copy_number(calls, reads_at(np.random.default_rng(0), in_0=[0.5] * 50), regions, purity=1)
    assert fit.purity == 1 and abs(fit.log_ratios[0]) < 0.6 and fit.log_ratios[1] > 3
