"""Simulated tumors: copy-number states, germline and somatic alleles on them, and their reads."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from oncohort.orchestration.formats.builds import CHROMOSOME_BASES

_AUTOSOMES = {name: bases for name, bases in CHROMOSOME_BASES["GRCh38"].items() if name.isdigit()}
#: Copies of the two haplotypes that an altered segment can have, without and with a doubled genome.
_ALTERED = {
    False: [(1, 0), (1, 0), (2, 1), (2, 1), (2, 0), (3, 1), (2, 2), (4, 1)],
    True: [(2, 1), (2, 1), (2, 0), (2, 0), (3, 2), (3, 1), (3, 0), (1, 1), (4, 2), (1, 0)],
}
_FEWEST_READS = 3


@dataclass(frozen=True)
class TumorPlan:
    purity: float
    depth: float
    n_somatic: int
    n_rare_germline: int
    n_common_snps: int
    is_doubled: bool = False
    altered_share: float = 0.3
    subclonal_share: float = 0.3


def simulate_tumor(plan: TumorPlan, rng: np.random.Generator) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The segments, and the variants that a caller would see, each of `origin` somatic, rare or common.

    Place and depth are drawn alike for every origin: only the allele's copies tell them apart.
    """
    segments = _segments(plan, rng)
    origin = np.repeat(
        ["somatic", "rare", "common"], [plan.n_somatic, plan.n_rare_germline, plan.n_common_snps]
    )
    n, lengths = len(origin), (segments["end_position"] - segments["start_position"]).to_numpy()
    at = segments.iloc[rng.choice(len(segments), n, p=lengths / lengths.sum())]
    major, minor, share = (at[name].to_numpy() for name in ("major", "minor", "share"))
    # The cells outside a segment's share have the genome's usual copies.
    usual = 1 + plan.is_doubled
    copies = plan.purity * (share * (major + minor) + (1 - share) * 2 * usual) + 2 * (1 - plan.purity)

    on_haplotype = np.where(rng.random(n) < 0.5, major, minor)
    germline = plan.purity * (share * on_haplotype + (1 - share) * usual) + 1 - plan.purity
    germline = np.where(rng.random(n) < np.where(origin == "common", 0.35, 0.02), copies, germline)
    subclones = rng.choice(rng.uniform(0.1, 0.8, 3), n) * rng.uniform(0.7, 1.2, n)
    cells = np.where(rng.random(n) < plan.subclonal_share, subclones, 1)
    is_early = (cells == 1) & (rng.random(n) < rng.uniform(0.1, 0.7))
    somatic = plan.purity * cells * np.where(is_early, np.maximum(on_haplotype, 1), 1)

    vaf = (np.where(origin == "somatic", somatic, germline) / copies).clip(0.001, 0.999)
    # Reads with the reference map a little better.
    odds = rng.uniform(0.88, 1) * vaf / (1 - vaf)
    vaf, spread = odds / (1 + odds), rng.uniform(100, 600)
    depth = rng.poisson(plan.depth * copies / copies.mean() * rng.gamma(4, 1 / 4, n)) + 1
    variants = pd.DataFrame(
        {
            "chromosome": at["chromosome"].to_numpy(),
            "start_position": rng.integers(at["start_position"], at["end_position"]),
            "origin": origin,
            "depth": depth,
            "alternate_reads": rng.binomial(depth, rng.beta(vaf * spread, (1 - vaf) * spread)),
        }
    )
    return segments.drop(columns=["major", "minor", "share"]), variants[
        variants["alternate_reads"] >= _FEWEST_READS
    ]


def _segments(plan: TumorPlan, rng: np.random.Generator) -> pd.DataFrame:
    usual, altered, rows = 1 + plan.is_doubled, _ALTERED[plan.is_doubled], []
    for chromosome, bases in _AUTOSOMES.items():
        cuts = [
            1_000,
            *np.sort(rng.choice(np.arange(1, 50), rng.poisson(1.5), replace=False)) * bases // 50,
            bases,
        ]
        for start, end in pairwise(cuts):
            state = (
                altered[rng.integers(len(altered))] if rng.random() < plan.altered_share else (usual, usual)
            )
            share = rng.uniform(0.3, 0.9) if rng.random() < 0.2 else 1
            rows.append((chromosome, start + 1, end - 1_000, *state, share))
    segments = pd.DataFrame(
        rows, columns=["chromosome", "start_position", "end_position", "major", "minor", "share"]
    )
    total = segments["share"] * (segments["major"] + segments["minor"]) + (1 - segments["share"]) * 2 * usual
    ratios = np.log2(plan.purity * total + 2 * (1 - plan.purity))
    noise = rng.normal(0, rng.uniform(0.02, 0.08), len(segments))
    return segments.assign(log2_ratio=(ratios - ratios.median() + noise).round(4))
