"""Finding what separates a line's cells, and splitting lines by it."""

import csv
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

DELIMITERS = "\t,;|"
#: How a line without data starts: a comment, or the fence that Markdown puts around pasted text.
COMMENT_STARTS = ("#", "```", "~~~")
#: The most lines that a header's quoted cells are taken to span.
HEADER_LINES = 200

_QUOTE_OPENS_CELL = re.compile(rf'(^|[{DELIMITERS}]) *"[^"]*$')
_QUOTE_CLOSES_CELL = re.compile(rf'[^"]*" *([{DELIMITERS}]|$)')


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


def ends_inside_quotes(line: str) -> bool:
    return line.count('"') % 2 == 1 and _QUOTE_OPENS_CELL.search(line.replace('""', "")) is not None


def join_wrapped(lines: Sequence[str]) -> tuple[str, int]:
    """The first line, joined to those that its quoted cells run on to, and how many lines that makes."""
    joined = lines[0]
    if ends_inside_quotes(joined):
        for n_lines, line in enumerate(lines[1:HEADER_LINES], start=2):
            bare = line.replace('""', "")
            if '"' in bare and not _QUOTE_CLOSES_CELL.match(bare):
                break
            joined = f"{joined.rstrip()} {line.lstrip(' ')}"
            if not ends_inside_quotes(joined):
                return joined, n_lines
    return lines[0], 1


def _unquote(cell: str) -> str:
    """Undo the quotes that spreadsheets and R put around a whole cell."""
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in cell[1:-1].replace('""', "")
    return cell[1:-1].replace('""', '"') if is_quoted else cell
