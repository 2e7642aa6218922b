"""A big table's rows as Arrow arrays, a bounded number at a time."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from oncohort.orchestration.contracts.landing import BATCH_CELLS
from oncohort.orchestration.formats.delimiters import DELIMITERS
from oncohort.orchestration.formats.table import Table


@dataclass(frozen=True)
class Batch:
    #: All cells of the first row, then those of the second, and so on.
    cells: pa.Array
    width: int

    def __len__(self) -> int:
        return len(self.cells) // self.width

    def columns(self, *positions: int) -> pa.Array:
        """The cells of these columns, row after row."""
        starts = np.arange(0, len(self.cells), self.width)
        return self.cells.take((starts[:, None] + np.asarray(positions, int)).ravel())

    def row(self, at: int) -> list[str]:
        return list(self.cells.slice(at * self.width, self.width).to_pylist())

    def of_rows(self, rows: np.ndarray) -> "Batch":
        return Batch(
            self.cells.take((rows[:, None] * self.width + np.arange(self.width)).ravel()), self.width
        )

    def parts(self) -> Iterator[tuple[int, "Batch"]]:
        """A bounded number of rows at a time, each with the number of rows before it."""
        size = max(1, BATCH_CELLS // self.width)
        for start in range(0, len(self), size):
            yield start, Batch(self.cells.slice(start * self.width, size * self.width), self.width)


def gathered(rows: Iterable[list[str]], width: int) -> Batch:
    """All rows in one batch, in a tenth of the memory that lists would take."""
    return Batch(pa.array(chain.from_iterable(rows), pa.string()), width)


def batches(table: Table) -> Iterator[Batch]:
    """The same cells as `table.rows()` gives."""
    width = len(table.columns)
    size = max(1, BATCH_CELLS // width)
    while (cells := table.take_lines(size, lambda lines: _split_if_plain(lines, table))) is not None:
        yield Batch(cells, width)
    rows = table.rows()
    while batch := list(islice(rows, size)):
        yield gathered(batch, width)


def _split_if_plain(lines: Sequence[str], table: Table) -> pa.Array | None:
    """Arrow splits many times faster than Python, but knows nothing of quotes, comments and ragged rows."""
    text = pc.utf8_rtrim(pa.array(lines, pa.string()), "\n")
    cells = pc.split_pattern(text, table.delimiter)
    oddities = [
        pc.not_equal(pc.list_value_length(cells), len(table.columns)),
        pc.match_substring_regex(text, rf"^(#|```|~~~|[\s\pZ{DELIMITERS}]*$|[ |:-]*$)"),
        pc.equal(text, table.delimiter.join(table.header)),
        pc.match_substring(text, '"'),
    ]
    return None if any(flags.true_count for flags in oddities) else cells.flatten()
