"""How many persons each step of a cohort removed."""

from typing import NamedTuple

import duckdb

from oncohort.analytics.cohorts.definition import Cohort


class Step(NamedTuple):
    description: str
    n_left: int
    n_removed: int
    #: Of those removed, the persons whose records cannot tell, as when a gene was not profiled.
    n_unknown: int

    @property
    def removal(self) -> str:
        return f"{self.n_removed:,} removed" + f", {self.n_unknown:,} of them as unknown" * bool(
            self.n_unknown
        )


def cohort_flow(connection: duckdb.DuckDBPyConnection, cohort: Cohort) -> list[Step]:
    """Everyone in the warehouse, and then the persons after each step."""
    cohort = cohort.evaluated(connection)
    n_steps = len(cohort.steps)
    # A record scores 2 for each step that it passes, and 1 if it is known to fail the next.
    verdicts = "".join(f", {step.condition()} as step_{at}" for at, step in enumerate(cohort.steps))
    failures = " ".join(
        f"when step_{at} is not true then {2 * at} + (step_{at} is not null)::int" for at in range(n_steps)
    )
    score = f"case {failures} else {2 * n_steps} end" if failures else "0"
    query = f"""
        with verdicts as (select person_id {verdicts} from patient_records)
        select best, count(*)
        from (select max({score}) as best from verdicts group by person_id)
        group by best
    """
    n_by_score = dict(connection.execute(query).fetchall())
    flow = [Step("Everyone in the warehouse", sum(n_by_score.values()), 0, 0)]
    for at, step in enumerate(cohort.steps):
        n_unknown = n_by_score.get(2 * at, 0)
        n_removed = n_by_score.get(2 * at + 1, 0) + n_unknown
        flow.append(Step(step.describe(), flow[-1].n_left - n_removed, n_removed, n_unknown))
    return flow
