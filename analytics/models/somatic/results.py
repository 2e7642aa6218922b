"""What a release says of its tumors: the model's figures, TMB against the truth, and TMB between groups."""

import json
from dataclasses import dataclass
from functools import cached_property

import duckdb
import numpy as np
import pandas as pd
from scipy import stats

from oncohort.analytics.models.somatic.classifier import MODEL
from oncohort.analytics.models.somatic.evaluation import groupings
from oncohort.analytics.models.somatic.model import MODEL_NAME
from oncohort.analytics.stats.multiple_tests import q_values

FILTER_STEPS = {
    "n_alleles": "Alleles in the VCF",
    "n_with_reads": "With reads in the tumor",
    "n_on_target": "On target",
    "n_passing": "Passing",
    "n_coding": "Coding",
    "n_rare": "Rare",
    "n_candidates": "Distinct, not in normals",
}
TMBS = {
    "matched_tmb_per_mb": "Matched normal",
    "naive_tmb_per_mb": "Naive",
    "corrected_tmb_per_mb": "Corrected",
}
_FEWEST_TO_COMPARE = 3
_ANCESTRY = "ancestry|race|ethnic|population"

_SAMPLES = """
    select tumor_samples.*, samples.is_index_sample, studies.is_simulated
    from tumor_samples inner join samples using (study_id, sample_id) inner join studies using (study_id)
    order by study_id, sample_id
"""
_ATTRIBUTES = """
    select distinct tumors.study_id, tumors.sample_id, lower(attribute) as attribute, value
    from tumor_samples as tumors inner join clinical_attributes as clinical using (study_id, patient_id)
    where coalesce(clinical.sample_id, tumors.sample_id) = tumors.sample_id order by all
"""


