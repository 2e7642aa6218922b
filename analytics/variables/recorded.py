"""Variables that the warehouse holds for each record."""

from dataclasses import dataclass

import duckdb
import pandas as pd

from oncohort.analytics.errors import OncohortError, did_you_mean
from oncohort.analytics.storage.bounds import BOUND_COLUMNS
from oncohort.analytics.text.wording import plain
from oncohort.analytics.variables.fields import FIELDS
from oncohort.analytics.variables.grouping import MAX_GROUPS, by_label, by_value
from oncohort.analytics.variables.reading import Reading, look_up

_BOUNDED = (
    "{label} is only a bound for {n:,} of the records. They count at that bound, but are in no group that it "
    "leaves in doubt. A median or quartile that depends on it is marked ≥, ≤ or ~."
)


def known_gene(connection: duckdb.DuckDBPyConnection, name: str) -> str:
    """A gene's symbol, however its letters were typed."""
    query = "select gene from genes where upper(gene) = upper($1) order by gene != $1"
    if known := connection.execute(query, [name.strip()]).fetchone():
        return known[0]
    raise OncohortError(f"No study has a gene named '{name}'.")


@dataclass(frozen=True)
class ByGene:
    """Mutated against wild type, in the index sample. A gene that was not profiled is neither."""

    gene: str

    def read(self, connection: duckdb.DuckDBPyConnection, records: pd.DataFrame) -> Reading:
        gene = known_gene(connection, self.gene)
        query = (
            "select position, status from persons join gene_status using (study_id, sample_id) where gene = ?"
        )
        status = look_up(connection, records, query, [gene])["status"]
        return Reading(
            gene,
            by_label(status, {"wild_type": "Wild type", "mutated": "Mutated"}),
            why_missing=f"{gene} not profiled",
            method="Mutated means a nonsynonymous call in the index sample.",
            genes=(gene,),
        )


@dataclass(frozen=True)
class ByField:
    """A curated column of `patient_records`."""

    column: str

    def read(self, connection: duckdb.DuckDBPyConnection, records: pd.DataFrame) -> Reading:
        if self.column not in FIELDS:
            raise OncohortError(f"There is no field '{self.column}'.{did_you_mean(self.column, FIELDS)}")
        field, column = FIELDS[self.column], records[self.column]
        bounds = records.get(BOUND_COLUMNS.get(self.column, ""))
        if field.cap and bounds is not None:
            column = column.where(bounds.isna() | (bounds.isin([">", ">="]) & (column >= field.cap)))
        values = field.to_groups(column) if field.to_groups else column.astype(float)
        is_tmb = self.column == "tmb_per_mb"
        assays = sorted(records["tmb_assay"][values.notna()].dropna().unique()) if is_tmb else []
        pooled = f"TMB comes from {len(assays)} assays, whose scales differ: {', '.join(assays)}."
        warnings = [pooled] if len(assays) > 1 else []
        # An age of '>89' is so usual, and so near the truth, that it needs no warning.
        if not field.to_groups and self.column != "age_years" and bounds is not None and bounds.count():
            warnings.append(_BOUNDED.format(label=field.label, n=bounds.count()))
        return Reading(
            field.label,
            values,
            field.unit,
            None if field.to_groups else bounds,
            warnings=tuple(warnings),
            is_outcome=field.is_outcome,
        )


@dataclass(frozen=True)
class ByAttribute:
    """A clinical attribute as the studies recorded it, of the patient or else of the index sample."""

    attribute: str

    def read(self, connection: duckdb.DuckDBPyConnection, records: pd.DataFrame) -> Reading:
        found = self.recorded(connection, records)
        numbers = found["numeric_value"].astype(float)
        is_number = numbers.nunique() > MAX_GROUPS and numbers.count() > found["value"].count() / 2
        warning = (
            f"{self.attribute} is not curated: studies may define it differently, and if it became known "
            "after time 0, as a response does, a survival comparison is biased."
        )
        return Reading(
            next(iter(found["label"].dropna()), self.attribute),
            numbers if is_number else by_value(found["value"]),
            bounds=found["bound"],
            warnings=(warning,),
        )

    def recorded(self, connection: duckdb.DuckDBPyConnection, records: pd.DataFrame) -> pd.DataFrame:
        """Each record's `label`, `value`, `numeric_value` and `bound`."""
        query = "select 1 from clinical_attributes where attribute = ? limit 1"
        if not connection.execute(query, [self.attribute]).fetchone():
            raise OncohortError(f"No study has values of the attribute '{self.attribute}'.")
        query = """
            select distinct on (position) position, label, value, numeric_value, bound
            from clinical_attributes as attributes
            inner join persons using (study_id, patient_id)
            where attribute = ? and value is not null
                and (attributes.sample_id is null or attributes.sample_id = persons.sample_id)
            order by position, attributes.sample_id nulls first
            """
        return look_up(connection, records, query, [self.attribute])


@dataclass(frozen=True)
class ByExpression:
    """A gene's expression in the index sample. Scales differ, so several studies are each standardized."""

    gene: str

    def read(self, connection: duckdb.DuckDBPyConnection, records: pd.DataFrame) -> Reading:
        query = "select gene from expression where gene in ($1, upper($1)) limit 1"
        if not (known := connection.execute(query, [self.gene.strip()]).fetchone()):
            raise OncohortError(f"No study has expression values of '{self.gene}'.")
        query = (
            "select position, value from persons join expression using (study_id, sample_id) where gene = ?"
        )
        values = look_up(connection, records, query, known)["value"].astype(float)
        title = f"{known[0]} expression"
        if records["study_id"][values.notna()].nunique() < 2:
            return Reading(title, values, method="Expression is on the study's own scale.")
        by_study = values.groupby(records["study_id"])
        scores = (values - by_study.transform("mean")) / by_study.transform("std")
        return Reading(title, scores, "SD", method="Expression is standardized among each study's persons.")


@dataclass(frozen=True)
class ByPrediction:
    """What a model's current version predicts. A person it learned from has a held-out prediction."""

    model: str

    def read(self, connection: duckdb.DuckDBPyConnection, records: pd.DataFrame) -> Reading:
        query = "select outcome, is_simulated, warning from model_versions where model = ? and is_current"
        version = connection.execute(query, [self.model]).fetchone()
        if version is None:
            raise OncohortError(f"There is no trained model named '{self.model}'.")
        outcome, is_simulated, warning = version
        query = """
            select position, is_predicted_positive
            from persons join predictions using (study_id, patient_id)
            where model = ?
            """
        found = look_up(connection, records, query, [self.model])
        return Reading(
            f"Predicted {plain(outcome).lower()} ({self.model}{', simulated' if is_simulated else ''})",
            by_label(found["is_predicted_positive"], {False: "Less likely", True: "More likely"}),
            why_missing="Not scored by the model",
            method="More likely means a probability above the outcome's rate in training. "
            "Nobody is scored by a model that learned from them. For research only.",
            warnings=(f"The model's {warning}.",) if warning else (),
        )
