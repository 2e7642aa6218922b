"""A survival comparison of the warehouse's persons: who is in it, who is not, and what it finds."""

from collections.abc import Iterable
from dataclasses import dataclass

import duckdb
import pandas as pd

from oncohort.analytics.errors import OncohortError, did_you_mean
from oncohort.analytics.records import one_per_person
from oncohort.analytics.survival.cautions import cautions
from oncohort.analytics.survival.curves import KaplanMeier, kaplan_meier
from oncohort.analytics.survival.grouping import by_value
from oncohort.analytics.survival.significance import LogRank, log_rank
from oncohort.analytics.survival.splits import Grouping, Split
from oncohort.analytics.wording import plain

EVERYONE = "All persons"


@dataclass(frozen=True, eq=False)
class SurvivalAnalysis:
    """The result of `analyze_survival`."""

    endpoint: str
    #: What the groups differ in; None without a split.
    split_title: str | None
    #: How the groups were formed, where their names do not say.
    split_method: str
    #: One row of `patient_records` per person on a curve, with `months`, `event`, `time_origin` and `group`.
    persons: pd.DataFrame
    #: By group, in order. A group with nobody in it has no curve.
    curves: dict[str, KaplanMeier]
    log_rank: LogRank | None
    #: Stratified by study; None for one study, or if the groups do not meet within studies.
    log_rank_by_study: LogRank | None
    #: By reason, the studies' patient records that are on no curve. With `persons` they add up to all.
    exclusions: dict[str, int]
    warnings: list[str]

    @property
    def is_simulated(self) -> bool:
        """Whether anyone on a curve is simulated."""
        return bool(self.persons["is_simulated"].any())

    def summary(self) -> pd.DataFrame:
        """One row per group, with its size, events and median in months. NaN stands for not reached."""
        return pd.DataFrame(
            [(group, curve.n_persons, curve.n_events, *curve.median) for group, curve in self.curves.items()],
            columns=["group", "n_persons", "n_events", "median", "median_lower", "median_upper"],
        )

    def risk_table(self, months: Iterable[float]) -> pd.DataFrame:
        """The number at risk, with a row per group and a column per time."""
        times = list(months)
        at_risk = [curve.at(times)["at_risk"].to_list() for curve in self.curves.values()]
        return pd.DataFrame(at_risk, index=list(self.curves), columns=times)


def analyze_survival(
    connection: duckdb.DuckDBPyConnection,
    endpoint: str,
    *,
    studies: Iterable[str] | None = None,
    split: Split | None = None,
) -> SurvivalAnalysis:
    """Estimate and compare survival, counting each person once.

    A person's record is chosen before the split (known endpoint first, then longest follow-up),
    so that every split of the same studies divides the same persons.

    Args:
        connection: From `connect()`.
        endpoint: As in the `survival` table, such as 'OS' or 'PFS'.
        studies: Study IDs. By default all.
        split: A `ByGene`, `ByField`, `ByAttribute` or `ByPrediction`. By default one curve.
    """
    records = _records(connection, endpoint, studies)
    chosen = one_per_person(records, records["months"].notna(), follow_up="months")
    followed = chosen[chosen["months"].notna()].astype({"event": bool})
    everyone = Grouping("", by_value(pd.Series(EVERYONE, index=followed.index)))
    grouping = split.apply(connection, followed) if split else everyone
    persons = followed.assign(group=grouping.groups).dropna(subset="group")
    exclusions = {
        "Another record of the same person": len(records) - len(chosen),
        f"{plain(endpoint)} unknown": len(chosen) - len(followed),
        grouping.why_ungrouped: len(followed) - len(persons),
    }
    curves = {
        str(group): kaplan_meier(members["months"], members["event"])
        for group, members in persons.groupby("group", observed=True)
    }
    compared = persons["months"], persons["event"], persons["group"]
    is_pooled = persons["study_id"].nunique() > 1
    return SurvivalAnalysis(
        endpoint=endpoint,
        split_title=grouping.title or None,
        split_method=grouping.method,
        persons=persons,
        curves=curves,
        log_rank=log_rank(*compared) if curves else None,
        log_rank_by_study=log_rank(*compared, strata=persons["study_id"]) if is_pooled else None,
        exclusions={reason: n for reason, n in exclusions.items() if n},
        warnings=[*cautions(connection, persons), *grouping.warnings],
    )


def _records(
    connection: duckdb.DuckDBPyConnection, endpoint: str, studies: Iterable[str] | None
) -> pd.DataFrame:
    """Every patient record of the studies, with the endpoint where it is known."""
    loaded = _check_known(connection, "study", "select study_id from studies", studies)
    _check_known(connection, "endpoint", "select distinct endpoint from survival", [endpoint])
    return connection.execute(
        """
        select patient_records.*, months, event, time_origin
        from patient_records
        left join (from survival where endpoint = ?) using (study_id, patient_id)
        where study_id in (select unnest(?::varchar[]))
        order by study_id, patient_id
        """,
        [endpoint, loaded],
    ).df()


def _check_known(
    connection: duckdb.DuckDBPyConnection, noun: str, query: str, asked: Iterable[str] | None
) -> list[str]:
    """The names asked for, or with None all that the query lists."""
    known = [name for (name,) in connection.execute(query).fetchall()]
    names = known if asked is None else [asked] if isinstance(asked, str) else list(asked)
    for name in names:
        if name not in known:
            raise OncohortError(f"The warehouse has no {noun} '{name}'.{did_you_mean(name, known)}")
    return names
