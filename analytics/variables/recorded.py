"""Variables that the warehouse holds for each record."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import duckdb
import pandas as pd

from oncohort.analytics.cohorts import Attribute, Field, Filter, Gene, Prediction
from oncohort.analytics.cohorts.fields import OUTCOMES, column_of, type_of, value_label
from oncohort.analytics.cohorts.oql.names import current_symbol_hint
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.bounds import BOUND_COLUMNS
from oncohort.analytics.text.wording import plain
from oncohort.analytics.variables.fields import FIELDS
from oncohort.analytics.variables.grouping import MAX_GROUPS, by_label, by_value, yes_or_no
from oncohort.analytics.variables.reading import Reading, look_up
from oncohort.analytics.variables.variable import Having, Variable

_BOUNDED = (
    "{label} is only a bound for {n:,} of the records. They count at that bound, but are in no group that it "
    "leaves in doubt. A median or quartile that depends on it is marked ≥, ≤ or ~."
)


def known_gene(connection: duckdb.DuckDBPyConnection, name: str) -> str:
    """A gene's symbol, however its letters were typed."""
    query = "select gene from genes where upper(gene) = upper($1) order by gene != $1"
    if known := connection.execute(query, [name.strip()]).fetchone():
        return known[0]
    raise OncohortError(f"No study has a gene named '{name}'.{current_symbol_hint(connection, name)}")


@dataclass(frozen=True)
class ByGene(Variable):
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
            aliases={"false": "Wild type", "wild_type": "Wild type", "true": "Mutated"},
            stored=status.map({"wild_type": False, "mutated": True}).astype("boolean"),
        )

    def describe(self) -> str:
        return self.gene

    def is_in(self, *levels: Any) -> Filter:
        if levels == (True,):
            return Gene(self.gene)
        return ~Gene(self.gene) if levels == (False,) else super().is_in(*levels)


@dataclass(frozen=True)
class ByField(Variable):
    """A column of `patient_records`. Coarse groups are those that every study can tell apart."""

    column: str
    coarse: bool = True

    def read(self, connection: duckdb.DuckDBPyConnection, records: pd.DataFrame) -> Reading:
        reading, field = self._as_curated(connection, records), FIELDS.get(self.column)
        if field is None:
            return reading
        reading = replace(reading, title=field.label, unit=field.unit)
        if not (self.coarse and field.to_groups):
            return reading
        column, bounds = records[self.column], reading.bounds
        if field.cap and bounds is not None:
            column = column.where(bounds.isna() | (bounds.isin([">", ">="]) & (column >= field.cap)))
        grouped = Reading(field.label, field.to_groups(column), is_outcome=reading.is_outcome)
        if field.name_others is None:
            return grouped
        others = column[column.notna() & grouped.values.isna()].map(field.name_others).astype("str")
        reasons = (f"{field.label} in none of its groups: " + others.str.lower()).combine_first(
            grouped.reasons
        )
        return replace(grouped, ungrouped=others, why_missing=reasons)

    def _as_curated(self, connection: duckdb.DuckDBPyConnection, records: pd.DataFrame) -> Reading:
        kind, shown = type_of(connection, self.column), column_of(self.column)
        column, is_outcome = records[self.column], self.column in OUTCOMES
        if kind == "yes or no":
            return yes_or_no(shown.label, column, is_outcome=is_outcome)
        if kind == "number" or shown.is_number:
            return Reading(
                shown.label,
                column.astype(float),
                bounds=records.get(BOUND_COLUMNS.get(self.column, "")),
                is_outcome=is_outcome,
                is_grade=shown.is_grade,
                cautions=(self._number_cautions,),
            )
        labels = {
            code: value_label(self.column, str(code))
            for code in [*shown.order, *sorted(column.dropna().unique())]
        }
        return Reading(
            shown.label,
            by_label(column, labels),
            is_outcome=is_outcome,
            is_ordered=False,
            aliases={str(code).casefold(): label for code, label in labels.items()},
            stored=column,
        )

    def _number_cautions(self, records: pd.DataFrame) -> Iterator[str]:
        if self.column == "tmb_per_mb" and len(assays := sorted(records["tmb_assay"].dropna().unique())) > 1:
            yield f"TMB comes from {len(assays)} assays, whose scales differ: {', '.join(assays)}."
        bounds = records.get(BOUND_COLUMNS.get(self.column, ""))
        # An age of '>89' is so usual, and so near the truth, that it needs no warning.
        if self.column != "age_years" and bounds is not None and bounds.count():
            label = (FIELDS.get(self.column) or column_of(self.column)).label
            yield _BOUNDED.format(label=label, n=bounds.count())

    def describe(self) -> str:
        return self.column

    def is_in(self, *levels: Any) -> Filter:
        return super().is_in(*levels) if self.coarse else Field(self.column, levels)

    def limited(self, **limits: float) -> Filter:
        return Field(self.column, (), **limits)

    def as_filter(self) -> Filter:
        if "true" in column_of(self.column).order:
            return Field(self.column, ("true",))
        return Having(replace(self, coarse=False), ("true",))


@dataclass(frozen=True)
class ByAttribute(Variable):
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
            stored=numbers if is_number or numbers.count() == found["value"].count() else found["value"],
        )

    def describe(self) -> str:
        return f"attribute:{self.attribute}"

    def is_in(self, *levels: Any) -> Filter:
        return Attribute(self.attribute, levels)

    def limited(self, **limits: float) -> Filter:
        return Attribute(self.attribute, (), **limits)

    def as_filter(self) -> Filter:
        raise OncohortError(f"Say which values to keep, as in '{self.describe()} = yes'.")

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
class ByExpression(Variable):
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

    def describe(self) -> str:
        return f"expression:{self.gene}"


@dataclass(frozen=True)
class HasExpression(Variable):
    """Known for just the records whose index sample has expression values."""

    def read(self, connection: duckdb.DuckDBPyConnection, records: pd.DataFrame) -> Reading:
        query = """
            select position, true as is_measured
            from persons semi join expression using (study_id, sample_id)
            """
        found = look_up(connection, records, query, [])["is_measured"]
        return yes_or_no("Expression measured", found, why_missing="No expression values")


@dataclass(frozen=True)
class ByPrediction(Variable):
    """What a model's current version predicts. A person it learned from has a held-out prediction."""

    model: str
    is_prediction: ClassVar[bool] = True

    def as_filter(self) -> Filter:
        return Prediction(self.model)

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
