"""Patient records as analyses take them: one row per study and patient, then one per person."""

from collections.abc import Iterable

import duckdb
import pandas as pd

from oncohort.analytics.cohorts.definition import record_rank
from oncohort.analytics.storage.warehouse import DUCKDB_CONFIG

RECORD_KEY = ["study_id", "patient_id"]


def patient_records(connection: duckdb.DuckDBPyConnection, genes: Iterable[str] = ()) -> pd.DataFrame:
    """The `patient_records` table in key order, with one more column per gene.

    A gene's column holds the index sample's 'mutated' or 'wild_type', and null if it was not profiled.
    """
    records = connection.execute("select * from patient_records order by study_id, patient_id").df()
    samples = pd.MultiIndex.from_frame(records[["study_id", "sample_id"]].astype("str"))
    for gene in genes:
        profiled = connection.execute(
            "select study_id, sample_id, status from gene_status where gene = ? and status != 'not_profiled'",
            [gene],
        ).df()
        status = profiled.astype("str").set_index(["study_id", "sample_id"])["status"]
        records[gene] = status.reindex(samples).array
    return records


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
