"""The baselines that need no fitting: single biomarkers, and the published LORIS formula."""

import pandas as pd
from scipy.special import expit

from oncohort.analytics.models.patient.features import MOST_NLR, MOST_TMB, derive_features, exact_values
from oncohort.analytics.models.patient.specs import ModelSpec

#: Labels, in the order shown. The last three come from validation, which fits two in the model's own splits.
BASELINES = {
    "tmb": "TMB alone",
    "pdl1": "PD-L1 alone",
    "loris": "LORIS",
    "lightgbm": "LightGBM",
    "priors": "The priors alone",
    "weak_priors": "Weak priors",
}
MOST_AGE_YEARS = 85
#: The columns of `patient_records` that `baseline_scores` reads.
BASELINE_FIELDS = [
    "tmb_per_mb",
    "pdl1_percent",
    "has_prior_therapy",
    "albumin_g_per_dl",
    "nlr",
    "cancer_type",
    "age_years",
]


def baseline_scores(records: pd.DataFrame, spec: ModelSpec) -> pd.DataFrame:
    """A column per baseline, missing where one of its inputs is."""
    given = exact_values(records, BASELINE_FIELDS)
    values = derive_features(given, BASELINE_FIELDS)
    is_lung = given["cancer_type"].isna() | given["cancer_type"].isin(["nsclc"])
    loris = _pan_cancer_loris(values) if spec.is_survival else _loris(values).where(is_lung)
    return pd.DataFrame({"tmb": values["tmb_per_mb"], "pdl1": values["pdl1_percent"], "loris": loris})


def _loris(values: pd.DataFrame) -> pd.Series:
    """The NSCLC model of Chang et al. (2024), for objective response."""
    log_odds = (
        0.0353 * values["tmb_per_mb"].clip(upper=MOST_TMB)
        + 0.0111 * values["pdl1_percent"]
        - 0.375 * values["has_prior_therapy"]
        + 0.2924 * values["albumin_g_per_dl"]
        - 0.0103 * values["nlr"].clip(upper=MOST_NLR)
        - 1.5593
    )
    return pd.Series(expit(log_odds))


def _pan_cancer_loris(values: pd.DataFrame) -> pd.Series:
    """Their model for any cancer, without its intercept and its term for the cancer type. It only ranks."""
    return (
        0.0371 * values["tmb_per_mb"].clip(upper=MOST_TMB)
        - 0.8775 * values["has_prior_therapy"]
        + 0.5382 * values["albumin_g_per_dl"]
        - 0.033 * values["nlr"].clip(upper=MOST_NLR)
        + 0.0049 * values["age_years"].clip(upper=MOST_AGE_YEARS)
    )
