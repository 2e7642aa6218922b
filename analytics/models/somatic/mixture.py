"""A tumor's candidates as a mixture of germline and somatic calls, fitted to that tumor alone.

Each class has a density over allele fractions, and a share of calls that a population database lists. All
start from a `MixturePrior`, and expectation-maximisation moves them as far as the tumor's own data warrant.
"""

from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import expit, gammaln, logit, softmax

FRACTIONS = np.linspace(0.01, 0.99, 99)
#: Of the beta-binomial: no depth makes a fraction exact.
_CONCENTRATION = 300
_ROUNDS, _SNP_ROUNDS = 40, 12
#: More SNPs than this add little to a region's density.
_MOST_SNPS = 150

# As how many calls each part of the prior counts.
_SOMATIC_WEIGHT, _GERMLINE_WEIGHT, _REGION_WEIGHT, _RATE_WEIGHT, _SHARE_WEIGHT = 15, 30, 2, 8, 20
#: The mean and the spread of the log odds of a tumor's share of somatic calls.
_USUAL_LOG_ODDS, _SPREAD = -1.1, 1.3
#: How much of its usual share a database may list: it covers some ancestries poorly.
_COVERAGES = np.array([1, 0.92, 0.8, 0.62, 0.4])
#: The share of rare germline calls that do not follow their region's SNPs, as in a duplicated gene.
_STRAY = 0.02


def _kernel(width: float) -> np.ndarray:
    """Row i spreads fraction i over its neighbours, on the scale where sampling noise is even."""
    angles = np.arcsin(np.sqrt(FRACTIONS))
    weights = np.exp(-0.5 * ((angles[:, None] - angles) / width) ** 2) * np.gradient(angles)
    return weights / weights.sum(axis=1, keepdims=True)


_SMOOTH = _kernel(0.05)
#: A germline allele is as likely to be on either haplotype.
_MIRROR = (_kernel(0.01) + _kernel(0.01)[::-1]) / 2


def _shape(purity: float, subclonal_share: float) -> np.ndarray:
    """Clonal calls lie at half the purity, subclonal ones below, and those on gained alleles above."""
    clonal = abs(FRACTIONS - purity / 2) < 0.011
    below, above = (
        (FRACTIONS > 0.02) & (purity / 2 > FRACTIONS),
        (purity / 2 < FRACTIONS) & (purity >= FRACTIONS),
    )
    parts = np.array([clonal, below, above, np.ones_like(clonal)], dtype=float)
    shares = np.array([0.85 * (1 - subclonal_share), subclonal_share, 0.15 * (1 - subclonal_share), 0.01])
    return (shares / shares.sum() / parts.sum(axis=1)) @ parts @ _kernel(0.03)


#: The kinds of tumor that the somatic density starts from: their purities, and their densities.
_KINDS = list(product(np.linspace(0.1, 1, 13), (0.1, 0.4, 0.75)))
PURITIES, SHAPES = np.array(_KINDS)[:, 0], np.array([_shape(*kind) for kind in _KINDS])
_SHARES = expit(np.linspace(-6, 4, 21))
_MOST_CALLS = 1_000


@dataclass(frozen=True)
class MixturePrior:
    #: How likely each of `SHAPES` is.
    shape_weights: np.ndarray
    #: A density over `FRACTIONS`.
    heterozygous: np.ndarray
    homozygous_share: float
    #: The fraction at which a balanced allele is read. Reads with the reference map a little better.
    balanced_fraction: float
    #: The shares of germline and of somatic calls that the database lists.
    listed_shares: tuple[float, float]


@dataclass(frozen=True)
class Mixture:
    """Each call's log odds of being somatic are the sum of the three."""

    prior_log_odds: float
    of_reads: np.ndarray
    of_database: np.ndarray


