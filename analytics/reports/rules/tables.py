"""A rule model's tables in words, for the dashboard and the report alike."""

from collections.abc import Iterable

import pandas as pd

from oncohort.analytics.models.rules.results import RuleResults
from oncohort.analytics.text.wording import with_interval

RULES_CAPTION = (
    "The counts are of the samples that the rules were learned from, so they flatter the rules: "
    "judge the model by its held-out AUC."
)


def rules_table(rules: pd.DataFrame) -> pd.DataFrame:
    n = rules["n_supporting"] + rules["n_contradicting"]
    return pd.DataFrame(
        {
            "Rule": rules["rule"].astype("str"),
            "If": rules["conditions"],
            "Then": rules["predicted"],
            "Posterior": [
                "" if pd.isna(p) else "> 0.999" if p > 0.999 else f"{p:.3f}" for p in rules["posterior"]
            ],
            "For": rules["n_supporting"],
            "Against": rules["n_contradicting"],
            "Share for (95% CI)": _intervals(rules["n_supporting"] / n, rules),
        }
    )


def sweep_table(sweep: pd.DataFrame) -> pd.DataFrame:
    columns = {
        "Strength": sweep["prior_weight"].map("{:g}".format),
        **_aucs(sweep),
        "Prior frequency": sweep["prior_frequency"].map("{:.0%}".format, na_action="ignore"),
        "Edit distance": sweep["edit_distance"].map("{:.2f}".format, na_action="ignore"),
        "Genes per model": sweep["mean_parents"].map("{:.1f}".format),
    }
    return pd.DataFrame(columns).dropna(axis="columns", how="all")


def comparison_table(results: RuleResults) -> pd.DataFrame:
    """The rules with no prior and at a strength that was set, then the nested choice and the comparators."""
    shown = [0] if results.summary["is_nested"] else [0, results.summary["prior_weight"]]
    rules = results.sweep[results.sweep["prior_weight"].isin(shown)]
    names = [
        f"Rules, strength {weight:g}" if weight else "Rules, no prior" for weight in rules["prior_weight"]
    ]
    rows = pd.concat([rules.assign(method=names), results.comparisons], ignore_index=True)
    rows = rows.sort_values("method", key=lambda methods: ~methods.str.startswith("Rules"), kind="stable")
    return pd.DataFrame({"Method": rows["method"], **_aucs(rows)})


def _aucs(rows: pd.DataFrame) -> dict[str, Iterable[str]]:
    columns: dict[str, Iterable[str]] = {"AUC (95% CI)": _intervals(rows["auc"], rows)}
    # They differ only in a stored version that pooled its folds.
    if not rows["mean_fold_auc"].equals(rows["auc"]):
        columns["Mean of folds"] = rows["mean_fold_auc"].map("{:.3f}".format, na_action="ignore")
    return columns


def _intervals(values: Iterable[float], rows: pd.DataFrame) -> list[str]:
    return list(map(with_interval, values, rows["lower"], rows["upper"]))
