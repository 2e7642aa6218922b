"""Rows as an Excel workbook, in which a number is a number and a text is never a formula."""

import io
import math
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from itertools import chain, islice
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.text.spreadsheets import safe_cell
from oncohort.analytics.text.wording import printable

#: Excel's own limits. It keeps 15 digits of a number.
MOST_ROWS, MOST_COLUMNS, MOST_CHARACTERS, LARGEST_WHOLE_NUMBER = 1_048_576, 16_384, 32_767, 10**15
_FIRST_YEAR = 1900
_MEASURED_ROWS, _WIDEST_COLUMN = 200, 90


def to_workbook(sheets: Mapping[str, Iterable[Sequence[Any]]]) -> bytes:
    """By a sheet's name, its heading and then its rows."""
    workbook, stream = Workbook(write_only=True), io.BytesIO()
    try:
        for name, rows in sheets.items():
            _fill(workbook.create_sheet(name), rows)
    finally:
        # Saving is what removes the sheets' temporary files.
        workbook.save(stream)
    return stream.getvalue()


def _fill(sheet: Any, rows: Iterable[Sequence[Any]]) -> None:
    rest = iter(rows)
    heading, *first = islice(rest, _MEASURED_ROWS)
    if len(heading) > MOST_COLUMNS:
        raise _too_large(f"{MOST_COLUMNS:,} columns")
    for number, column in enumerate(zip(heading, *first, strict=True), 1):
        width = max(10 if isinstance(value, float) else len(str(value)) for value in column) + 2
        sheet.column_dimensions[get_column_letter(number)].width = min(width, _WIDEST_COLUMN)
    sheet.freeze_panes = "A2"
    names = [_text(sheet, str(name)) for name in heading]
    for name in names:
        name.font = Font(name="Calibri", size=11, bold=True)
    sheet.append(names)
    for number, row in enumerate(chain(first, rest), 2):
        if number > MOST_ROWS:
            raise _too_large(f"{MOST_ROWS:,} rows")
        sheet.append([_cell(sheet, value) for value in row])


def _cell(sheet: Any, value: Any) -> Any:
    """What Excel cannot hold as it is, such as infinity, a time zone or a list, becomes text."""
    match value:
        case None | "":
            return None
        case float() if math.isnan(value):
            return None
        case float() if math.isfinite(value):
            return value
        case int() | Decimal() if -LARGEST_WHOLE_NUMBER < value < LARGEST_WHOLE_NUMBER:
            return value
        case date() if value.year >= _FIRST_YEAR and not (isinstance(value, datetime) and value.tzinfo):
            return value
    return _text(sheet, str(value))


def _text(sheet: Any, text: str) -> Any:
    if len(text) > MOST_CHARACTERS:
        raise _too_large(f"{MOST_CHARACTERS:,} characters in a cell")
    cell = WriteOnlyCell(sheet, printable(text))
    cell.data_type = "s"
    if safe_cell(text) != text:
        # So that it stays text when the cell is edited, too.
        cell.quotePrefix = True
    if len(text) > _WIDEST_COLUMN:
        cell.alignment = Alignment(wrap_text=True, vertical="top")
    return cell


def _too_large(limit: str) -> OncohortError:
    return OncohortError(f"Excel holds at most {limit}, and this table has more. Write it as .csv.")
