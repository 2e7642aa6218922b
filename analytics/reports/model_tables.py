"""A model's figures as tables of text, for its card and its page."""

import numpy as np
import pandas as pd

from oncohort.analytics.models.patient.baselines import BASELINES
from oncohort.analytics.models.patient.features import feature
from oncohort.analytics.models.patient.kinds import KINDS
from oncohort.analytics.models.patient.labels import cohort_label, node_label
from oncohort.analytics.models.patient.results import ModelResults
from oncohort.analytics.models.patient.specs import outcome_label
from oncohort.analytics.text.wording import moment, sentence, with_interval

#: Pairs that the model does not join are listed from this strength.
LEAST_STRENGTH = 0.5
#: The step for which an odds ratio is given, where that is not one unit of the feature's own label.
_STEPS = {
    "log_tmb": (1, "TMB + 2, per doubling"),
    "log_nlr": (1, "NLR, per doubling"),
    "pdl1_percent": (10, "PD-L1, per 10 points"),
    "age_years": (10, "Age, per 10 years"),
}


def performance(metrics: pd.DataFrame) -> pd.DataFrame:
    """A row per version and cohort, from rows of `model_metrics`."""
    rows = []
    for (version, cohort), figures in metrics.groupby(["version", "cohort"]):
        of = figures.set_index("metric")
        text = _intervals(of, "value")
        rows.append(
            {
                "Version": version,
                "Tested on": cohort_label(str(cohort)),
                "Persons": _count(of["n_patients"])["auc"],
                "Learned from": _count(of["n_training_patients"])["auc"],
                "AUC": text["auc"],
                "Brier score": text["brier"],
                "Calibration slope": text["calibration_slope"],
                "Observed": f"{of['value']['observed_rate']:.0%}",
                "Expected": f"{of['value']['expected_rate']:.0%}",
                "Observed / expected": text["observed_over_expected"],
            }
        )
    return pd.DataFrame(rows)


def comparisons(baselines: pd.DataFrame) -> pd.DataFrame:
    """The model beside each baseline, from rows of `model_baselines`."""
    cohorts = baselines["cohort"].map(cohort_label)
    differences = baselines[["difference", "difference_lower", "difference_upper"]].to_numpy()
    return pd.DataFrame(
        {
            "Tested on": cohorts.mask(cohorts.duplicated(), ""),
            "Baseline": baselines["baseline"].map(BASELINES),
            "Persons": _count(baselines["n_patients"]),
            "Model's AUC": _intervals(baselines, "model_auc", "model_"),
            "Baseline's AUC": _intervals(baselines, "auc"),
            "Paired difference": [with_interval(*row, form="+.2f") for row in differences],
        }
    )


def subgroups(results: ModelResults) -> pd.DataFrame:
    rows = results.rows("model_subgroups")
    return pd.DataFrame(
        {
            "By": rows["field"].mask(rows["field"].duplicated(), ""),
            "Subgroup": rows["subgroup"].map(sentence),
            "Persons": _count(rows["n_patients"]),
            "AUC": _intervals(rows, "auc").replace("", "too few"),
            "Observed": _percent(rows["n_positive"] / rows["n_patients"]),
            "Expected": _percent(rows["expected_rate"]),
        }
    )


def coefficients(results: ModelResults) -> pd.DataFrame:
    rows = results.rows("model_coefficients")
    steps, labels = [], []
    for name, state, reference in rows[["feature", "state", "reference"]].to_numpy():
        step, label = _STEPS.get(name, (1, feature(name).label))
        steps.append(step)
        labels.append(label if pd.isna(state) else f"{label}: {state}, against {reference}")
    log_odds = rows[["coefficient", "lower", "upper", "prior_mean"]].mul(steps, axis="index")
    odds = log_odds.clip(-20, 20).map(np.exp)
    return pd.DataFrame(
        {
            "Input": labels,
            "Odds ratio": _intervals(odds, "coefficient"),
            "Its prior": odds["prior_mean"].map("{:.2f}".format),
            "Persons who have it": _count(rows["n_known"]),
        }
    )


def edge_strengths(results: ModelResults) -> pd.DataFrame:
    """The model's edges between features, and every pair that most general networks join."""
    rows = results.rows("model_edge_strengths").sort_values("bootstrap", ascending=False, kind="stable")
    is_strong = rows[["bootstrap", "random_starts"]].max(axis="columns") >= LEAST_STRENGTH
    is_learned = (results.kind == "network") | ~rows[["a", "b"]].isin([results.outcome]).any(axis="columns")
    rows = rows[is_strong | (rows["is_in_model"] & is_learned)]
    return pd.DataFrame(
        {
            "Edge": [
                " - ".join(node_label(name, results.outcome) for name in pair)
                for pair in rows[["a", "b"]].to_numpy()
            ],
            "In the model": rows["is_in_model"].map({True: "Yes", False: "No"}),
            "Bootstrap": rows["bootstrap"].map("{:.2f}".format),
            "Random starts": rows["random_starts"].map("{:.2f}".format),
        }
    )


def known_values(results: ModelResults) -> pd.DataFrame:
    """The share of each study's persons who have each feature."""
    rows = results.rows("model_missingness")
    rows = pd.concat(
        [rows, rows.groupby("feature", as_index=False).sum(numeric_only=True).assign(study_id="All")]
    )
    rows = rows.assign(
        column=rows["study_id"] + " (n = " + _count(rows["n_patients"]) + ")",
        share=_percent(rows["n_known"] / rows["n_patients"]),
    )
    wide = rows.pivot(index="feature", columns="column", values="share")
    wide = wide.loc[rows["feature"].unique(), rows["column"].unique()]
    return wide.rename(index=lambda name: feature(name).label).reset_index(names="Feature")


def history(results: ModelResults) -> pd.DataFrame:
    rows = results.history()
    return pd.DataFrame(
        {
            "Version": rows["version"].astype("str")
            + rows["is_current"].map({True: " (current)", False: ""}),
            "Trained": rows["trained_at"].map(moment),
            "How": rows["training_method"].map(sentence),
            "Persons": _count(rows["n_patients"]),
            "Cross-validated AUC": _intervals(rows, "value"),
            "Data fingerprint": rows["data_fingerprint"].str[:12],
        }
    )


def all_models(models: pd.DataFrame) -> pd.DataFrame:
    """A row for each trained model of `patient_models`."""
    return pd.DataFrame(
        {
            "Model": models.index,
            "Kind": models["kind"].map(lambda kind: KINDS[kind].label),
            "Outcome": models["outcome"].map(outcome_label).map(sentence),
            "Persons": _count(models["n_patients"]),
            "Cross-validated AUC": _intervals(models, "value"),
            "Mean AUC on left-out studies": models["mean_left_out_auc"].map(
                "{:.2f}".format, na_action="ignore"
            ),
        }
    )


def _intervals(rows: pd.DataFrame, value: str, prefix: str = "") -> pd.Series:
    ends = rows[[value, f"{prefix}lower", f"{prefix}upper"]].to_numpy(float)
    return pd.Series([with_interval(*row) for row in ends], index=rows.index, dtype="str")


def _count(values: pd.Series) -> pd.Series:
    return values.map("{:,.0f}".format)


def _percent(shares: pd.Series) -> pd.Series:
    return shares.map("{:.0%}".format)
