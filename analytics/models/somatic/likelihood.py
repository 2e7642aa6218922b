"""How likely a call's read counts are if it is somatic, and if it is germline. It needs no training.

With purity p, an allele on m of a locus's C copies has the VAF (p m + g (1 - p)) / (p C + N (1 - p)),
where normal cells have N copies and g of them carry it: 1 if it is germline, and 0 if it is somatic.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import expit, logit

_VAFS = np.linspace(0, 1, 101).clip(0.004, 0.996)
_PURITIES = np.linspace(0.1, 1, 19)
_PLOIDIES = np.arange(1.6, 4.5, 0.2)
_SOMATIC_SHARES = np.array([0.03, 0.2, 0.6])
#: A state is a locus's copies in the tumor, those of its rarer haplotype, and its copies in normal cells.
_TOTAL, _MINOR, _NORMAL = np.array(
    [(total, minor, 2) for total in range(1, 8) for minor in range(total // 2 + 1)]
    + [(total, 0, 1) for total in range(1, 4)]
).T
#: Reads of one site are this much correlated, so no depth makes a VAF exact.
_OVERDISPERSION = 0.003
_LOG2_SPREAD = 0.08
#: A segment's SNPs count as at most this many, so that one which fits no state cannot decide the purity.
_MOST_SNPS = 60
_MOST_CALLS_FITTED = 1_500


@dataclass(frozen=True)
class CopyNumberFit:
    purity: float
    #: The copy number at a log2 ratio of 0. NaN without segments.
    ploidy: float
    #: Somatic over germline, for each call.
    log_ratios: np.ndarray
    probabilities: np.ndarray


def fit_copy_number(
    calls: pd.DataFrame, snps: pd.DataFrame, regions: pd.DataFrame, purity: float | None = None
) -> CopyNumberFit:
    """Fit purity and ploidy on a grid, and weigh each call over the states that its region can be in.

    Args:
        calls: `region`, `depth` and `alternate_reads` of a tumor's candidates.
        snps: The same of its heterozygous germline SNPs.
        regions: `log2_ratio` (NaN if unknown) and `normal_copies`. `region` is a place in this table.
        purity: By default it is estimated.
    """
    purities = _PURITIES if purity is None else np.array([purity])
    has_ratios = regions["log2_ratio"].notna().any()
    ploidies = _PLOIDIES if has_ratios else np.array([2.0])
    minor, germline, somatic = _allele_fractions(purities)
    of_calls = _over_vafs(calls["depth"].to_numpy(), calls["alternate_reads"].to_numpy())

    # The axes are region, purity, ploidy and state.
    of_ratios = _of_ratios(regions, purities, ploidies)
    of_snps = _of_snps(snps, len(regions))[:, minor]

    fitted = slice(None, None, len(calls) // _MOST_CALLS_FITTED + 1)
    if_germline, if_somatic = (np.tensordot(of_calls[fitted], each, (1, 2)) for each in (germline, somatic))
    n = len(if_somatic)
    by_region = csr_array((np.ones(n), (calls["region"].to_numpy()[fitted], np.arange(n))), (len(regions), n))
    fits = []
    for share in _SOMATIC_SHARES:
        mixed = np.log(share * if_somatic + (1 - share) * if_germline).reshape(n, -1)
        of_reads = of_snps + (by_region @ mixed).reshape(of_snps.shape)
        peaks = of_reads.max(axis=2, keepdims=True)
        of_reads = np.exp(np.maximum(of_reads - peaks, -600))
        # Doubling every copy number fits as well, so the lower ploidy is preferred.
        scores = (np.log(np.einsum("rpqs,rps->rpq", of_ratios, of_reads)) + peaks).sum(axis=0) - abs(
            ploidies - 2
        )
        at_purity, at_ploidy = np.unravel_index(scores.argmax(), scores.shape)
        fits.append(
            (scores.max(), at_purity, at_ploidy, of_ratios[:, at_purity, at_ploidy] * of_reads[:, at_purity])
        )
    _, at_purity, at_ploidy, best = max(fits, key=lambda fit: fit[0])

    weights = (best / best.sum(axis=1, keepdims=True))[calls["region"].to_numpy()]
    as_somatic, as_germline = (
        ((of_calls @ each[at_purity].T) * weights).sum(1) for each in (somatic, germline)
    )
    log_ratios = np.log(as_somatic / as_germline)
    purity, ploidy = float(purities[at_purity]), float(ploidies[at_ploidy]) if has_ratios else np.nan
    return CopyNumberFit(round(purity, 4), round(ploidy, 4), log_ratios, posterior(log_ratios))


def _over_vafs(depths: np.ndarray, alternate_reads: np.ndarray) -> np.ndarray:
    """The likelihood of each site's reads at each VAF, where the best is 1."""
    reads = np.c_[alternate_reads, depths - alternate_reads] / (1 + _OVERDISPERSION * (depths[:, None] - 1))
    logs = reads @ np.log([_VAFS, 1 - _VAFS])
    return np.exp(np.maximum(logs - logs.max(axis=1, keepdims=True), -40))


