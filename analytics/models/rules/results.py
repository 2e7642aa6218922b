"""What the warehouse holds of the current version of a rule model."""

from dataclasses import dataclass
from typing import Any

import duckdb
import pandas as pd

from oncohort.analytics.text.wording import counted, some_of

_SUMMARY = """
    select rule_models.*, versions.n_patients, is_simulated, trained_at, value as auc, lower, upper
    from rule_models
    inner join model_versions as versions using (model, version)
    inner join model_metrics using (model, version)
    where model = ? and metric = 'auc'
"""
_POOLED = (
    "This version pooled the folds' predictions, which tends to understate the AUC of rules. "
    "A refresh trains one that compares within folds, unless this one is pinned."
)


@dataclass(frozen=True, eq=False)
class RuleResults:
    #: The row of `rule_models`, with `n_patients`, `is_simulated`, `trained_at`, `auc`, `lower` and `upper`.
    summary: dict[str, Any]
    rules: pd.DataFrame
    conditions: pd.DataFrame
    values: pd.DataFrame
    sweep: pd.DataFrame
    frequencies: pd.DataFrame
    comparisons: pd.DataFrame

    @property
    def genes(self) -> list[str]:
        """The genes of the rules, in the order in which they were chosen."""
        return list(self.conditions["gene"].unique())

    @property
    def classes(self) -> list[str]:
        """The positive class comes second, which gives it the second colour."""
        others = sorted(set(self.values["class"]) - {self.summary["positive"]})
        return [*others[:1], self.summary["positive"], *others[1:]]

    @property
    def size(self) -> str:
        return f"{self.summary['n_samples']:,} samples of {counted(self.summary['n_patients'], 'person')}"

    @property
    def scheme(self) -> str:
        return (
            f"{self.summary['n_repeats']} \N{MULTIPLICATION SIGN} {self.summary['n_folds']} folds by patient"
        )

    @property
    def notes(self) -> list[str]:
        notes = str(self.summary["notes"] or "").splitlines()
        return [*notes, _POOLED] if self.pools_folds else notes

    @property
    def pools_folds(self) -> bool:
        """Whether this version is from before AUCs were taken within folds."""
        return bool((self.sweep["auc"] - self.sweep["mean_fold_auc"]).abs().max() > 1e-9)

    @property
    def why_this_strength(self) -> str:
        """Where the strength in use comes from, and why it is not the sweep's peak if it is not."""
        aucs, in_use = self.sweep.set_index("prior_weight")["auc"], self.summary["prior_weight"]
        if self.summary["is_nested"]:
            reason = (
                "It was picked on separate folds, as the weakest with the best AUC there. The model's AUC "
                "repeats that choice inside each fold, because a peak read off this sweep flatters itself."
            )
        elif self.summary["is_discovery"]:
            reason = (
                "In discovery it is `prior_weight`, or else the largest of the sweep: choosing by AUC would "
                "let the known markers back in."
            )
        else:
            reason = "It is set by `prior_weight` in oncohort.toml. Without that, cross-validation picks one."
        peak = ""
        if aucs.max() > aucs[in_use] + 1e-9:
            peak = f" (AUC {aucs[in_use]:.3f}), not the peak at {aucs.idxmax():g} ({aucs.max():.3f})"
        return f"The dashed line marks the strength in use, {in_use:g}{peak}. {reason}"

    def named(self, side: str) -> list[str]:
        """The `expected` or `unwanted` genes."""
        return str(self.summary[side]).split(", ") if self.summary[side] else []

    def role(self, gene: str) -> str:
        if gene in self.named("expected"):
            return "Penalised" if self.summary["is_discovery"] else "Expected"
        return "Penalised" if gene in self.named("unwanted") else "No prior"

    @property
    def prior(self) -> str:
        """The prior in words, as in 'expects EGFR'."""
        parts, of_expected = [], "penalises the known" if self.summary["is_discovery"] else "expects"
        for side, verb in [("expected", of_expected), ("unwanted", "penalises")]:
            if genes := self.named(side):
                size = f" ({len(genes):,} genes)" if len(genes) > 4 else ""
                parts.append(f"{verb} {some_of(genes, 4)}{size}")
        return "; ".join(parts) or "no prior genes"


def rule_models(connection: duckdb.DuckDBPyConnection) -> pd.DataFrame:
    """A row per rule model, with `is_trained` and the `detail` that says why not."""
    query = "select model, is_trained, detail from model_status where family = 'rules' order by 2 desc, 1"
    return connection.execute(query).df().set_index("model")


def rule_results(connection: duckdb.DuckDBPyConnection, model: str) -> RuleResults:
    def rows(table: str, order: str) -> pd.DataFrame:
        query = f"select * exclude (model, version) from {table} where model = ? order by {order}"
        return connection.execute(query, [model]).df()

    return RuleResults(
        summary=connection.sql(_SUMMARY, params=[model]).to_arrow_table().to_pylist()[0],
        rules=rows("rules", "rule"),
        conditions=rows("rule_conditions", "rule, position"),
        values=rows("rule_gene_values", "gene, sample_id"),
        sweep=rows("rule_sweep", "prior_weight"),
        frequencies=rows("rule_gene_frequencies", "prior_weight, frequency desc, gene"),
        comparisons=rows("rule_comparisons", "auc desc, method"),
    )