@dataclass(frozen=True, eq=False)
class TumorResults:
    connection: duckdb.DuckDBPyConnection

    @cached_property
    def samples(self) -> pd.DataFrame:
        return self.connection.sql(_SAMPLES).df()

    @cached_property
    def metrics(self) -> pd.DataFrame:
        return self._of_model("somatic_metrics")

    @cached_property
    def importances(self) -> pd.DataFrame:
        return self._of_model("somatic_importances")

    @cached_property
    def curves(self) -> pd.DataFrame:
        """Empty in a release from before they were kept, as is `counts`."""
        return self._of_model("somatic_curves")

    @cached_property
    def counts(self) -> pd.DataFrame:
        return self._of_model("somatic_counts")

    @cached_property
    def follows_paper(self) -> bool:
        settings = self._of_model("model_versions").query("is_current")["settings"]
        return any(json.loads(each).get("preset") == "paper" for each in settings)

    @property
    def status(self) -> str:
        return next(iter(self._of_model("model_status")["detail"]), "it is turned off")

    @property
    def is_starter(self) -> bool:
        return bool(self.samples["is_starter_model"].any())

    @property
    def is_simulated(self) -> bool:
        return bool(self.samples["is_simulated"].any())

    @property
    def schemes(self) -> list[str]:
        """The test set first, if there is one."""
        return sorted(set(self.metrics["scheme"]), reverse=True)

    @property
    def group_columns(self) -> list[str]:
        """The sheets' columns that make groups, ancestry first."""
        names = pd.Series(sorted(set(self._groups["attribute"])), dtype=str)
        return list(names.sort_values(key=lambda each: ~each.str.contains(_ANCESTRY), kind="stable"))

    def has_curves(self, scheme: str) -> bool:
        return scheme in set(self.curves.get("scheme", []))

    def tested(self, scheme: str) -> pd.DataFrame:
        """One tumor for each patient, with all three TMBs."""
        rows = self.samples[self.samples["scheme"] == scheme].dropna(subset=list(TMBS))
        return rows.sort_values("is_index_sample", ascending=False, kind="stable").drop_duplicates(
            "patient_id"
        )

    def per_patient(self, scheme: str) -> pd.DataFrame:
        """`tested`, with a column for each of the model's metrics."""
        rows = self.metrics.query("scheme == @scheme and grouping == 'patient'")
        wide = rows.pivot_table("value", "group_name", "metric", dropna=False)
        return self.tested(scheme).merge(wide, left_on="patient_id", right_index=True)

    def by_learner(self, scheme: str) -> pd.DataFrame:
        """`tested`, with a column of corrected TMB for each learner, if the model averages several."""
        rows = self.tested(scheme)
        for name in self.learners:
            own = rows.merge(self.counts[self.counts["method"] == name], "left", ["study_id", "sample_id"])
            rows = rows.assign(**{name: (own["n_somatic"].fillna(0) / own["megabases"]).to_numpy()})
        return rows

    @property
    def learners(self) -> list[str]:
        """Those that the model averages; none if it has only one."""
        names = sorted(set(self.counts.get("method", [])) - {MODEL})
        return names if len(names) > 1 else []

    def concordance(self, scheme: str) -> pd.DataFrame:
        """Each tumor-only TMB regressed on the matched one, or the reverse if the model `follows_paper`.

        Empty with too few patients.
        """
        rows, lines = self.by_learner(scheme), {}
        for column in [*list(TMBS)[1:], *self.learners]:
            pair = [rows["matched_tmb_per_mb"], rows[column]]
            x, y = pair[::-1] if self.follows_paper else pair
            if x.nunique() >= _FEWEST_TO_COMPARE:
                line = stats.linregress(x, y)
                margin = stats.t.ppf(0.975, len(rows) - 2) * line.stderr
                lower, upper = line.slope - margin, line.slope + margin
                lines[column] = (line.slope, lower, upper, line.rvalue**2, len(rows))
        return pd.DataFrame.from_dict(lines, "index", columns=["slope", "lower", "upper", "r_squared", "n"])

    def coverage(self, scheme: str) -> float:
        """The share of patients whose interval holds their matched TMB."""
        rows = self.tested(scheme)
        lower, upper = rows["corrected_tmb_lower"], rows["corrected_tmb_upper"]
        return float(rows["matched_tmb_per_mb"].between(lower, upper).mean())

    def by_group(self, scheme: str, column: str) -> pd.DataFrame:
        """`tested`, with each tumor's value in a column of the sheet as its `group`."""
        groups = self._groups[self._groups["attribute"] == column].rename(columns={"value": "group"})
        return self.tested(scheme).merge(groups, on=["study_id", "sample_id"])

    def audit(self, scheme: str, column: str) -> pd.DataFrame:
        """By measure: the median in each group, and whether groups differ, by rank sums.

        An inflation is an estimate less the matched TMB. Empty unless two groups have patients enough.
        """
        rows = self.by_group(scheme, column)
        rows = rows[rows.groupby("group")["group"].transform("size") >= _FEWEST_TO_COMPARE]
        if rows["group"].nunique() < 2:
            return pd.DataFrame()
        measures = rows[list(TMBS)].rename(columns=lambda name: f"{TMBS[name]} TMB")
        for name in ("Naive", "Corrected"):
            measures[f"{name} less matched"] = measures[f"{name} TMB"] - rows["matched_tmb_per_mb"]
        by_group = measures.groupby(rows["group"])
        medians = by_group.median().T.rename(columns=lambda name: f"{name} (n = {by_group.size()[name]})")
        p = [_rank_sum_p([values.to_numpy() for _, values in by_group[name]]) for name in measures]
        return medians.assign(p=p, q=q_values(p))

    @cached_property
    def _groups(self) -> pd.DataFrame:
        return groupings(self.connection.sql(_ATTRIBUTES).df())

    def _of_model(self, table: str) -> pd.DataFrame:
        try:
            return self.connection.execute(f"from {table} where model = ?", [MODEL_NAME]).df()
        except duckdb.CatalogException:
            return pd.DataFrame()


def _rank_sum_p(groups: list[np.ndarray]) -> float:
    """Wilcoxon's test for two groups, as in the paper, and Kruskal and Wallis's for more."""
    if np.ptp(np.concatenate(groups)) == 0:
        return 1
    return float((stats.mannwhitneyu if len(groups) == 2 else stats.kruskal)(*groups).pvalue)
