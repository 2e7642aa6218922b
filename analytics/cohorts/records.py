"""Patient records as analyses take them: one row per study and patient, then one per person."""

from collections.abc import Iterable

import duckdb
import pandas as pd

from oncohort.analytics.cohorts.definition import record_rank
from oncohort.analytics.cohorts.oql.names import genes_of
from oncohort.analytics.cohorts.oql.parser import is_query, merged
from oncohort.analytics.cohorts.oql.status import status_sql
from oncohort.analytics.storage.warehouse import DUCKDB_CONFIG

RECORD_KEY = ["study_id", "patient_id"]


def patient_records(connection: duckdb.DuckDBPyConnection, genes: Iterable[str] = ()) -> pd.DataFrame:
    """The `patient_records` table in key order, with one more column per gene.

    A gene's column holds the index sample's 'mutated' or 'wild_type', and null if it was not profiled.
    That of a query, such as `STK11: DRIVER`, holds 'altered' or 'unaltered'.
    """
    records = connection.execute("select * from patient_records order by study_id, patient_id").df()
    for gene in genes:
        if is_query(gene):
            records[gene] = query_status(connection, records, gene)
            continue
        profiled = connection.execute(
            "select study_id, sample_id, status from gene_status where gene = ? and status != 'not_profiled'",
            [gene],
        ).df()
        status = profiled.astype("str").set_index(["study_id", "sample_id"])["status"]
        samples = pd.MultiIndex.from_frame(records[["study_id", "sample_id"]].astype("str"))
        records[gene] = status.reindex(samples).array
    return records


def query_status(connection: duckdb.DuckDBPyConnection, records: pd.DataFrame, query: str) -> pd.Series:
    """'altered', 'unaltered' or null, for each of some rows of `patient_records`."""
    track = merged(query)
    genes_of(connection, [track])
    known = connection.execute(
        f"""
        select study_id, patient_id, if(is_altered, 'altered', 'unaltered') as status
        from ({status_sql([track])}) where is_altered is not null
        """
    ).df()
    status = known.astype("str").set_index(RECORD_KEY)["status"]
    return status.reindex(pd.MultiIndex.from_frame(records[RECORD_KEY].astype("str"))).set_axis(records.index)


def one_per_person(
    frame: pd.DataFrame, known: pd.Series, follow_up: str = "follow_up_months"
) -> pd.DataFrame:
    """One whole record per `person_id`: known outcome first, then longest follow-up, then one with genes.

    The rows keep their order and their index.

    Args:
        frame: Records with `person_id`, `study_id`, `patient_id` and the follow-up column.
        known: For each row, whether its outcome is known; or a score of how much is, of which more is better.
        follow_up: The column that holds the length of follow-up.
    """
    ranking = frame[["person_id", *RECORD_KEY]].assign(
        is_unknown=-known.astype(float),
        months=frame[follow_up].astype(float),
        is_sequenced=frame.get("is_sequenced", False),
        position=range(len(frame)),
    )
    rivals = ranking[ranking["person_id"].duplicated(keep=False)]
    if rivals.empty:
        return frame
    with duckdb.connect(config=DUCKDB_CONFIG) as connection:
        connection.register("rivals", rivals)
        query = f"select position from rivals qualify {record_rank('is_unknown', 'months')} > 1"
        displaced = connection.execute(query).df()["position"]
    return frame[~ranking["position"].isin(displaced).to_numpy()]
