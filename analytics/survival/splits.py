"""The ways to split persons into groups. A new one is a class with the members of `Split`."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import duckdb
import pandas as pd

from oncohort.analytics.errors import OncohortError, did_you_mean
from oncohort.analytics.records import RECORD_KEY
from oncohort.analytics.survival.fields import FIELDS
from oncohort.analytics.survival.grouping import AT_MEDIAN, MAX_GROUPS, at_median, by_label, by_value
from oncohort.analytics.wording import plain


class Grouping(NamedTuple):
    #: What the groups differ in, to title a legend.
    title: str
    #: Ordered categories on the records' index; null for a record that is in no group.
    groups: pd.Series
    why_ungrouped: str = "Value unknown"
    warnings: tuple[str, ...] = ()
    #: How the groups were formed, where their names do not say.
    method: str = ""


class Split(Protocol):
    def apply(self, connection: duckdb.DuckDBPyConnection, records: pd.DataFrame) -> Grouping:
        """Group rows of `patient_records`. A cut such as a median is taken among these rows alone."""


@dataclass(frozen=True)
class ByGene:
    """Mutated against wild type, in the index sample. A gene that was not profiled is neither."""

    gene: str

    def apply(self, connection: duckdb.DuckDBPyConnection, records: pd.DataFrame) -> Grouping:
        query = "select gene from genes where upper(gene) = upper($1) order by gene != $1"
        known = connection.execute(query, [self.gene]).fetchone()
        if known is None:
            raise OncohortError(f"No study has a gene named '{self.gene}'.")
        (gene,) = known
        query = "select study_id, sample_id, status from gene_status where gene = ?"
        status = _look_up(records, connection.execute(query, [gene]).df(), ["study_id", "sample_id"])
        groups = by_label(status["status"], {"wild_type": "Wild type", "mutated": "Mutated"})
        method = "Mutated means a nonsynonymous call in the index sample."
        return Grouping(gene, groups, f"{gene} not profiled", method=method)


@dataclass(frozen=True)
class ByField:
    """A curated column of `patient_records`. A measurement is cut at its median."""

    column: str

    def apply(self, connection: duckdb.DuckDBPyConnection, records: pd.DataFrame) -> Grouping:
        if self.column not in FIELDS:
            raise OncohortError(f"There is no field '{self.column}'.{did_you_mean(self.column, FIELDS)}")
        field = FIELDS[self.column]
        groups = field.to_groups(records[self.column], records)
        warnings = _pooled_assays(records[groups.notna()]) if self.column == "tmb_per_mb" else ()
        return Grouping(field.label, groups, f"{field.label} unknown", warnings, field.method)


@dataclass(frozen=True)
class ByAttribute:
    """A clinical attribute as the studies recorded it, of the patient or else of the index sample."""

    attribute: str

    def apply(self, connection: duckdb.DuckDBPyConnection, records: pd.DataFrame) -> Grouping:
        recorded = connection.execute(
            """
            select distinct on (study_id, patient_id)
                study_id, patient_id, coalesce(label, attribute) as label, value, numeric_value, bound
            from clinical_attributes as attributes
            inner join patient_records as records using (study_id, patient_id)
            where attribute = ? and value is not null
                and (attributes.sample_id is null or attributes.sample_id = records.sample_id)
            order by study_id, patient_id, attributes.sample_id nulls first
            """,
            [self.attribute],
        ).df()
        if recorded.empty:
            raise OncohortError(f"No study has values of the attribute '{self.attribute}'.")
        found = _look_up(records, recorded, RECORD_KEY)
        numbers = found["numeric_value"]
        if numbers.nunique() > MAX_GROUPS and numbers.count() > found["value"].count() / 2:
            groups, method = at_median(numbers, found["bound"]), AT_MEDIAN
        else:
            groups, method = by_value(found["value"]), ""
        title = next(iter(found["label"].dropna()), self.attribute)
        warning = (
            "This attribute is not curated: studies may define it differently, and if it became known "
            "after time 0, as a response does, the comparison is biased."
        )
        return Grouping(title, groups, f"{title} unknown", (warning,), method)


@dataclass(frozen=True)
class ByPrediction:
    """What a model's current version predicts. A person it learned from has a held-out prediction."""

    model: str

    def apply(self, connection: duckdb.DuckDBPyConnection, records: pd.DataFrame) -> Grouping:
        query = "select outcome, is_simulated, warning from model_versions where model = ? and is_current"
        version = connection.execute(query, [self.model]).fetchone()
        if version is None:
            raise OncohortError(f"There is no trained model named '{self.model}'.")
        outcome, is_simulated, warning = version
        query = "select study_id, patient_id, is_predicted_positive from predictions where model = ?"
        found = _look_up(records, connection.execute(query, [self.model]).df(), RECORD_KEY)
        groups = by_label(found["is_predicted_positive"], {False: "Less likely", True: "More likely"})
        title = f"Predicted {plain(outcome).lower()} ({self.model}{', simulated' if is_simulated else ''})"
        warnings = (f"The model's {warning}.",) if warning else ()
        method = (
            "More likely means a probability above the outcome's rate in training. "
            "Nobody is scored by a model that learned from them. For research only."
        )
        return Grouping(title, groups, "Not scored by the model", warnings, method)


def _look_up(records: pd.DataFrame, table: pd.DataFrame, key: list[str]) -> pd.DataFrame:
    """The table's row for each record, on the records' index."""
    return records[key].astype("str").join(table.astype(dict.fromkeys(key, "str")).set_index(key), on=key)


def _pooled_assays(records: pd.DataFrame) -> tuple[str, ...]:
    assays = sorted(records["tmb_assay"].dropna().unique())
    if len(assays) < 2:
        return ()
    return (
        f"One cut is applied to TMB from {len(assays)} assays, whose scales differ: {', '.join(assays)}.",
    )
