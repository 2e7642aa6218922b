"""Expression values as matrices, one for each batch of samples that share a scale."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa

from oncohort.analytics.stats import Floats
from oncohort.analytics.variables.reading import fetch

_INDEX_SAMPLES = """
    select distinct records.study_id, records.sample_id, coalesce(platforms.value, '') as platform
    from patient_records as records
    semi join expression_scales on records.study_id = expression_scales.study_id
    left join (
        select study_id, patient_id, sample_id, value from clinical_attributes
        where attribute = 'platform'
            and study_id in (select study_id from expression_scales group by study_id having count(*) > 1)
    ) as platforms
        on records.study_id = platforms.study_id and records.patient_id = platforms.patient_id
            and coalesce(platforms.sample_id = records.sample_id, true)
    where records.sample_id is not null and list_contains($1, records.study_id)
    order by all
    """
_CELLS = """
    select matrix_rows.start + matrix_columns.place as cell, value::double as value
    from expression
    inner join matrix_columns using (gene)
    inner join matrix_rows using (sample_id)
    where study_id = $1 and isfinite(value)
    """


@dataclass(frozen=True, eq=False)
class Batch:
    """The index samples of a study, or of one of its platforms."""

    study_id: str
    platform: str
    samples: pd.Index

    @property
    def name(self) -> str:
        return f"{self.study_id} ({self.platform})" if self.platform else self.study_id

    def holds(self, records: pd.DataFrame) -> pd.Series:
        return (records["study_id"] == self.study_id) & records["sample_id"].isin(self.samples)

    def genes(self, connection: duckdb.DuckDBPyConnection) -> pd.Index:
        query = "select distinct gene from expression_features where study_id = $1 and gene is not null"
        return pd.Index(fetch(connection, query, [self.study_id])["gene"])

    def values(
        self, connection: duckdb.DuckDBPyConnection, samples: pd.Index, genes: Sequence[str] | pd.Index
    ) -> Floats:
        """A row per sample and a column per gene, with NaN where there is no value."""
        cells = np.full(len(samples) * len(genes), np.nan)
        tables = {
            "matrix_rows": {"sample_id": _texts(samples), "start": np.arange(len(samples)) * len(genes)},
            "matrix_columns": {"gene": _texts(genes), "place": np.arange(len(genes))},
        }
        connection.abort()
        try:
            for name, columns in tables.items():
                connection.register(name, pa.table(columns))
            for part in connection.sql(_CELLS, params=[self.study_id]).to_arrow_table().to_batches():
                cells[part["cell"].to_numpy()] = part["value"].to_numpy()
        finally:
            for name in tables:
                connection.unregister(name)
        return cells.reshape(len(samples), len(genes))


def batches(connection: duckdb.DuckDBPyConnection, records: pd.DataFrame) -> Iterator[Batch]:
    """Those that hold any of the records. Each has all of its samples, whoever is in the cohort."""
    samples = fetch(connection, _INDEX_SAMPLES, [list(records["study_id"].unique())])
    for (study_id, platform), rows in samples.groupby(["study_id", "platform"]):
        batch = Batch(str(study_id), str(platform), pd.Index(rows["sample_id"]))
        if batch.holds(records).any():
            yield batch


def _texts(names: Sequence[str] | pd.Index) -> pa.Array:
    return pa.array(list(names), pa.string())
