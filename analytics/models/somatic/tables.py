"""The tumors' results in words and rounded figures, alike on the page and in the report."""

import pandas as pd

from oncohort.analytics.models.somatic.results import FILTER_STEPS, TMBS, TumorResults
from oncohort.analytics.text.wording import small_p, with_interval

SCHEMES = {"test": "Test patients", "cross_validation": "Cross-validation"}
METHODS = {
    "model": "Model",
    "lightgbm": "LightGBM",
    "xgboost": "XGBoost",
    "tabnet": "TabNet",
    "starter": "Starter model",
    "likelihood": "Likelihood alone",
    "vaf_alone": "VAF alone",
    "database_alone": "Database alone",
    "purecn": "PureCN",
}
FEATURES = {
    "vaf": "VAF",
    "major_allele_fraction": "Major-allele fraction",
    "n_candidates": "Candidates in the tumor",
    "cosmic_count": "COSMIC count",
    "population_frequency": "Population frequency",
    "consequence": "Consequence",
    "trinucleotide": "Trinucleotide",
    "substitution": "Substitution",
    "snp_vaf_counts": "Local SNP histogram",
    "log_likelihood_ratio": "Log likelihood ratio",
    "likelihood_probability": "Likelihood's probability",
    "purity": "Purity",
    "depth": "Depth",
    "tumor_evidence": "The tumor's somatic share",
    "read_evidence": "Reads and copy number",
    "database_evidence": "Presence in a database",
    "annotation_evidence": "Kind and recurrence",
    "hotspot_evidence": "Known hotspot",
    "starter_probability": "Starter's probability",
}
_METRICS = {
    "average_precision": "Average precision",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "precision": "Precision",
    "npv": "NPV",
    "balanced_accuracy": "Balanced accuracy",
    "f1": "F1",
}


def methods_shown(results: TumorResults) -> list[str]:
    """The starter is a baseline only for a model that is not itself."""
    return [method for method in METHODS if not (method == "starter" and results.is_starter)]


def by_method(results: TumorResults, scheme: str, grouping: str = "all", group: str = "all") -> pd.DataFrame:
    rows = results.metrics.query("scheme == @scheme and grouping == @grouping and group_name == @group")
    known = [method for method in methods_shown(results) if method in set(rows["method"])]
    return _worded(rows, "method", known).rename(index=METHODS).rename_axis("Method").reset_index()


def by_group(results: TumorResults, scheme: str, grouping: str, heading: str) -> pd.DataFrame:
    """The model alone, for each group or patient."""
    rows = results.metrics.query("scheme == @scheme and grouping == @grouping and method == 'model'")
    worded = _worded(rows, "group_name", sorted(set(rows["group_name"])))
    names = {"snv": "SNVs", "indel": "Indels"} if grouping == "variant_type" else {}
    return worded.rename(index=names).rename_axis(heading).reset_index()


def concordance(results: TumorResults, scheme: str) -> pd.DataFrame:
    lines = results.concordance(scheme)
    return pd.DataFrame(
        {
            "TMB": [TMBS.get(name) or f"{METHODS[name]} alone" for name in lines.index],
            "Slope": [with_interval(*line) for line in lines[["slope", "lower", "upper"]].to_numpy()],
            "R squared": lines["r_squared"].map("{:.2f}".format).tolist(),
            "Patients": lines["n"].tolist(),
        }
    )


def regression(results: TumorResults) -> str:
    if results.follows_paper:
        return "Matched-normal TMB regressed on tumor-only TMB, as in the paper"
    return "Tumor-only TMB regressed on matched-normal TMB"


def audit(results: TumorResults, scheme: str, column: str) -> pd.DataFrame:
    if (rows := results.audit(scheme, column)).empty:
        return rows
    worded = rows.drop(columns=["p", "q"]).map("{:.2f}".format)
    tests = {name: rows[name].map(small_p) for name in "pq"}
    return worded.assign(**tests).rename_axis("Median, per Mb").reset_index()


def filter_steps(results: TumorResults) -> pd.DataFrame:
    counts = results.samples[list(FILTER_STEPS)]
    return pd.DataFrame(
        {
            "Step": list(FILTER_STEPS.values()),
            "All tumors": [f"{n:,}" for n in counts.sum()],
            "Median per tumor": [f"{n:,.0f}" for n in counts.median()],
        }
    )


def _worded(rows: pd.DataFrame, key: str, order: list[str]) -> pd.DataFrame:
    table = {}
    for name in order:
        own = rows[rows[key] == name].set_index("metric")
        table[name] = {
            "Patients": f"{own['n_patients'].iloc[0]:,}",
            "Candidates": f"{own['n_candidates'].iloc[0]:,}",
            **{
                metric.upper(): with_interval(*own[["value", "lower", "upper"]].loc[metric])
                for metric in ("auc", "mcc")
            },
            **{
                heading: with_interval(own["value"][metric])
                for metric, heading in _METRICS.items()
                if metric in own.index
            },
        }
    return pd.DataFrame.from_dict(table, "index")
