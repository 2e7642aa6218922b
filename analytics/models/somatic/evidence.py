"""What speaks for each of a tumor's candidates being somatic, in log odds. It needs no labelled tumor.

Reads and the population database decide how many calls are somatic. Other annotation then only reorders them,
because what is usual for it differs between pipelines and cancers. Known somatic changes are added last.
"""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from pydantic import BaseModel
from scipy.optimize import brentq
from scipy.special import expit

from oncohort.analytics.models.somatic.features import EVIDENCE
from oncohort.analytics.models.somatic.likelihood import fit_copy_number, posterior
from oncohort.analytics.models.somatic.mixture import PURITIES, MixturePrior, fit_mixture

#: What `weigh` reads of a candidate, beside its region and reads.
ANNOTATIONS = (
    "population_frequency",
    "is_in_dbsnp",
    "cosmic_count",
    "consequence",
    "substitution",
    "trinucleotide",
    "is_known_somatic",
)
FIGURES_FILE = Path(__file__).with_name("starter.json")
#: How far a purity that a lab gives may be from the one that the reads show.
_PURITY_ERROR = 0.15
#: With fewer, the likelihood's estimate of purity rests on the candidates alone, and is not used.
_FEWEST_SNPS = 200
_STRONGEST_LIKELIHOOD = 6
#: From here on, a clonal mutation's allele fraction is within the noise of a germline variant's.
_NEARLY_PURE = 0.75


class StarterFigures(BaseModel):
    """Fitted by `python -m benchmarks.starter fit`. Densities are over `mixture.FRACTIONS`."""

    credit: list[str]
    #: The share of tumors that are of each of `mixture.SHAPES`.
    shape_weights: list[float]
    heterozygous_density: list[float]
    homozygous_share: float
    balanced_fraction: float
    #: For `frequency` and `dbsnp`, the shares of germline and of somatic calls that are listed.
    listed_shares: dict[str, tuple[float, float]]
    #: For calls that are `listed`, `unlisted` or `unknown`, the log ratio of each of `annotation_levels`.
    annotation_weights: dict[str, dict[str, float]]
    #: The copy-number likelihood's part in the reads' evidence and in the count. The mixture has the rest.
    likelihood_weight: float
    hotspot_weight: float


@cache
def shipped_figures() -> StarterFigures:
    return StarterFigures.model_validate_json(FIGURES_FILE.read_bytes())


def weigh(
    calls: pd.DataFrame,
    snps: pd.DataFrame,
    regions: pd.DataFrame,
    purity: float | None,
    figures: StarterFigures,
) -> pd.DataFrame:
    """For each call its `EVIDENCE` and `starter_probability`, and the copy-number likelihood's results.

    The arguments are those of `fit_copy_number`, and `calls` also has the `ANNOTATIONS`.
    `is_nearly_pure` is null if the purity is neither given nor well estimated.
    """
    copy_number = fit_copy_number(calls, snps, regions, purity)
    database, is_listed = _listing(calls)
    mixture = fit_mixture(calls, snps, is_listed, _prior(figures, purity, database))
    n_somatic = expit(mixture.prior_log_odds + mixture.of_reads + mixture.of_database).sum()

    of_reads, of_database = mixture.of_reads, mixture.of_database
    has_purity = len(snps) >= _FEWEST_SNPS or purity is not None
    if has_purity:
        of_likelihood = copy_number.log_ratios.clip(-_STRONGEST_LIKELIHOOD, _STRONGEST_LIKELIHOOD)
        of_reads = of_reads + figures.likelihood_weight * (of_likelihood - of_reads)
        n_somatic += figures.likelihood_weight * (posterior(of_likelihood + of_database).sum() - n_somatic)
    of_annotation = _annotation_log_ratios(calls, is_listed, figures)
    of_call = of_reads + of_database + of_annotation
    of_tumor = brentq(lambda shift: expit(of_call + shift).sum() - n_somatic, -200, 200)

    # A driver is often clonal or amplified, as a germline allele is, and clonal hematopoiesis puts it in
    # databases. So nothing but the tumor's share of somatic calls counts against it.
    is_known = calls["is_known_somatic"].to_numpy(dtype=bool)
    parts = [np.where(is_known, part.clip(0), part) for part in (of_reads, of_database, of_annotation)]
    evidence = np.column_stack([np.full(len(calls), of_tumor), *parts, is_known * figures.hotspot_weight])
    is_nearly_pure = copy_number.purity >= _NEARLY_PURE if has_purity else None
    return pd.DataFrame(evidence, columns=list(EVIDENCE)).assign(
        starter_probability=expit(evidence.sum(axis=1)),
        log_likelihood_ratio=copy_number.log_ratios,
        likelihood_probability=copy_number.probabilities,
        purity=copy_number.purity,
        ploidy=copy_number.ploidy,
        is_nearly_pure=pd.Series([is_nearly_pure] * len(calls), dtype="boolean"),
    )


def annotation_levels(calls: pd.DataFrame) -> pd.DataFrame:
    """Each call's kind of change, its effect and its recurrence. Null where the file does not say."""
    change, context = calls["substitution"].astype("string"), calls["trinucleotide"].astype("string")
    at_cpg = context.str.endswith("CG").map({True: " at CpG", False: " elsewhere"}).astype("string")
    effects = {"missense": "missense", "nonsense": "truncating", "frameshift": "truncating"}
    recurrences = ["in COSMIC under 3 times", "in COSMIC 3 to 9 times", "in COSMIC 10 times or more"]
    return pd.DataFrame(
        {
            "change": change + at_cpg.where(change == "C>T").fillna(""),
            "effect": calls["consequence"].map(effects),
            "recurrence": pd.cut(calls["cosmic_count"].astype(float), [-1, 2, 9, np.inf], labels=recurrences),
        },
        dtype=object,
    )


def _listing(calls: pd.DataFrame) -> tuple[str, np.ndarray | None]:
    """The database, and which calls it lists. One that lists none may have been used to filter the file."""
    if calls["population_frequency"].notna().any():
        database, is_listed = "frequency", calls["population_frequency"].astype(float) > 0
    else:
        database, is_listed = "dbsnp", calls["is_in_dbsnp"].astype(float) > 0
    return database, is_listed.to_numpy() if is_listed.any() else None


def _prior(figures: StarterFigures, purity: float | None, database: str) -> MixturePrior:
    weights = np.array(figures.shape_weights)
    if purity is not None:
        weights *= np.exp(-0.5 * ((PURITIES - purity) / _PURITY_ERROR) ** 2)
    return MixturePrior(
        weights,
        np.array(figures.heterozygous_density),
        figures.homozygous_share,
        figures.balanced_fraction,
        figures.listed_shares[database],
    )


def _annotation_log_ratios(
    calls: pd.DataFrame, is_listed: np.ndarray | None, figures: StarterFigures
) -> np.ndarray:
    levels = annotation_levels(calls)

    def if_call_is(listing: str) -> np.ndarray:
        weights = figures.annotation_weights[listing]
        return np.nansum([levels[name].map(weights).to_numpy(dtype=float) for name in levels], axis=0)

    if is_listed is None:
        return if_call_is("unknown")
    return np.where(is_listed, if_call_is("listed"), if_call_is("unlisted"))
