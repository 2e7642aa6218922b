"""A model's figures as tables for its card and its page: in words, and as numbers to download."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from oncohort.analytics.models.patient.baselines import BASELINES
from oncohort.analytics.models.patient.features import feature
from oncohort.analytics.models.patient.kinds import KINDS
from oncohort.analytics.models.patient.labels import RANKINGS, cohort_label, node_label
from oncohort.analytics.models.patient.results import ModelResults
from oncohort.analytics.models.patient.specs import CALIBRATION_MONTHS, outcome_label
from oncohort.analytics.text.wording import moment, plain, sentence, small_p, with_interval

#: Pairs that the model does not join are listed from this strength.
LEAST_STRENGTH = 0.5
#: The step for which a ratio is given, where that is not one unit of the feature's own label.
_STEPS = {
    "log_tmb": (1, "TMB + 2, per doubling"),
    "log_nlr": (1, "NLR, per doubling"),
    "pdl1_percent": (10, "PD-L1, per 10 points"),
    "age_years": (10, "Age, per 10 years"),
}


class Table(NamedTuple):
    shown: pd.DataFrame
    #: The same for a download: every row labelled, and numbers as numbers.
    data: pd.DataFrame


def ranking_label(results: ModelResults) -> str:
    return RANKINGS[results.ranking]


def performance(metrics: pd.DataFrame, *, by_version: bool = False) -> Table:
    """A row per version and cohort, from rows of `model_metrics`."""
    rows = []
    for (version, cohort), figures in metrics.groupby(["version", "cohort"]):
        of = figures.set_index("metric")
        rows.append(
            {
                "Version": version,
                "Tested on": cohort_label(str(cohort)),
                "Persons": _count(of["n_patients"]).iloc[0],
                "Learned from": _count(of["n_training_patients"]).iloc[0],
                **(_of_survival(of) if "concordance" in of.index else _of_yes_or_no(of)),
            }
        )
    return Table(pd.DataFrame(rows).drop(columns=[] if by_version else ["Version"]), _filled(metrics))


def _of_yes_or_no(of: pd.DataFrame) -> dict[str, str]:
    text = _intervals(of, "value")
    return {
        "AUC": text["auc"],
        "Brier score": text["brier"],
        "Calibration slope": text["calibration_slope"],
        "Observed": f"{of['value']['observed_rate']:.0%}",
        "Expected": f"{of['value']['expected_rate']:.0%}",
        "Observed / expected": text["observed_over_expected"],
    }


def _of_survival(of: pd.DataFrame) -> dict[str, str]:
    text, shares = _intervals(of, "value"), _percent(of["value"])
    row = {
        "Concordance": text["concordance"],
        "Within cancer types": text["concordance_within_types"],
        "Calibration slope": text["calibration_slope"],
    }
    for months in CALIBRATION_MONTHS:
        both = shares.filter([f"observed_{months}_months", f"expected_{months}_months"])
        row[f"{months} months"] = " / ".join(both)
    return row


def comparisons(baselines: pd.DataFrame, ranking: str) -> Table:
    """The model beside each baseline, from rows of `model_baselines`."""
    cohorts = baselines["cohort"].map(cohort_label)
    differences = baselines[["difference", "difference_lower", "difference_upper"]].to_numpy()
    shown = {
        "Tested on": cohorts.mask(cohorts.duplicated(), ""),
        "Baseline": baselines["baseline"].map(BASELINES),
        "Persons": _count(baselines["n_patients"]),
        f"Model's {ranking}": _intervals(baselines, "model_auc", "model_"),
        f"Baseline's {ranking}": _intervals(baselines, "auc"),
        "Paired difference": [with_interval(*row, form="+.2f") for row in differences],
    }
    return Table(pd.DataFrame(shown), _named(baselines, ranking))


def controls(rows: pd.DataFrame) -> Table:
    """A row per control group and endpoint, from rows of `model_controls`."""
    shown = []
    for (study_id, design, endpoint), terms in rows.groupby(["control_study", "design", "endpoint"]):
        of = terms.set_index("term")
        ratios, sizes = _intervals(of, "estimate"), _count(of["n_patients"])
        shares = _intervals(of, "estimate", form=".0%")
        shown.append(
            {
                "Controls": f"{study_id}, {endpoint}",
                "Treated in": plain(str(design)),
                "Persons": f"{sizes['controls']} / {sizes['treated']}",
                "In controls": ratios["controls"],
                "In the treated": ratios["treated"],
                "Their ratio": ratios["interaction"],
                "p": small_p(of["p_value"]["interaction"]),
                "Prognostic share": shares.get("prognostic_share", "no clear effect"),
            }
        )
    return Table(pd.DataFrame(shown), rows)


def subgroups(results: ModelResults) -> Table:
    rows = results.rows("model_subgroups")
    shown = {
        "By": rows["field"].mask(rows["field"].duplicated(), ""),
        "Subgroup": rows["subgroup"].map(lambda name: plain(name) if "_" in name else sentence(name)),
        "Persons": _count(rows["n_patients"]),
        sentence(ranking_label(results)): _intervals(rows, "auc").replace("", "too few"),
    }
    if results.is_survival:
        shown["Events"] = _count(rows["n_events"])
    else:
        shown["Observed"] = _percent(rows["n_positive"] / rows["n_patients"])
        shown["Expected"] = _percent(rows["expected_rate"])
    return Table(pd.DataFrame(shown), _named(rows, ranking_label(results)))


def coefficients(results: ModelResults) -> Table:
    rows = results.rows("model_coefficients")
    steps, labels = [], []
    for name, state, reference in rows[["feature", "state", "reference"]].to_numpy():
        step, label = _STEPS.get(name, (1, feature(name).label))
        steps.append(step)
        labels.append(label if pd.isna(state) else f"{label}: {state}, against {reference}")
    log_odds = rows[["coefficient", "lower", "upper", "prior_mean"]].mul(steps, axis="index")
    ratios = log_odds.clip(-20, 20).map(np.exp)
    ratio = "hazard_ratio" if results.is_survival else "odds_ratio"
    shown = {
        "Input": labels,
        plain(ratio): _intervals(ratios, "coefficient"),
        "Its prior": ratios["prior_mean"].map("{:.2f}".format),
        "Persons who have it": _count(rows["n_known"]),
    }
    data = ratios.set_axis([ratio, "lower", "upper", "prior"], axis="columns").assign(n_known=rows["n_known"])
    return Table(pd.DataFrame(shown), data.set_axis(labels).reset_index(names="input"))


def edge_strengths(results: ModelResults) -> Table:
    """The model's edges between features, every pair that most networks join, and any stronger than one."""
    rows = results.rows("model_edge_strengths")
    rows = rows.sort_values(["bootstrap", "random_starts"], ascending=False, kind="stable")
    strengths = rows[["bootstrap", "random_starts"]]
    is_learned = (results.kind == "network") | ~rows[["a", "b"]].isin([results.outcome]).any(axis="columns")
    is_shown = (strengths.max(axis="columns") >= LEAST_STRENGTH) | (rows["is_in_model"] & is_learned)
    # A pair that joins for one strength can be the weakest by the other, and so bring in more.
    while (is_stronger := (strengths > strengths[is_shown].min()).any(axis="columns") & ~is_shown).any():
        is_shown |= is_stronger
    rows = rows[is_shown]
    shown = pd.DataFrame(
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
    return Table(shown, rows)


def known_values(results: ModelResults) -> Table:
    """The share of each study's persons who have each feature."""
    rows = data = results.rows("model_missingness")
    rows = pd.concat(
        [rows, rows.groupby("feature", as_index=False).sum(numeric_only=True).assign(study_id="All")]
    )
    rows = rows.assign(
        column=rows["study_id"] + " (n = " + _count(rows["n_patients"]) + ")",
        share=_percent(rows["n_known"] / rows["n_patients"]),
    )
    wide = rows.pivot(index="feature", columns="column", values="share")
    wide = wide.loc[rows["feature"].unique(), rows["column"].unique()]
    return Table(wide.rename(index=lambda name: feature(name).label).reset_index(names="Feature"), data)


def history(results: ModelResults) -> Table:
    rows = results.history()
    shown = pd.DataFrame(
        {
            "Version": rows["version"].astype("str")
            + rows["is_current"].map({True: " (current)", False: ""}),
            "Trained": rows["trained_at"].map(moment),
            "How": rows["training_method"].map(sentence),
            "Persons": _count(rows["n_patients"]),
            f"Cross-validated {ranking_label(results)}": _intervals(rows, "value"),
            "Data fingerprint": rows["data_fingerprint"].str[:12],
        }
    )
    about = ["version", "is_current", "trained_at", "training_method", "n_patients", "data_fingerprint"]
    return Table(shown, rows[[*about, "value", "lower", "upper"]].rename(columns={"value": results.ranking}))


def all_models(models: pd.DataFrame) -> Table:
    """A row for each trained model of `patient_models`."""
    metrics = models["kind"].map(lambda kind: "concordance" if kind == "cox" else "auc")
    shown = pd.DataFrame(
        {
            "Model": models.index,
            "Kind": models["kind"].map(lambda kind: KINDS[kind].label),
            "Outcome": models["outcome"].map(outcome_label).map(sentence),
            "Persons": _count(models["n_patients"]),
            "Measure": metrics.map(RANKINGS).map(sentence),
            "Cross-validated": _intervals(models, "value"),
            "Mean on left-out studies": models["mean_left_out_auc"].map("{:.2f}".format, na_action="ignore"),
        }
    )
    data = models[["version", "kind", "outcome", "n_patients", "value", "lower", "upper"]]
    return Table(shown, data.assign(metric=metrics, mean_left_out=models["mean_left_out_auc"]).reset_index())


def exclusions(results: ModelResults) -> Table:
    rows = pd.DataFrame(results.exclusions.items(), columns=["reason", "n_records"])
    shown = {
        "Left out when it was trained": rows["reason"].map(sentence),
        "Records": _count(rows["n_records"]),
    }
    return Table(pd.DataFrame(shown), rows)


def _filled(rows: pd.DataFrame) -> pd.DataFrame:
    """Without the columns that are for another kind of model."""
    return rows.dropna(axis="columns", how="all")


def _named(rows: pd.DataFrame, ranking: str) -> pd.DataFrame:
    """The warehouse's columns say `auc` for a concordance too."""
    return _filled(rows).rename(columns=lambda name: name.replace("auc", ranking.lower()))


def _intervals(rows: pd.DataFrame, value: str, prefix: str = "", form: str = ".2f") -> pd.Series:
    ends = rows[[value, f"{prefix}lower", f"{prefix}upper"]].to_numpy(float)
    return pd.Series([with_interval(*row, form=form) for row in ends], index=rows.index, dtype="str")


def _count(values: pd.Series) -> pd.Series:
    return values.map("{:,.0f}".format)


def _percent(shares: pd.Series) -> pd.Series:
    return shares.map("{:.0%}".format)
