"""Tables as people save them: delimited text or a workbook, with the header on any line."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from itertools import chain, islice
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.text.wording import some_of
from oncohort.orchestration.formats import limits
from oncohort.orchestration.formats.delimiters import DELIMITERS, best_split, split_line
from oncohort.orchestration.formats.table import Table
from oncohort.orchestration.formats.text import read_text, refuse_placeholder, stream_lines

WORKBOOK_SUFFIXES = {".xlsx", ".xlsm", ".xls", ".ods"}
_LINES_SEARCHED = 100

#: How well a line's cells suit a header, given the cells of the line below; 0 for not at all.
Fit = Callable[[list[str], list[str]], float]


def sheets(file: Path) -> Iterator[tuple[str, Iterable[str]]]:
    """The name and lines of each visible sheet. A text file is one sheet with no name."""
    if file.suffix.lower() == ".gz":
        yield "", stream_lines(file, str(file))
    elif file.suffix.lower() not in WORKBOOK_SUFFIXES:
        yield "", io.StringIO(read_text(file))
    else:
        refuse_placeholder(file, str(file))
        limits.refuse_large_file(file, str(file))
        try:
            with CalamineWorkbook.from_path(file) as workbook:
                for sheet in workbook.sheets_metadata:
                    if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet:
                        yield sheet.name, _as_csv(workbook.get_sheet_by_name(sheet.name).to_python())
        except CalamineError as error:
            raise OncohortError(f"{file} is damaged, protected or not a workbook ({error}).") from None


class LooseTable(Table):
    """A table whose header is the first of the lines that fit best.

    Args:
        wanted: What a message says that the file lacks, if no line fits.
    """

    def __init__(self, name: str, lines: Iterable[str], fit: Fit, wanted: str) -> None:
        self._fit, self._wanted = fit, wanted
        super().__init__(name, lines, needs=[])

    def _find_header(self, needs: Sequence[Sequence[str]]) -> tuple[str, list[str]]:
        head = list(islice(self._lines, _LINES_SEARCHED))
        filled = [(at, line) for at, line in enumerate(head) if line.strip(f'{DELIMITERS}" \n')]
        if not filled:
            raise OncohortError(f"{self.name} is empty.")
        candidates = [
            (at, *self._split_with_next(line, below))
            for (at, line), (_, below) in zip(filled, [*filled[1:], (0, "")], strict=True)
        ]
        at, delimiter, cells, below = max(candidates, key=lambda candidate: self._fit(*candidate[2:]))
        if not self._fit(cells, below):
            raise OncohortError(f"{self.name} has no {self._wanted}.")
        self.line_number, self._lines = at + 1, chain(head[at + 1 :], self._lines)
        self.comments = [line for line in head[:at] if line.startswith("#")]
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


def fitting_sheets(file: Path, sheet: str | None, fit: Fit, wanted: str) -> dict[str, LooseTable]:
    """By name, the sheet that is asked for, or else every sheet with a header that fits. Raises if none."""
    tables, names, failure = {}, [], None
    for name, lines in sheets(file):
        names.append(name)
        if sheet in {None, name}:
            try:
                tables[name] = LooseTable(f"{file}, sheet {name}" if name else str(file), lines, fit, wanted)
            except OncohortError as error:
                failure = failure or error
    if not tables:
        raise failure or OncohortError(f"{file} has no sheet '{sheet}'. It has: {some_of(names, 30)}.")
    return tables


def _as_csv(rows: Iterable[Sequence[object]]) -> Iterable[str]:
    stream = io.StringIO()
    csv.writer(stream, lineterminator="\n").writerows(map(_text, row) for row in rows)
    stream.seek(0)
    return stream


def _text(cell: object) -> str:
    """A cell as it was typed: a workbook keeps the ID 17 as 17.0."""
    if isinstance(cell, float):
        return f"{cell:.15g}"
    return cell.isoformat() if isinstance(cell, date) else " ".join(str(cell).splitlines())
