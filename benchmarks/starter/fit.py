"""The starter model's figures, from ISOWN's labelled variants and TransNEO's tumors."""

import json
from collections.abc import Iterable
from itertools import islice

import numpy as np
import pandas as pd
from scipy.optimize import minimize_scalar
from scipy.special import log_expit, softmax

from benchmarks.measure import public_data
from benchmarks.starter import data
from oncohort.analytics.models.somatic.evidence import (
    FIGURES_FILE,
    StarterFigures,
    annotation_levels,
)
from oncohort.analytics.models.somatic.mixture import FRACTIONS, SHAPES, over_fractions

_CREDIT = [
    "Labelled variants of five cancers: Kalatskaya et al., Genome Medicine 2017 (ISOWN)",
    "Somatic calls, purity and copy number of breast tumors: Sammut et al., Nature 2022 (TransNEO)",
    "Hotspot residues: Chang et al., Cancer Discovery 2018 (Cancer Hotspots, ODbL)",
]
_HUMAN_CODONS = 11_300_000


def fit_figures(without_cancer: str | None = None, likelihood_weight: float | None = None) -> StarterFigures:
    """The likelihood's weight takes most of the time, and matters only where a tumor has SNPs."""
    labelled = data.isown()[data.isown()["cancer"] != without_cancer]
    germline, somatic = labelled[~labelled["is_somatic"]], data.transneo_calls()
    is_homozygous = germline["vaf"] > 0.95
    balanced = _mean(germline["vaf"][germline["vaf"].between(0.35, 0.65)], germline)
    listed = {"frequency": labelled["population_frequency"] > 0, "dbsnp": labelled["is_in_dbsnp"]}
    figures = StarterFigures(
        credit=_CREDIT,
        shape_weights=_shape_weights(somatic, balanced).tolist(),
        heterozygous_density=_density(germline[~is_homozygous], balanced).tolist(),
        homozygous_share=_mean(is_homozygous, germline),
        balanced_fraction=balanced,
        listed_shares={
            name: (_mean(flag[germline.index], labelled), _mean(flag[labelled["is_somatic"]], labelled))
            for name, flag in listed.items()
        },
        annotation_weights={
            "listed": _annotation_weights(labelled[listed["frequency"]]),
            "unlisted": _annotation_weights(labelled[~listed["frequency"]]),
            "unknown": _annotation_weights(labelled),
        },
        likelihood_weight=0,
        hotspot_weight=_hotspot_weight(somatic),
    )
    if likelihood_weight is None:
        likelihood_weight = _likelihood_weight(islice(data.transneo_tumors(), 0, None, 3), figures)
    return figures.model_copy(update={"likelihood_weight": likelihood_weight})


def write_figures(figures: StarterFigures) -> None:
    rounded = json.loads(figures.model_dump_json(), parse_float=lambda text: float(f"{float(text):.3g}"))
    lines = [f"  {json.dumps(name)}: {json.dumps(value)}" for name, value in rounded.items()]
    FIGURES_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def _mean(values: pd.Series, rows: pd.DataFrame) -> float:
    """Each cancer counts the same, however many calls it has."""
    return float(values.groupby(rows["cancer"]).mean().mean())


def _density(calls: pd.DataFrame, balanced_fraction: float) -> np.ndarray:
    """The true fractions behind the calls' reads, with each cancer counting the same."""
    weighted = calls.assign(weight=1 / calls.groupby("cancer")["depth"].transform("size"))
    kinds = weighted.groupby(["depth", "alternate_reads"], as_index=False)["weight"].sum()
    reads, weights = over_fractions(kinds, balanced_fraction), kinds["weight"].to_numpy()
    density = np.full(len(FRACTIONS), 1 / len(FRACTIONS))
    for _ in range(30):
        density = density * ((weights / (reads @ density)) @ reads) / weights.sum()
    # No fraction is impossible.
    return 0.99 * density + 0.01 / len(FRACTIONS)


def _shape_weights(somatic: pd.DataFrame, balanced_fraction: float) -> np.ndarray:
    """Half is spread evenly: these are biopsies of one cancer, and other tumors are purer."""
    of_calls = pd.DataFrame(np.log(over_fractions(somatic, balanced_fraction) @ SHAPES.T))
    of_tumors = softmax(of_calls.groupby(somatic["Donor.ID"].to_numpy()).sum().to_numpy(), axis=1)
    return (of_tumors.mean(axis=0) + 1 / len(SHAPES)) / 2


def _annotation_weights(calls: pd.DataFrame) -> dict[str, float]:
    """The log of each level's share among somatic calls over that among germline ones."""
    weights = 1 / calls.groupby(["cancer", "is_somatic"])["depth"].transform("size")
    levels = annotation_levels(calls).assign(without_context=calls["substitution"])
    found: dict[str, float] = {}
    for name in levels:
        shares = pd.crosstab(levels[name], calls["is_somatic"], weights, aggfunc="sum", normalize="columns")
        # A level that is rare in both classes says little.
        found |= np.log((shares[True] + 0.001) / (shares[False] + 0.001)).to_dict()
    return found


def _hotspot_weight(somatic: pd.DataFrame) -> float:
    """How much more often a somatic missense call is at a hotspot than a change at a random codon is."""
    hotspots = pd.read_csv(public_data("knowledge/v2_multi_type_residue.txt"), sep="\t")
    residues = hotspots["Residue"].str.extract(r"^[A-WY](\d+)$")[0].dropna().astype(int)
    known = set(zip(hotspots["Hugo_Symbol"][residues.index], residues, strict=True))
    missense = somatic[somatic["MAF_Variant"] == "Missense_Mutation"]
    codons = (missense["HGVSc"].str.extract(r"^c\.(\d+)")[0].astype(float) + 2) // 3
    share = np.mean([site in known for site in zip(missense["Hugo_Symbol"], codons, strict=True)])
    return float(np.log(share * _HUMAN_CODONS / len(known)))


def _likelihood_weight(tumors: Iterable[data.LabelledTumor], figures: StarterFigures) -> float:
    """The blend of mixture and likelihood under which the labels are likeliest."""
    by_likelihood = figures.model_copy(update={"likelihood_weight": 1})
    pairs = [(tumor.weighed(figures), tumor.weighed(by_likelihood)) for tumor in tumors]
    ends = [pd.concat(rows) for rows in zip(*pairs, strict=True)]
    first, second = ((rows["tumor_evidence"] + rows["read_evidence"]).to_numpy() for rows in ends)
    sign = np.where(ends[0]["is_somatic"], 1, -1)

    def loss(weight: float) -> float:
        return float(-log_expit(sign * (first + weight * (second - first))).mean())

    return float(minimize_scalar(loss, bounds=(0, 1)).x)