def fit_mixture(
    calls: pd.DataFrame, snps: pd.DataFrame, is_listed: np.ndarray | None, prior: MixturePrior
) -> Mixture:
    """Args:
    calls: `region`, `depth` and `alternate_reads` of a tumor's candidates.
    snps: The same of its heterozygous germline SNPs, if it has any.
    is_listed: Whether a population database has each call. None if that is not known.
    """
    read_as = (snps["alternate_reads"] / snps["depth"]).sum() + 100 * prior.balanced_fraction
    balanced = float(np.clip(read_as / (len(snps) + 100), 0.45, 0.5))
    reads = over_fractions(calls, balanced)
    heterozygous = _Density(reads, prior.heterozygous, _GERMLINE_WEIGHT, _MIRROR)
    # The fewer SNPs there are, the more the candidates themselves must show where germline calls lie.
    of_snps = (1 - _STRAY) * len(snps) / (len(snps) + _GERMLINE_WEIGHT)
    local = _region_densities(snps, calls["region"].to_numpy(dtype=int), balanced, prior.heterozygous)
    as_snp = of_snps * np.einsum("cf,cf->c", reads, local)

    def germline(homozygous_share: float) -> tuple[np.ndarray, np.ndarray]:
        as_homozygous = homozygous_share * reads[:, -1]
        as_heterozygous = (1 - homozygous_share) * (as_snp + (1 - of_snps) * heterozygous.likelihoods)
        return as_homozygous, as_homozygous + as_heterozygous

    homozygous_share, of_database = prior.homozygous_share, np.zeros(len(calls))
    start, first_share, coverage = _first_guess(reads, germline(homozygous_share)[1], is_listed, prior)
    listed_shares = coverage * np.array(prior.listed_shares)
    if is_listed is not None:
        of_germline, of_somatic = _as_listed(is_listed, listed_shares)
        of_database = np.log(of_somatic / of_germline)
    somatic, share = _Density(reads, start, _SOMATIC_WEIGHT, _SMOOTH), first_share
    for _ in range(_ROUNDS):
        as_homozygous, as_germline = germline(homozygous_share)
        fit = Mixture(float(logit(share)), np.log(somatic.likelihoods / as_germline), of_database)

        is_somatic = expit(fit.prior_log_odds + fit.of_reads + fit.of_database)
        is_homozygous = (1 - is_somatic) * as_homozygous / as_germline
        share = _shrunk(is_somatic.sum(), len(calls), first_share, _SHARE_WEIGHT)
        homozygous_share = _shrunk(
            is_homozygous.sum(), (1 - is_somatic).sum(), prior.homozygous_share, _GERMLINE_WEIGHT
        )
        somatic.update(is_somatic)
        heterozygous.update(1 - is_somatic - is_homozygous)
        if is_listed is not None:
            of_database = _database_log_ratios(is_listed, is_somatic, listed_shares)
    return fit


def over_fractions(sites: pd.DataFrame, balanced_fraction: float) -> np.ndarray:
    """The likelihood of each site's reads at each of `FRACTIONS`, where the best is 1."""
    seen = expit(logit(FRACTIONS) + logit(balanced_fraction))
    with_allele = sites["alternate_reads"].to_numpy(dtype=int)
    logs = np.zeros((len(sites), len(FRACTIONS)), dtype=np.float32)
    for reads, fractions in [
        (with_allele, seen),
        (sites["depth"].to_numpy(dtype=int) - with_allele, 1 - seen),
    ]:
        places, counts = pd.factorize(reads)
        table = gammaln(counts[:, None] + _CONCENTRATION * fractions) - gammaln(_CONCENTRATION * fractions)
        logs += (table - table.max(axis=1, keepdims=True)).astype(np.float32)[places]
    logs -= logs.max(axis=1, keepdims=True)
    return np.exp(np.maximum(logs, -30, out=logs), out=logs)


