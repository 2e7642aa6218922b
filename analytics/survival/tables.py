"""Survival results in words and rounded figures, for a page or a report."""

import math

import pandas as pd

from oncohort.analytics.survival.adjustment import AdjustedSurvival
from oncohort.analytics.survival.analysis import SurvivalAnalysis
from oncohort.analytics.text.wording import months_reached, p_value, ratio, small_p, with_interval

UNKNOWN = "past the follow-up"


def median_table(analysis: SurvivalAnalysis) -> pd.DataFrame:
    rows = [(group, c.n_persons, c.n_events, _median(*c.median)) for group, c in analysis.curves.items()]
    return pd.DataFrame(rows, columns=["Group", "Persons", "Events", "Median months (95% CI)"])


def follow_up_sentence(analysis: SurvivalAnalysis) -> str:
    return f"Median follow-up in months (95% CI): {_median(*analysis.median_follow_up)}."


def pairwise_sentence(analysis: SurvivalAnalysis) -> str:
    tests = analysis.pairwise_log_rank
    short = analysis.split.short_names if analysis.split else {}
    named = tests.assign(
        **{side: [short.get(name, name) for name in tests[side]] for side in ("group", "reference")}
    )
    pairs = [
        f"{row['group']} against {row['reference']}, {p_value(row['p_value'])} (q {small_p(row['q_value'])})"
        for row in named.to_dict("records")
    ]
    return f"Pairwise log-rank tests: {'; '.join(pairs)}."


def rate_table(analysis: SurvivalAnalysis, months: list[float]) -> pd.DataFrame:
    """A column per time."""
    columns = {"Group": list(analysis.curves)}
    for time, rows in analysis.rates(set(months)).groupby("months"):
        rates = rows[["survival", "lower", "upper"]]
        columns[f"Month {time:g} (95% CI)"] = _with_intervals(rates, ".0%")
    return pd.DataFrame(columns)


def restricted_mean_table(analysis: SurvivalAnalysis, horizon: float) -> pd.DataFrame:
    means = analysis.restricted_means(horizon)
    own = means[["mean", "lower", "upper"]]
    table = pd.DataFrame({"Group": means["group"]})
    table[f"Mean of the first {horizon:g} months (95% CI)"] = _with_intervals(own, ".1f")
    if len(means) < 2:
        return table
    gaps = _with_intervals(means.filter(like="difference"), "+.1f")
    return table.assign(**{"Difference (95% CI)": ["reference", *gaps[1:]], "p": means["p"].map(small_p)})


def hazard_ratio_table(adjusted: AdjustedSurvival) -> pd.DataFrame:
    """The estimates in words. A term's test of proportional hazards is on its first row with an estimate."""
    n_references = adjusted.model.estimates.query("note == 'reference'")["term"].value_counts()
    checks, rows = dict(adjusted.model.proportional_hazards), []
    for row in adjusted.model.estimates.to_dict("records"):
        term, unit = row["term"], adjusted.units.get(row["term"])
        short = adjusted.design.terms[term].short_names
        check = None if row["note"] else checks.pop(term, None)
        against = f" against {row['reference']}" if row["reference"] and n_references[term] > 1 else ""
        name = row["level"] + against if against else f"{term}: {short.get(row['level'], row['level'])}"
        rows.append(
            {
                "Term": name if unit is None else f"{term} ({_one_more(unit)})",
                "Persons": row["n_persons"],
                "Events": row["n_events"],
                "Hazard ratio (95% CI)": row["note"]
                or ratio(row["hazard_ratio"], row["lower"], row["upper"]),
                "p": small_p(row["p"]),
                "Proportional hazards p": small_p(check.p) if check else "",
            }
        )
    return pd.DataFrame(rows)


def _one_more(unit: str) -> str:
    return f"+1 {unit.removesuffix('s')}".strip()


def _median(value: float, lower: float, upper: float) -> str:
    interval = "" if math.isnan(lower) else f" ({months_reached(lower)} to {months_reached(upper)})"
    return months_reached(value) + interval


def _with_intervals(estimates: pd.DataFrame, form: str) -> list[str]:
    return [
        with_interval(value, lower, upper, form=form) or UNKNOWN
        for value, lower, upper in estimates.to_numpy()
    ]