def _of_snps(snps: pd.DataFrame, n_regions: int) -> np.ndarray:
    """The log likelihood of each region's SNPs, at each VAF of their rarer allele."""
    region, depths, reads = (
        snps[name].to_numpy(dtype=int) for name in ("region", "depth", "alternate_reads")
    )
    # Many have the same counts.
    kind, pairs = pd.factorize(depths << 32 | np.minimum(reads, depths - reads))
    either = _over_vafs(pairs >> 32, pairs & 0xFFFFFFFF)
    weights = np.minimum(1, _MOST_SNPS / np.bincount(region).clip(1))[region]
    return csr_array((weights, (region, kind)), (n_regions, len(pairs))) @ np.log(
        either + either[:, ::-1] + 0.01
    )


def _allele_fractions(purities: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """By purity and state: where a SNP's rarer allele lies among the VAFs, and each class's distribution."""
    purity, major = purities[:, None], _TOTAL - _MINOR
    copies = purity * _TOTAL + (1 - purity) * _NORMAL

    def place(in_tumor: np.ndarray | int, in_normal: int) -> np.ndarray:
        return np.rint(100 * (purity * in_tumor + (1 - purity) * in_normal) / copies).astype(int)

    at = np.eye(len(_VAFS))
    minor = place(_MINOR, 1)
    # An allele that the tumor has lost is seldom called.
    on_minor = np.where((_NORMAL == 2) & (minor > 2), 0.48, 0)[..., None]
    germline = on_minor * at[minor] + (0.96 - on_minor) * at[place(major, 1)] + 0.03 * at[-1]
    clonal = place(1, 0)
    is_subclonal = (np.arange(len(_VAFS)) > 0) & (np.arange(len(_VAFS)) <= np.maximum(clonal, 1)[..., None])
    subclonal = is_subclonal / is_subclonal.sum(axis=2, keepdims=True)
    somatic = 0.52 * at[clonal] + 0.12 * at[place(major, 0)] + 0.35 * subclonal
    # The last hundredth is for calls that fit no state.
    return minor, germline + 0.01 / len(_VAFS), somatic + 0.01 / len(_VAFS)


def _of_ratios(regions: pd.DataFrame, purities: np.ndarray, ploidies: np.ndarray) -> np.ndarray:
    """The prior of each state, times the likelihood of the region's ratio."""
    purity, ploidy = purities[:, None, None], ploidies[:, None]
    expected = np.log2((purity * _TOTAL + 2 * (1 - purity)) / (purity * ploidy + 2 * (1 - purity)))
    normal_copies = regions["normal_copies"].to_numpy()[:, None, None, None]
    # Ignore the ratio of a man's X: pipelines compare it with different references.
    ratios = np.where(normal_copies == 1, np.nan, regions["log2_ratio"].to_numpy(float)[:, None, None, None])
    of_ratio = np.exp(-0.5 * np.minimum(((np.nan_to_num(ratios) - expected) / _LOG2_SPREAD) ** 2, 50)) + 0.01
    prior = np.exp(-abs(_TOTAL - ploidy * _NORMAL / 2) - (_TOTAL // 2 - _MINOR) * (_NORMAL == 2))
    prior = prior * (normal_copies == _NORMAL)
    return np.where(np.isnan(ratios), 1, of_ratio) * (prior / prior.sum(axis=3, keepdims=True))


def posterior(log_ratios: np.ndarray) -> np.ndarray:
    """Each call's probability. The prior is the tumor's somatic share, found by expectation-maximisation."""
    share = 0.2
    for _ in range(30):
        share = (expit(log_ratios + logit(share)).sum() + 1) / (len(log_ratios) + 4)
    return expit(log_ratios + logit(share))
