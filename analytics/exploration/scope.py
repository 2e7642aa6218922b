"""What an analysis works on: a warehouse, and a cohort of it."""

from dataclasses import dataclass

import duckdb

from oncohort.analytics.cohorts import Cohort
from oncohort.analytics.variables.naming import resolve
from oncohort.analytics.variables.variable import Variable, VariableLike


@dataclass(frozen=True)
class Scope:
    connection: duckdb.DuckDBPyConnection
    #: Evaluated, so that it gives SQL.
    cohort: Cohort

    def variable(self, given: VariableLike) -> Variable:
        """A list is one variable, which crosses its items."""
        return resolve(self.connection, given)

    def optional(self, given: VariableLike | None) -> Variable | None:
        return None if given is None else self.variable(given)

    def variables(self, given: VariableLike | None) -> list[Variable]:
        """One for each item of a list. Anything else is a list of one."""
        items = given if isinstance(given, list | tuple) else [] if given is None else [given]
        return [self.variable(item) for item in items]

    def endpoint(self, name: str) -> str:
        """As the `survival` table spells it."""
        query = "select min(endpoint) from survival where upper(endpoint) = upper(?)"
        return self.connection.execute(query, [str(name)]).fetchall()[0][0] or str(name)
