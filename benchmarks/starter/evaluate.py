"""The starter model beside simple baselines, on sources that its figures were not fitted to."""

from collections.abc import Iterable, Iterator

import lightgbm
import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter1d
from sklearn.metrics import roc_auc_score

from benchmarks.starter import data
from benchmarks.starter.fit import fit_figures
from oncohort.analytics.models.somatic.evidence import StarterFigures, shipped_figures
from oncohort.analytics.models.somatic.mixture import FRACTIONS, over_fractions


def tables() -> Iterator[tuple[str, pd.DataFrame]]:
    figures = shipped_figures()
    exomes = {name: compare([data.exome(name)], figures) for name in ("sample1", "sample3")}
    yield "Real exomes, from reads and segments", pd.DataFrame(exomes).T
    cancers = {cancer: _on_cancer(cancer) for cancer in sorted(set(data.isown()["cancer"]))}
    yield "ISOWN, each cancer left out of the fitting", pd.DataFrame(cancers).T
    yield "Prostate tumors, with simulated germline variants", by_input(list(data.prostate_tumors()), figures)


def by_input(tumors: list[data.LabelledTumor], figures: StarterFigures) -> pd.DataFrame:
    inputs = {
        "exome": tumors,
        "no SNPs or segments": [tumor.without_snps_or_segments() for tumor in tumors],
        "panel": [tumor.on_a_panel() for tumor in tumors],
    }
    return pd.DataFrame({name: compare(each, figures) for name, each in inputs.items()}).T


def compare(tumors: Iterable[data.LabelledTumor], figures: StarterFigures) -> dict[str, float]:
    """AUCs over the calls of all tumors together, and the number of somatic calls expected."""
    rows = pd.concat(tumor.weighed(figures).assign(mixture=plain_mixture(tumor)) for tumor in tumors)
    scores = {
        "starter": rows["starter_probability"],
        "plain mixture": rows["mixture"],
        "VAF alone": -rows["alternate_reads"] / rows["depth"],
    }
    return {
        **{name: roc_auc_score(rows["is_somatic"], score) for name, score in scores.items()},
        "calls": len(rows),
        "somatic": rows["is_somatic"].sum(),
        "expected": rows["starter_probability"].sum(),
    }


def plain_mixture(tumor: data.LabelledTumor) -> np.ndarray:
    """A baseline with no fitted figures: germline calls follow the SNPs, and the rest are somatic."""
    snps, calls = over_fractions(tumor.snps, 0.5), over_fractions(tumor.calls, 0.5)

    def mirrored(reads: np.ndarray, usual: np.ndarray) -> np.ndarray:
        density = usual
        for _ in range(30):
            counts = density * ((1 / (reads @ density)) @ reads)
            density = ((counts + counts[::-1]) / 2 + 5 * usual) / (len(reads) + 5)
        return density

    near_half = np.exp(-abs(FRACTIONS - 0.5) / 0.08)
    genome = mirrored(snps, near_half / near_half.sum())
    regions, of_snps = tumor.calls["region"].to_numpy(), tumor.snps["region"].to_numpy()
    densities = {region: mirrored(snps[of_snps == region], genome) for region in set(regions)}
    as_germline = (calls * np.array([densities[region] for region in regions])).sum(axis=1)
    somatic, share = (1 - FRACTIONS) / (1 - FRACTIONS).sum(), 0.2
    for _ in range(30):
        probability = share * (calls @ somatic) / (share * (calls @ somatic) + (1 - share) * as_germline)
        counts = gaussian_filter1d(somatic * ((probability / (calls @ somatic)) @ calls), 3)
        somatic, share = counts / counts.sum(), probability.mean()
    return probability


def _on_cancer(cancer: str) -> dict[str, float]:
    figures = fit_figures(cancer, shipped_figures().likelihood_weight)
    rows, is_tested = data.isown(), data.isown()["cancer"] == cancer
    inputs = rows[["vaf", "population_frequency"]]
    trees = lightgbm.LGBMClassifier(verbosity=-1, n_jobs=1).fit(
        inputs[~is_tested], rows["is_somatic"][~is_tested]
    )
    of_trees = roc_auc_score(rows["is_somatic"][is_tested], trees.predict(inputs[is_tested], raw_score=True))
    return {"boosted trees": of_trees, **compare(data.isown_tumors(cancer), figures)}
