"""Writing a cohort's rows of the allowed tables, under new IDs."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import duckdb
import pyarrow as pa

from oncohort.analytics.cohorts import Cohort
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.warehouse import sql_text
from oncohort.analytics.text.spreadsheets import safe_cell
from oncohort.orchestration.sharing.allowed import SharedTable, shared_tables
from oncohort.orchestration.sharing.text import TextScreen, random_name

OLDEST_AGE = 89
_AGES = {
    # "Under 95" says neither that a patient is over the cap nor that they are under it.
    "age_years": f"""
        case when age_years <= {OLDEST_AGE} or age_years is null then age_years
        when coalesce(age_bound, '>') like '>%' then {OLDEST_AGE} end
    """,
    "age_bound": f"""
        case when age_years <= {OLDEST_AGE} or age_years is null then age_bound
        when coalesce(age_bound, '>') like '>%' then '>' end
    """,
}
_MEMBER_SAMPLES = "from samples semi join members using (study_id, patient_id)"
#: By column of IDs: the start of its new IDs, and the study and old ID of each that the cohort has.
_IDS = {
    "patient_id": ("patient", "select study_id, patient_id from members"),
    "person_id": ("person", "select study_id, person_id from members"),
    "split_group": ("group", "select study_id, split_group from members"),
    "sample_id": ("sample", f"select study_id, sample_id {_MEMBER_SAMPLES}"),
}
#: By `rows` of a table, the cohort's values of that column in each study.
_PICKED = {
    "study_id": "select study_id from members",
    "patient_id": _IDS["patient_id"][1],
    "sample_id": _IDS["sample_id"][1],
    "panel_id": f"""
        select study_id, panel_id {_MEMBER_SAMPLES} union
        select study_id, panel_id from profiled_samples
        semi join ({_IDS["sample_id"][1]}) using (study_id, sample_id)
    """,
}
_OLD_IDS = """
    select distinct unnest([patient_id, sample_id])
    from patients left join samples using (study_id, patient_id)
    where study_id in (select study_id from members)
