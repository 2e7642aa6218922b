"""Reading back what a reader landed."""

from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow.parquet as pq

from oncohort.orchestration.contracts.landing import Landing


class Landed:
    """The tables that `write(landing)` lands."""

    def __init__(self, write, study_id="study"):
        with TemporaryDirectory() as folder:
            with closing(Landing(Path(folder), study_id)) as landing:
                write(landing)
            self.tables = {file.stem: pq.read_table(file).to_pylist() for file in Path(folder).iterdir()}

    def rows(self, table, *columns):
        return [tuple(row[column] for column in columns) for row in self.tables.get(table, [])]

    def column(self, table, column):
        return [cell for (cell,) in self.rows(table, column)]


def tsv(*lines):
    """Tab-separated text, from lines whose cells are separated by ' | '."""
    return "".join(line.replace(" | ", "\t") + "\n" for line in lines)
