"""Any filter as a variable."""

from dataclasses import dataclass

import duckdb
import pandas as pd

from oncohort.analytics.cohorts import Alterations, Attribute, Field, Filter, Gene, Prediction
from oncohort.analytics.cohorts.checked import Checked
from oncohort.analytics.cohorts.fields import OUTCOMES
from oncohort.analytics.variables.alterations import ByAlterations
from oncohort.analytics.variables.grouping import yes_or_no
from oncohort.analytics.variables.reading import Reading, look_up
from oncohort.analytics.variables.recorded import ByAttribute, ByField, ByGene, ByPrediction
from oncohort.analytics.variables.variable import Variable, as_variable


@dataclass(frozen=True)
class ByFilter(Variable):
    """Whether a record meets a filter. One that cannot tell is on neither side."""

    filter: Filter

    def read(self, connection: duckdb.DuckDBPyConnection, records: pd.DataFrame) -> Reading:
        evaluated = self.filter.evaluated(connection, lambda: records)
        query = f"""
            select position, meets
            from persons
            join (select study_id, patient_id, {evaluated.condition()} as meets from patient_records)
            using (study_id, patient_id)
            """
        meets = look_up(connection, records, query, [])["meets"]
        return yes_or_no(
            self.describe(),
            meets,
            why_missing=f"Unknown whether: {self.describe()}",
            is_outcome=names_an_outcome(evaluated),
            genes=genes_named(evaluated),
        )

    def describe(self) -> str:
        return self.filter.describe()

    def as_filter(self) -> Filter:
        return self.filter


@as_variable.register
def _filter_as_variable(value: Filter) -> Variable:
    """A filter that only names something stands for its values."""
    if value.given().keys() == {"name"} and isinstance(value, Field | Attribute):
        return ByField(value.name, coarse=False) if isinstance(value, Field) else ByAttribute(value.name)
    if isinstance(value, Gene) and value == Gene(value.gene):
        return ByGene(value.gene)
    if isinstance(value, Alterations):
        return ByAlterations(value.query, value.partial)
    if isinstance(value, Prediction) and not value.limits:
        return ByPrediction(value.model)
    return ByFilter(value)


def names_an_outcome(whole: Checked) -> bool:
    """Whether a filter, variable or cohort rests on something that is learned during follow-up."""
    return any(
        (isinstance(part, Field) and part.name in OUTCOMES)
        or (isinstance(part, ByField) and part.column in OUTCOMES)
        for part in whole.contents()
    )


def genes_named(whole: Checked) -> tuple[str, ...]:
    """The genes whose alterations it rests on. A filter on several names them in `genes`."""
    return tuple(
        gene
        for part in whole.contents()
        for gene in ([part.gene] if isinstance(part, Gene | ByGene) else getattr(part, "genes", []))
    )
