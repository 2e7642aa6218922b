"""What the readers of reference files share."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from oncohort.orchestration.contracts.landing import Cell
from oncohort.orchestration.formats.sheets import sheets
from oncohort.orchestration.formats.table import Table

_SYMBOL = re.compile(r"[A-Za-z][\w.@/#-]*")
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
        raise table.error(f"'{cell[:40]}' is not a gene symbol")
    return cell.strip().upper()
