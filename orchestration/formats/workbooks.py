"""The sheets of a workbook, as lines of CSV."""

import csv
import io
import re
import zlib
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import IO
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile, is_zipfile

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from oncohort.analytics.errors import OncohortError
from oncohort.orchestration.formats import limits
from oncohort.orchestration.formats.text import refuse_placeholder

WORKBOOK_SUFFIXES = {".xlsx", ".xlsm", ".xls", ".ods"}
_DAMAGE = (CalamineError, BadZipFile, ElementTree.ParseError, KeyError, EOFError, zlib.error)
#: A cell that has only a style closes its own tag.
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c [^<>]*?\br=["']([A-Z]{1,3})(\d{1,9})["'][^<>/]*>(?!</)""")


def workbook_sheets(file: Path) -> Iterator[tuple[str, Iterator[str]]]:
    """The name and lines of each visible sheet. A sheet is loaded only when its lines are read."""
    refuse_placeholder(file, str(file))
    limits.refuse_large_file(file, str(file))
    try:
        _refuse_large_archive(file)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(file.read_bytes()))
    except _DAMAGE as error:
        raise _damaged(file, error) from None
    for sheet in workbook.sheets_metadata:
        if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet:
            yield sheet.name, _lines(file, workbook, sheet.name)


def _lines(file: Path, workbook: CalamineWorkbook, name: str) -> Iterator[str]:
    try:
        # Calamine reserves memory for every cell up to the last, so an XLSX sheet is measured first.
        _refuse_large_sheet(file, name, *_xlsx_extent(file, name))
        sheet = workbook.get_sheet_by_name(name)
    except _DAMAGE as error:
        raise _damaged(file, error) from None
    _refuse_large_sheet(file, name, sheet.height, sheet.width)
    for row in sheet.iter_rows() if sheet.height else []:
        line = io.StringIO()
        csv.writer(line, lineterminator="\n").writerow(map(_text, row) if row.count("") < len(row) else [])
        yield line.getvalue()


def _text(cell: object) -> str:
    """A cell as it was typed: a workbook keeps the ID 17 as 17.0."""
    if isinstance(cell, float):
        return f"{cell:.15g}"
    return cell.isoformat() if isinstance(cell, date) else " ".join(str(cell).splitlines())


def _refuse_large_archive(file: Path) -> None:
    if is_zipfile(file):
        with ZipFile(file) as archive:
            if sum(member.file_size for member in archive.infolist()) > limits.WHOLE_FILE_BYTES:
                raise limits.too_large_unpacked(str(file))


def _refuse_large_sheet(file: Path, name: str, n_rows: int, n_columns: int) -> None:
    if n_rows * n_columns > limits.SHEET_CELLS:
        raise OncohortError(
            f"{file}, sheet {name} reaches row {n_rows:,} and column {_column_letters(n_columns)}, which is "
            f"over the limit of {limits.SHEET_CELLS:,} cells. Delete any stray cell there, or save it as CSV."
        )


def _xlsx_extent(file: Path, name: str) -> tuple[int, int]:
    """The last row and column with a value; zeros for other formats. A sheet can misstate its size."""
    if not is_zipfile(file):
        return 0, 0
    with ZipFile(file) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            return 0, 0
        sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        attributes = {sheet.get("name"): sheet.attrib for sheet in sheets}[name]
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        targets = {link.get("Id"): link.attrib["Target"] for link in links}
        target = next((targets[value] for key, value in attributes.items() if key.endswith("}id")), "")
        with archive.open(target[1:] if target.startswith("/") else f"xl/{target}") as xml:
            return _extent(xml)


def _extent(xml: IO[bytes]) -> tuple[int, int]:
    n_rows, columns, overlap = 0, {b""}, b""
    while block := xml.read(1 << 20):
        if cells := _FILLED_CELL.findall(overlap + block):
            letters, rows = zip(*cells, strict=True)
            n_rows = max(n_rows, *map(int, rows))
            columns.update(letters)
        overlap = block[-200:]
    return n_rows, max(map(_column_number, columns))


def _column_number(letters: bytes) -> int:
    return 26 * _column_number(letters[:-1]) + letters[-1] - ord("A") + 1 if letters else 0


def _column_letters(number: int) -> str:
    return _column_letters((number - 1) // 26) + chr(ord("A") + (number - 1) % 26) if number else ""


def _damaged(file: Path, error: Exception) -> OncohortError:
    return OncohortError(f"{file} is damaged, protected or not a workbook ({error}).")
