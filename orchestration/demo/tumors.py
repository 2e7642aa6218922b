"""Simulated tumor genomes. Every table has a `person` column, and knows nothing of assays or files."""

import numpy as np
import pandas as pd

from oncohort.orchestration.demo.effects import INFLAMMATION_GENES
from oncohort.orchestration.demo.genes import CHROMOSOME_BASES, CHROMOSOMES, genome

_BASES = np.array(list("ACGT"))
_RESIDUES = np.array(list("ACDEFGHIKLMNPQRSTVWY"))
_CLASS_SHARES = {
    "Missense_Mutation": 0.70,
    "Silent": 0.12,
    "Nonsense_Mutation": 0.08,
    "Frame_Shift_Del": 0.05,
    "Splice_Site": 0.05,
}
_HOTSPOTS = {
    "BRAF": ("V600E",),
    "EGFR": ("L858R", "L861Q", "G719A"),
    "KRAS": ("G12C", "G12V", "G12D"),
    "NRAS": ("Q61R", "Q61K"),
    "PIK3CA": ("E545K", "H1047R"),
}
#: Gene: the copy number call, and the share of tumors that have it.
_COPY_NUMBER_EVENTS = {
    "CDKN2A": (-2, 0.14),
    "PTEN": (-2, 0.03),
    "EGFR": (2, 0.06),
    "MDM2": (2, 0.05),
    "MET": (2, 0.03),
    "MYC": (2, 0.08),
    "NKX2-1": (2, 0.08),
}
_FUSIONS = (("EML4", "ALK"), ("CD74", "ROS1"), ("KIF5B", "RET"))
_FUSION_SHARE = 0.08


def simulate_calls(drivers: pd.DataFrame, tmb_per_mb: pd.Series, rng: np.random.Generator) -> pd.DataFrame:
    """One row per mutation: the planted drivers, and passengers in the other genes at each tumor's rate."""
    genes = genome()
    bases = genes["coding_bases"].drop(drivers.columns)
    n_passengers = rng.poisson(tmb_per_mb * bases.sum() / 1e6)
    passengers = pd.DataFrame(
        {
            "person": drivers.index.repeat(n_passengers),
            "gene": rng.choice(bases.index, n_passengers.sum(), p=bases / bases.sum()),
            "variant_classification": rng.choice(
                list(_CLASS_SHARES), n_passengers.sum(), p=list(_CLASS_SHARES.values())
            ),
        }
    )
    rows, columns = np.nonzero(drivers.to_numpy())
    planted = pd.DataFrame({"person": drivers.index[rows], "gene": drivers.columns[columns]})
    calls = pd.concat([planted.assign(variant_classification="Missense_Mutation"), passengers])
    calls = calls.sort_values(["person", "gene"], kind="stable", ignore_index=True)
    return _with_alleles(calls.join(genes, on="gene"), list(drivers.columns), rng)


def _with_alleles(calls: pd.DataFrame, driver_genes: list[str], rng: np.random.Generator) -> pd.DataFrame:
    n = len(calls)
    codon = pd.Series(rng.integers(2, calls["coding_bases"] // 3))
    residue = rng.integers(len(_RESIDUES), size=n)
    new_residue = _RESIDUES[(residue + rng.integers(1, len(_RESIDUES), n)) % len(_RESIDUES)]
    kind = calls["variant_classification"]
    ending = np.select(
        [kind == "Silent", kind == "Nonsense_Mutation", kind == "Frame_Shift_Del", kind == "Splice_Site"],
        ["=", "*", "fs", "_splice"],
        new_residue,
    )
    change = _RESIDUES[residue] + codon.astype(str) + ending
    base, shift = rng.integers(4, size=n), rng.integers(1, 4, n)
    for gene in sorted(_HOTSPOTS.keys() & driver_genes):
        rows = np.flatnonzero(calls["gene"] == gene)
        choice = rng.integers(len(_HOTSPOTS[gene]), size=len(rows))
        change.iloc[rows] = np.array(_HOTSPOTS[gene])[choice]
        codon.iloc[rows] = np.array([int(hotspot[1:-1]) for hotspot in _HOTSPOTS[gene]])[choice]
        base[rows], shift[rows] = 1, choice + 1
    depth = rng.integers(120, 900, n)
    alt_reads = np.maximum(rng.binomial(depth, rng.beta(3, 8, n)), 5)
    return calls[["person", "gene", "chromosome", "variant_classification"]].assign(
        position=calls["start"] + 3 * codon,
        ref=_BASES[base],
        alt=np.where(kind == "Frame_Shift_Del", "-", _BASES[(base + shift) % 4]),
        protein_change=change,
        ref_reads=depth - alt_reads,
        alt_reads=alt_reads,
    )


def simulate_copy_number(persons: pd.Index, rng: np.random.Generator) -> pd.DataFrame:
    """One row per amplification (2) or deep deletion (-2)."""
    events = [
        pd.DataFrame({"person": persons[rng.random(len(persons)) < share], "gene": gene, "call": call})
        for gene, (call, share) in _COPY_NUMBER_EVENTS.items()
    ]
    return pd.concat(events, ignore_index=True)


def simulate_segments(persons: pd.Index, rng: np.random.Generator) -> pd.DataFrame:
    """One segment per chromosome, a fifth of them gained or lost."""
    segments = pd.MultiIndex.from_product([persons, CHROMOSOMES], names=["person", "chromosome"])
    table = segments.to_frame(index=False)
    shift = rng.choice([-0.45, 0.0, 0.35], len(table), p=[0.1, 0.8, 0.1])
    return table.assign(
        start=1,
        end=table["chromosome"].map(CHROMOSOME_BASES),
        log2_ratio=rng.normal(shift, 0.04).round(4),
    )


def simulate_fusions(persons: pd.Index, rng: np.random.Generator) -> pd.DataFrame:
    """One row per fusion, among the given persons: those whose tumor has no other driver."""
    fused = persons[rng.random(len(persons)) < _FUSION_SHARE]
    pairs = np.array(_FUSIONS)[rng.integers(len(_FUSIONS), size=len(fused))]
    return pd.DataFrame({"person": fused, "gene_5_prime": pairs[:, 0], "gene_3_prime": pairs[:, 1]})


def simulate_expression(inflammation: pd.Series, rng: np.random.Generator) -> pd.DataFrame:
    """Log2 expression, with a row per person and a column per gene."""
    genes = genome().index
    values = rng.normal(rng.uniform(4, 10, len(genes)), 0.8, (len(inflammation), len(genes)))
    values += np.outer(inflammation, genes.isin(INFLAMMATION_GENES))
    return pd.DataFrame(values.round(3), index=inflammation.index, columns=genes)
