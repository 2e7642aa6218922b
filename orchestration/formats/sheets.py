"""Tables as people save them: delimited text or a workbook, with the header on any line."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.text.wording import some_of
from oncohort.orchestration.formats.delimiters import DELIMITERS, best_split, join_wrapped, split_line
from oncohort.orchestration.formats.table import Table
from oncohort.orchestration.formats.text import limited_lines
from oncohort.orchestration.formats.workbooks import WORKBOOK_SUFFIXES, workbook_sheets

_LINES_SEARCHED = 100

#: How well a line's cells suit a header, given the cells of the line below; 0 for not at all.
Fit = Callable[[list[str], list[str]], float]


def sheets(file: Path) -> Iterator[tuple[str, Iterable[str]]]:
    """The name and lines of each visible sheet. A text file is one sheet with no name."""
    if file.suffix.lower() in WORKBOOK_SUFFIXES:
        yield from workbook_sheets(file)
    else:
        yield "", limited_lines(file, str(file))


class NoHeaderError(OncohortError):
    """No line fits as the header. In a workbook, another sheet may still have one."""


class LooseTable(Table):
    """A table whose header is the first of the lines that fit best.

    Args:
        wanted: What a message says that the file lacks, if no line fits.
    """

    def __init__(
        self, name: str, lines: Iterable[str], fit: Fit, wanted: str, may_repeat_columns: bool = False
    ) -> None:
        self._fit, self._wanted = fit, wanted
        #: The cells of the line just above the header, unless that is a comment.
        self.above: list[str] = []
        super().__init__(name, lines, [], may_repeat_columns)

    def _find_header(self, needs: Sequence[Sequence[str]]) -> tuple[str, list[str]]:
        head = list(islice(self._lines, _LINES_SEARCHED))
        filled = [(end, line) for end, line in _unwrapped(head) if line.strip(f'{DELIMITERS}" \n')]
        if not filled:
            raise NoHeaderError(f"{self.name} is empty.")
        candidates = [
            (end, *self._split_with_next(line, below))
            for (end, line), (_, below) in zip(filled, [*filled[1:], (0, "")], strict=True)
        ]
        end, delimiter, cells, below = max(candidates, key=lambda candidate: self._fit(*candidate[2:]))
        if not self._fit(cells, below):
            raise NoHeaderError(f"{self.name} has no {self._wanted}.")
        self.line_number, self._lines = end, chain(head[end:], self._lines)
        above = [line for _, line in _unwrapped(head[:end])][:-1]
        self.comments = [line for line in above if line.startswith("#")]
        if above and not above[-1].startswith("#"):
            self.above = [cell.strip() for cell in split_line(above[-1], delimiter)]
        # R writes no header above its row names.
        has_row_names = len(below) == len(cells) + 1 and below[-1].strip() != ""
        columns = [cell.strip() for cell in cells]
        return delimiter, ["", *columns] if has_row_names else columns

    def _split_with_next(self, line: str, below: str) -> tuple[str, list[str], list[str]]:
        """The delimiter that makes the line the best header, and the cells of both lines."""
        delimiter, cells = best_split(
            line, lambda split: self._fit(split.cells, split_line(below, split.delimiter))
        )
        return delimiter, cells, split_line(below, delimiter)


def fitting_sheets(
    file: Path, sheet: str | None, fit: Fit, wanted: str, may_repeat_columns: bool = False
) -> dict[str, LooseTable]:
    """By name, the sheet that is asked for, or else every sheet with a header that fits. Raises if none."""
    tables, names, failure = {}, [], None
    for name, lines in sheets(file):
        names.append(name)
        if sheet in {None, name}:
            place = f"{file}, sheet {name}" if name else str(file)
            try:
                tables[name] = LooseTable(place, lines, fit, wanted, may_repeat_columns)
            except NoHeaderError as error:
                failure = failure or error
    if not tables:
        raise failure or OncohortError(f"{file} has no sheet '{sheet}'. It has: {some_of(names, 30)}.")
    return tables


def _unwrapped(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Each line with the number of the file's line that it ends on. A line break inside quotes is a space."""
    end = 0
    while end < len(lines):
        line, n_lines = join_wrapped(lines[end:])
        end += n_lines
        yield end, line
