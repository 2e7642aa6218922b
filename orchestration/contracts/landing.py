"""Writing one study's landing: a Parquet file of text per table of the input contract."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from oncohort.orchestration.contracts.tables import landing_tables

BATCH_CELLS = 1_000_000

Cell = str | None


class Note(NamedTuple):
    """What a reader has to say before there is a landing to say it to."""

    kind: str
    detail: str
    remedy: str | None = None
    is_warning: bool = False


class Landing:
    """What a source's reader writes to. Cells are trimmed, and a blank one is null."""

    def __init__(self, folder: Path, study_id: str) -> None:
        self.study_id = study_id
        #: For a sample that the study's files call by two names, the name that is landed.
        self.sample_names: dict[str, str] = {}
        self._folder = folder
        self._writers: dict[str, pq.ParquetWriter] = {}

    def write_columns(self, table: str, columns: Mapping[str, pa.Array], **constants: Cell) -> None:
        """Add rows to a table. Its columns that are not given are null."""
        names = landing_tables()[table]
        constants["study_id"] = self.study_id
        assert {*columns, *constants} <= set(names), f"not all of these columns are in {table}"
        n_rows = len(next(iter(columns.values())))
        for other, name in self.sample_names.items() if "sample_id" in columns else ():
            sample_ids = columns["sample_id"]
            columns = {**columns, "sample_id": pc.if_else(pc.equal(sample_ids, other), name, sample_ids)}
        batch = pa.table(
            {
                name: _tidy(columns[name])
                if name in columns
                else pa.repeat(pa.scalar(constants.get(name), pa.string()), n_rows)
                for name in names
            }
        )
        if table not in self._writers:
            file = self._folder / f"{table}.parquet"
            self._writers[table] = pq.ParquetWriter(
                file, batch.schema, compression="zstd", write_statistics=["study_id"]
            )
        self._writers[table].write_table(batch)

    def write_rows(
        self, table: str, columns: Sequence[str], rows: Iterable[Sequence[Cell]], **constants: Cell
    ) -> None:
        for batch in in_batches(columns, rows):
            self.write_columns(table, batch, **constants)

    def write_row(self, table: str, **cells: Cell) -> None:
        self.write_rows(table, list(cells), [list(cells.values())])

    def write_sample_list(self, list_id: str, sample_ids: Iterable[str], name: Cell = None) -> None:
        # A list with no members still says something: that no sample was profiled.
        rows: list[Sequence[Cell]] = [(sample_id,) for sample_id in sample_ids]
        self.write_rows("sample_lists", ["sample_id"], rows or [(None,)], list_id=list_id, name=name)

    def report(
        self, kind: str, detail: str, severity: Literal["warning", "note"] = "warning", remedy: Cell = None
    ) -> None:
        """Record a finding for `data_issues`, with the options of `add` that would settle it."""
        self.write_row("issues", kind=kind, detail=detail, severity=severity, remedy=remedy)

    def close(self) -> None:
        for writer in self._writers.values():
            writer.close()


def in_batches(columns: Sequence[str], rows: Iterable[Sequence[Cell]]) -> Iterator[dict[str, pa.Array]]:
    """Rows as columns, a bounded number at a time."""
    remaining = iter(rows)
    while batch := list(islice(remaining, BATCH_CELLS // len(columns))):
        arrays = [pa.array(cells, pa.string()) for cells in zip(*batch, strict=True)]
        yield dict(zip(columns, arrays, strict=True))


def _tidy(cells: pa.Array) -> pa.Array:
    trimmed = pc.utf8_trim_whitespace(cells)
    is_blank = pc.equal(trimmed, "")
    return (
        pc.if_else(is_blank, pa.scalar(None, pa.string()), trimmed) if pc.any(is_blank).as_py() else trimmed
    )
