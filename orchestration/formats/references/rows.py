"""What the readers of reference files share."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from oncohort.orchestration.contracts.landing import Cell
from oncohort.orchestration.formats.sheets import sheets
from oncohort.orchestration.formats.table import Table

_SYMBOL = re.compile(r"[A-Za-z]([\w./#-]*[\w@])?", re.ASCII)
_GROUPED_DIGITS = re.compile(r"[1-9]\d{0,2}([,.'\s]\d{3})+")
GENE = ["Hugo_Symbol", "Gene_Symbol", "Symbol", "Gene"]


@dataclass(frozen=True)
class Rows:
    table: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]


def open_table(file: Path, *needs: Sequence[str]) -> Table:
    """A text file, or a workbook's first sheet."""
    return Table(str(file), next(sheets(file))[1], needs)


def is_symbol(text: str) -> bool:
    """False for a gene ID, and for a symbol that a spreadsheet made a date of, such as `2-Sep`."""
    return _SYMBOL.fullmatch(text) is not None


def checked_symbol(table: Table, cell: str) -> str:
    if not is_symbol(cell.strip()):
        raise table.error(f"{cell[:40]!r} is not a gene symbol")
    return cell.strip().upper()


def checked_count(table: Table, cell: str, what: str) -> str:
    """A whole number above 0, however a spreadsheet has formatted it."""
    text = cell.strip()
    with suppress(ValueError):
        number = float(re.sub(r"\D", "", text) if _GROUPED_DIGITS.fullmatch(text) else text)
        if number.is_integer() and 0 < number < 10**9:
            return str(int(number))
    raise table.error(
        f"{cell[:40]!r} is not {what}" if text else f"{what} is missing. The file may be cut off"
    )