def _first_guess(
    reads: np.ndarray, as_germline: np.ndarray, is_listed: np.ndarray | None, prior: MixturePrior
) -> tuple[np.ndarray, float, float]:
    """The somatic density and share, and the database's coverage, averaged over the kinds of tumor that fit.

    Climbing to the best fit would find almost no mutations in a nearly pure tumor, where they resemble SNPs.
    """
    some = slice(None, None, len(reads) // _MOST_CALLS + 1)
    ratios = reads[some] @ SHAPES.T / as_germline[some, None]
    coverages = _COVERAGES[:1] if is_listed is None else _COVERAGES
    # The axes are coverage, share and shape.
    scores = np.zeros((len(coverages), len(_SHARES), len(SHAPES)))
    for at, coverage in enumerate(coverages):
        listing = np.ones((2, len(ratios)))
        if is_listed is not None:
            listing = _as_listed(is_listed[some], coverage * np.array(prior.listed_shares))
        of_germline, of_somatic = (each.astype(np.float32) for each in (listing[0], listing[1] * ratios.T))
        scores[at] = [
            np.log(each * of_somatic + (1 - each) * of_germline).sum(axis=1) for each in _SHARES.tolist()
        ]
    of_shares = -0.5 * ((logit(_SHARES) - _USUAL_LOG_ODDS) / _SPREAD) ** 2
    weights = softmax(scores + np.log(prior.shape_weights) + of_shares[:, None])
    share, coverage = weights.sum(axis=(0, 2)) @ _SHARES, weights.sum(axis=(1, 2)) @ coverages
    return weights.sum(axis=(0, 1)) @ SHAPES, float(share), float(coverage)


def _as_listed(is_listed: np.ndarray, listed_shares: np.ndarray) -> np.ndarray:
    """A row for germline and one for somatic, with the likelihood of each call's being listed or not."""
    return np.where(is_listed, listed_shares[:, None], 1 - listed_shares[:, None])


class _Density:
    """One class's density. Each call is judged by the density of the others, so none vouches for itself."""

    def __init__(self, reads: np.ndarray, start: np.ndarray, weight: float, kernel: np.ndarray) -> None:
        self._reads, self._start, self._weight, self._kernel = reads, start, weight, kernel
        self._overlaps = reads * (reads @ kernel.T.astype(np.float32))
        self._density = start.astype(np.float32)
        self.likelihoods = self._of_start = reads @ start

    def update(self, memberships: np.ndarray) -> None:
        scaled = (memberships / (self._reads @ self._density)).astype(np.float32)
        counts = ((scaled @ self._reads) * self._density) @ self._kernel
        of_others = self._reads @ counts.astype(np.float32) - scaled * (self._overlaps @ self._density)
        n_calls = memberships.sum()
        self.likelihoods = _shrunk(of_others.clip(0), n_calls - memberships, self._of_start, self._weight)
        self._density = _shrunk(counts, n_calls, self._start, self._weight).astype(np.float32)


def _region_densities(
    snps: pd.DataFrame, wanted: np.ndarray, balanced_fraction: float, start: np.ndarray
) -> np.ndarray:
    """For each region in `wanted`, the density of its SNPs, shrunk to that of the genome's."""
    n_regions = np.r_[wanted, snps["region"].to_numpy(dtype=int)].max() + 1
    n_snps = np.bincount(snps["region"].to_numpy(dtype=int), minlength=n_regions)
    drawn = snps.sample(frac=1, random_state=0).groupby("region").head(_MOST_SNPS)
    region, reads = drawn["region"].to_numpy(dtype=int), over_fractions(drawn, balanced_fraction)
    n_drawn = np.minimum(n_snps, _MOST_SNPS)
    densities = np.tile(start.astype(np.float32), (n_regions, 1))
    for _ in range(_SNP_ROUNDS):
        scaled = 1 / np.einsum("sf,sf->s", reads, densities[region])
        by_region = csr_array((scaled, (region, np.arange(len(region)))), (n_regions, len(region)))
        counts = ((by_region @ reads) * densities) @ _MIRROR
        genome = _shrunk((n_snps / n_drawn.clip(1)) @ counts, len(snps), start, _GERMLINE_WEIGHT)
        densities = _shrunk(counts, n_drawn[:, None], genome, _REGION_WEIGHT).astype(np.float32)
    return densities[wanted]


def _database_log_ratios(
    is_listed: np.ndarray, is_somatic: np.ndarray, usual_shares: np.ndarray
) -> np.ndarray:
    """From the shares of the tumor's other calls that are listed."""
    likelihoods = []
    for members, usual in zip([1 - is_somatic, is_somatic], usual_shares, strict=True):
        n_listed = members @ is_listed - members * is_listed
        listed = _shrunk(n_listed, members.sum() - members, usual, _RATE_WEIGHT)
        likelihoods.append(np.where(is_listed, listed, 1 - listed))
    return np.log(likelihoods[1] / likelihoods[0])


def _shrunk(count: Any, total: Any, usual: Any, weight: float) -> Any:
    """A share, as if `weight` more calls had shown the usual one."""
    return (count + weight * usual) / (total + weight)
