"""Simulated patients, their tumors and their outcomes: the truth that a study then observes."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from oncohort.orchestration.demo import effects, tumors

_FEMALE_SHARE = 0.5
_SMOKING_SHARES = {"never": 0.2, "former": 0.6, "current": 0.2}


@dataclass(frozen=True)
class Population:
    """Complete and tidy. `patients` and `expression` are indexed by person; the rest have that column."""

    patients: pd.DataFrame
    calls: pd.DataFrame
    copy_number: pd.DataFrame
    segments: pd.DataFrame
    fusions: pd.DataFrame
    expression: pd.DataFrame


def simulate_population(
    n_patients: int, rng: np.random.Generator, *, cancer_type: str = "nsclc", immunotherapy: bool = True
) -> Population:
    """Draw persons 1 to `n_patients`, with the effects in `effects.py`.

    Args:
        cancer_type: `nsclc` or `melanoma`.
        immunotherapy: Without it there is only overall survival, which no marker of benefit affects.
    """
    patients = _baseline(n_patients, cancer_type, rng)
    drivers = pd.DataFrame(index=patients.index)
    for gene, log_odds in effects.DRIVER_LOG_ODDS[cancer_type].items():
        drivers[gene] = _draw(_score(log_odds, _traits(patients).join(drivers)), rng)
    log_tmb = _score(effects.LOG_TMB[cancer_type], _traits(patients).join(drivers))
    patients["tmb_per_mb"] = np.exp(rng.normal(log_tmb, 0.65))
    traits = _traits(patients).join(drivers).assign(tmb_doublings=np.log2(patients["tmb_per_mb"] / 7))

    # A gene that drives another cancer is never mutated as a driver in this one.
    traits = traits.assign(**{gene: False for gene in effects.DRIVER_LOG_ODDS["nsclc"] if gene not in traits})
    without_oncogene = patients.index[~traits[["KRAS", "EGFR", "BRAF"]].any(axis="columns")]
    return Population(
        patients=patients.join(_outcomes(traits, immunotherapy, rng)),
        calls=tumors.simulate_calls(drivers, patients["tmb_per_mb"], rng),
        copy_number=tumors.simulate_copy_number(patients.index, rng),
        segments=tumors.simulate_segments(patients.index, rng),
        fusions=tumors.simulate_fusions(without_oncogene, rng),
        expression=tumors.simulate_expression(_score(effects.INFLAMMATION, traits), rng),
    )


def _baseline(n: int, cancer_type: str, rng: np.random.Generator) -> pd.DataFrame:
    smoking = rng.choice(list(_SMOKING_SHARES), n, p=list(_SMOKING_SHARES.values()))
    is_squamous = rng.random(n) < np.where(smoking == "never", 0.05, 0.22)
    lung_histology = np.where(is_squamous, "squamous", "adenocarcinoma")
    return pd.DataFrame(
        {
            "sex": np.where(rng.random(n) < _FEMALE_SHARE, "female", "male"),
            "age_years": rng.normal(65, 10.5, n).clip(25, 96).astype(int),
            "smoking": smoking,
            "histology": lung_histology if cancer_type == "nsclc" else "melanoma",
            "ecog": rng.choice(3, n, p=[0.3, 0.6, 0.1]),
            "albumin_g_per_dl": rng.normal(3.9, 0.42, n).clip(2, 5.2).round(1),
            "nlr": rng.lognormal(np.log(4), 0.55, n).round(2),
            "pdl1_percent": np.where(rng.random(n) < 0.38, 0, 5 * np.ceil(20 * rng.beta(0.8, 1.1, n))),
            "line_of_therapy": rng.choice([1, 2, 3], n, p=[0.35, 0.45, 0.2]),
            "is_combination": rng.random(n) < 0.15,
        },
        index=pd.RangeIndex(1, n + 1, name="person"),
    )


def _traits(patients: pd.DataFrame) -> pd.DataFrame:
    """The terms of the planted effects, each 0 for a usual patient."""
    return pd.DataFrame(
        {
            "baseline": 1.0,
            "smoker": patients["smoking"] != "never",
            "squamous": patients["histology"] == "squamous",
            "decades_over_65": (patients["age_years"] - 65) / 10,
            "pdl1_fraction": patients["pdl1_percent"] / 100,
            "albumin_above_usual": patients["albumin_g_per_dl"] - 3.9,
            "nlr_doublings": np.log2(patients["nlr"] / 4),
        }
    )


def _outcomes(traits: pd.DataFrame, immunotherapy: bool, rng: np.random.Generator) -> pd.DataFrame:
    n = len(traits)
    follow_up = rng.uniform(3, 48, n)
    until_death = rng.exponential(np.exp(-_score(effects.DEATH_LOG_HAZARD, traits)))
    if not immunotherapy:
        return _censored("os", rng.exponential(20, n) + until_death, follow_up).set_index(traits.index)

    log_odds = _score(effects.BENEFIT_LOG_ODDS, traits)
    benefit = _draw(log_odds, rng)
    late = effects.BENEFIT_MONTHS + 0.1 + rng.exponential(13 * np.exp(0.3 * log_odds))
    progression = np.where(benefit, late, 0.2 + (effects.BENEFIT_MONTHS - 0.3) * rng.beta(1.6, 2.4, n))
    response = np.where(
        benefit,
        rng.choice(["CR", "PR", "SD"], n, p=[0.08, 0.57, 0.35]),
        np.where(progression < 3, "PD", "SD"),
    )
    is_known = follow_up > np.minimum(progression, effects.BENEFIT_MONTHS + 0.1)
    return (
        _censored("pfs", progression, follow_up)
        .join(_censored("os", progression + until_death, follow_up))
        .assign(best_response=response, durable_benefit=pd.Series(benefit, dtype="boolean").where(is_known))
        .set_index(traits.index)
    )


def _censored(endpoint: str, months: np.ndarray, follow_up: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(
        {
            f"{endpoint}_months": np.minimum(months, follow_up).round(2),
            f"{endpoint}_event": months <= follow_up,
        }
    )


def _score(weights: Mapping[str, float], traits: pd.DataFrame) -> pd.Series:
    return (traits[list(weights)].astype(float) * pd.Series(weights)).sum(axis="columns")


def _draw(log_odds: pd.Series, rng: np.random.Generator) -> np.ndarray:
    return rng.logistic(size=len(log_odds)) < log_odds.to_numpy()
