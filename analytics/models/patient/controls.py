"""What a score means: how far it tells prognosis with any treatment, and how far the drug's effect.

A score that ranks the survival of controls as well as that of treated patients is only prognostic. What it
adds among the treated is the interaction, which is the part that predicts the drug's effect.
"""

from collections.abc import Iterator
from typing import Any

import duckdb
import numpy as np
import pandas as pd
from scipy.special import logit
from scipy.stats import norm

from oncohort.analytics.cohorts.records import RECORD_KEY
from oncohort.analytics.models.patient.outcomes import read_follow_up
from oncohort.analytics.stats.metrics import Z_95
from oncohort.analytics.survival.follow_up import RiskSets
from oncohort.analytics.survival.posterior import cox_posterior

ENDPOINTS = ("OS", "PFS")
MIN_PATIENTS, MIN_EVENTS = 30, 20
MOST_CONTROL_GROUPS = 10
#: A score that varies less than this among either group, in log odds, has nothing to compare.
LEAST_SPREAD = 0.02


def control_rows(
    connection: duckdb.DuckDBPyConnection,
    records: pd.DataFrame,
    predictions: pd.DataFrame,
    has_value: pd.DataFrame,
) -> pd.DataFrame:
    """The rows of `model_controls`. `records` are those of `patient_records`, with `has_value`'s index."""
    query = "select distinct split_group from patient_records where is_immunotherapy"
    is_control = ~records["split_group"].isin(connection.execute(query).df()["split_group"])
    scored = records[[*RECORD_KEY, "person_id"]].join(
        predictions.set_index(RECORD_KEY)["probability"], on=RECORD_KEY
    )
    scored = scored.assign(
        score=logit(scored["probability"].astype(float).clip(1e-6, 1 - 1e-6)),
        cancer_type=records["cancer_type"].astype("str").fillna("unknown"),
        is_treated=records["is_immunotherapy"].isin([True]),
        is_control=is_control,
    )[has_value.any(axis="columns")]
    rows = []
    for endpoint in ENDPOINTS if is_control.any() else ():
        followed = scored.join(read_follow_up(connection, scored, endpoint)).dropna(
            subset=["months", "score"]
        )
        for study_id, design, controls, treated in _comparisons(followed, has_value):
            about = {"control_study": study_id, "endpoint": endpoint, "design": design}
            rows += [about | row for row in _effects(controls, treated)]
    return pd.DataFrame(rows)


def _comparisons(
    followed: pd.DataFrame, has_value: pd.DataFrame
) -> Iterator[tuple[str, str, pd.DataFrame, pd.DataFrame]]:
    """Each study's controls, beside its own treated patients, or else like patients of other studies."""
    is_on_the_clock = followed["is_from_treatment"] | followed["is_origin_unstated"]
    untreated = followed[followed["is_control"] & is_on_the_clock]
    all_treated = followed[followed["is_treated"] & followed["is_from_treatment"]]
    for study_id in sorted(untreated["study_id"].value_counts().index[:MOST_CONTROL_GROUPS]):
        controls = untreated[untreated["study_id"] == study_id]
        design, treated = "same_study", all_treated[all_treated["study_id"] == study_id]
        if not _is_enough(treated):
            usual_inputs = has_value.columns[has_value.loc[controls.index].mean() >= 0.5]
            is_alike = has_value.loc[all_treated.index, usual_inputs].all(axis="columns")
            design = "other_studies"
            treated = all_treated[is_alike & all_treated["cancer_type"].isin(controls["cancer_type"])]
            controls = controls[controls["cancer_type"].isin(treated["cancer_type"])]
        controls, treated = (group.drop_duplicates("person_id") for group in (controls, treated))
        if _is_enough(controls) and _is_enough(treated):
            yield study_id, design, controls, treated


def _is_enough(group: pd.DataFrame) -> bool:
    is_large = len(group) >= MIN_PATIENTS and group["event"].sum() >= MIN_EVENTS
    return bool(is_large and _centred(group).std() >= LEAST_SPREAD)


def _strata(group: pd.DataFrame) -> pd.Series:
    return group.groupby(["study_id", "cancer_type"]).ngroup()


def _centred(group: pd.DataFrame) -> pd.Series:
    return group["score"] - group["score"].groupby(_strata(group)).transform("mean")


def _effects(controls: pd.DataFrame, treated: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """Hazard ratios per standard deviation of the score, within each study and cancer type."""
    spread = pd.concat([_centred(controls), _centred(treated)]).std()
    (without, of_without), (under, of_under) = (_log_ratio(group, spread) for group in (controls, treated))
    both = pd.concat([controls, treated])
    for term, group, value, variance in [
        ("controls", controls, without, of_without),
        ("treated", treated, under, of_under),
        ("interaction", both, under - without, of_without + of_under),
    ]:
        p_value = 2 * norm.sf(abs(value) / variance**0.5)
        yield _row(term, group, np.exp(_interval(value, variance))) | {"p_value": p_value}
    # A share of an effect that may be none has no bounds.
    if _interval(under, of_under)[2] < 0:
        share = without / under
        yield _row("prognostic_share", both, _interval(share, (of_without + share**2 * of_under) / under**2))


def _log_ratio(group: pd.DataFrame, spread: float) -> tuple[float, float]:
    """The log hazard ratio and its variance. The wide prior only keeps them finite."""
    sets = RiskSets(group["months"], group["event"], strata=_strata(group))
    design = _centred(group).to_numpy()[:, np.newaxis] / spread
    (value,), ((variance,),) = cox_posterior(sets, design, np.zeros(1), np.full(1, 100.0))
    return value, variance


def _interval(value: float, variance: float) -> list[float]:
    return [value, value - Z_95 * variance**0.5, value + Z_95 * variance**0.5]


def _row(term: str, group: pd.DataFrame, ends: Any) -> dict[str, Any]:
    sizes = {"n_patients": len(group), "n_events": int(group["event"].sum())}
    return {"term": term, **dict(zip(["estimate", "lower", "upper"], ends, strict=True)), **sizes}