"""


@dataclass(frozen=True)
class Exported:
    """What the statement beside the tables says."""

    n_persons: int
    is_simulated: bool
    tables: list[SharedTable]
    #: By table that was written. One with no row for the cohort is not.
    n_rows: dict[str, int]
    tables_left_out: list[str]
    n_ages_capped: int
    n_texts_withheld: int
    n_germline_calls: int


def export_cohort(connection: duckdb.DuckDBPyConnection, cohort: Cohort, folder: Path) -> Exported:
    """A CSV file for each table. The old and new IDs are paired only in memory."""
    connection.execute(f"create temp table members as {cohort.evaluated(connection).sql('*')}")
    query = f"select count(*), bool_or(is_simulated), count(*) filter (age_years > {OLDEST_AGE}) from members"
    ((n_persons, is_simulated, n_capped),) = connection.execute(query).fetchall()
    if not n_persons:
        raise OncohortError(f"Nobody is in the cohort '{cohort.name}', so nothing was written.")
    tables, others = shared_tables(connection)
    screen = TextScreen(name for (name,) in connection.execute(_OLD_IDS).fetchall() if name)
    _draw_ids(connection)
    _find_first_days(connection, tables)
    n_rows = {table.name: _write(connection, table, screen, folder / f"{table.name}.csv") for table in tables}
    germline = (
        f"select count(*) from mutations semi join ({_PICKED['sample_id']}) using (study_id, sample_id)"
    )
    return Exported(
        n_persons=n_persons,
        is_simulated=is_simulated,
        tables=tables,
        n_rows={name: n for name, n in n_rows.items() if n},
        tables_left_out=others,
        n_ages_capped=n_capped,
        n_texts_withheld=len(screen.withheld),
        n_germline_calls=connection.execute(f"{germline} where is_germline").fetchall()[0][0],
    )


def _draw_ids(connection: duckdb.DuckDBPyConnection) -> None:
    for column, (prefix, query) in _IDS.items():
        pairs = connection.sql(f"select distinct * from ({query})").to_arrow_table()
        studies, old = pairs.column(0), pairs.column(1)
        # A person or a group is the same in every study, and a patient's or a sample's ID is its study's own.
        is_by_study = column in _PICKED
        keys = (
            list(zip(studies.to_pylist(), old.to_pylist(), strict=True)) if is_by_study else old.to_pylist()
        )
        names = {key: random_name(prefix) for key in keys}
        new = pa.array([names[key] for key in keys], pa.string())
        connection.register(f"new_{column}", pa.table({"study_id": studies, "old": old, "new": new}))


def _find_first_days(connection: duckdb.DuckDBPyConnection, tables: list[SharedTable]) -> None:
    """A source's days may count from birth, or be a spreadsheet's numbers for dates."""
    days = [
        f"select study_id, patient_id, {column} as day from {table.name}"
        for table in tables
        for column in table.columns("days")
    ]
    if days:
        connection.execute(
            "create temp table first_days as select study_id, patient_id, min(day) as first_day "
            f"from ({' union all '.join(days)}) group by study_id, patient_id"
        )


def _write(connection: duckdb.DuckDBPyConnection, table: SharedTable, screen: TextScreen, file: Path) -> int:
    key = ", ".join(dict.fromkeys(["study_id", table.rows]))
    picked = f"from {table.name} semi join ({_PICKED[table.rows]}) using ({key})"
    connection.execute(f"create or replace temp view picked as {picked}")
    if not connection.execute("from picked limit 1").fetchall():
        return 0
    types = {name: kind.id for name, kind, *_ in connection.execute("from picked limit 0").description}
    values, joins = [], ["left join first_days using (study_id, patient_id)"] if table.columns("days") else []
    for column, kind in table.kinds.items():
        value = f"picked.{column}"
        if kind == "ids":
            pairs = f"new_{column}"
            joins.append(f"left join {pairs} on {pairs}.study_id = picked.study_id and {pairs}.old = {value}")
            value = f"{pairs}.new"
        elif kind == "days":
            value = f"{value} - first_day"
        elif kind == "ages":
            value = _AGES[column]
        elif types[column] == "varchar":
            _register_text(connection, column, _writer(connection, table, column, screen))
            joins.append(f"left join text_{column} on text_{column}.old = {value}")
            value = f"text_{column}.new"
        values.append(f'{value} as "{column}"')
    # Sorted by what is written, so that the order tells nothing of the source's.
    order = ", ".join(
        f'"{name}"' for name in dict.fromkeys(["study_id", *table.columns("ids"), *table.kinds])
    )
    rows = f"from (select {', '.join(values)} from picked {' '.join(joins)}) order by {order}"
    return int(connection.execute(f"copy ({rows}) to {sql_text(str(file))} (format csv)").fetchall()[0][0])


def _writer(
    connection: duckdb.DuckDBPyConnection, table: SharedTable, column: str, screen: TextScreen
) -> Callable[[str], str]:
    """From a column's text to what is shared of it."""
    kind = table.kinds[column]
    if kind in ("plain", "names"):
        return screen.name if kind == "names" else str
    parts = f"unnest(string_split({column}, '+'))" if kind == "drugs" else column
    query = f"""
        select trim(text), count(distinct (study_id, patient_id))
        from (select study_id, patient_id, {parts} as text from {table.name}) group by 1
    """
    n_patients = dict(connection.execute(query).fetchall())

    def shared(text: str) -> str:
        return text.replace(text.strip(), screen.words(text.strip(), n_patients.get(text.strip(), 0)), 1)

    return (lambda text: "+".join(map(shared, text.split("+")))) if kind == "drugs" else shared


def _register_text(connection: duckdb.DuckDBPyConnection, column: str, write: Callable[[str], str]) -> None:
    query = f"select distinct {column} from picked where {column} is not null"
    old = [text for (text,) in connection.execute(query).fetchall()]
    pairs = {"old": old, "new": [safe_cell(write(text)) for text in old]}
    connection.register(
        f"text_{column}", pa.table({name: pa.array(texts, pa.string()) for name, texts in pairs.items()})
    )
