"""Finding what separates a line's cells, and splitting lines by it."""

import csv
from collections.abc import Callable
from typing import NamedTuple

DELIMITERS = "\t,;|"


class Split(NamedTuple):
    delimiter: str
    cells: list[str]


def best_split(line: str, score: Callable[[Split], float]) -> Split:
    """The line, split by the delimiter that scores highest. In a tie the first of `DELIMITERS` wins."""
    present = [delimiter for delimiter in DELIMITERS if delimiter in line] or ["\t"]
    return max((Split(delimiter, split_line(line, delimiter)) for delimiter in present), key=score)


def split_line(line: str, delimiter: str) -> list[str]:
    if delimiter != "\t" and '"' in line and len(line) < csv.field_size_limit():
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    # Tab-separated formats have no quoting, so a stray quote must not swallow the lines after it.
    cells = line.rstrip("\n").split(delimiter)
    return [_unquote(cell) for cell in cells] if '"' in line else cells


def _unquote(cell: str) -> str:
    """Undo the quotes that spreadsheets and R put around a whole cell."""
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in cell[1:-1].replace('""', "")
    return cell[1:-1].replace('""', '"') if is_quoted else cell
