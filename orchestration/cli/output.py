"""Rows on stdout, or in a file of the format that its name ends in."""

import csv
import json
import math
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from enum import StrEnum
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TextIO

import typer

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.files.endings import choose_ending
from oncohort.analytics.text.spreadsheets import safe_cell
from oncohort.orchestration.cli.output_file import OutputFile

if TYPE_CHECKING:
    import pandas as pd

#: A table is for reading, and is laid out in memory.
MOST_TABLE_ROWS = 10_000

Row = Sequence[Any]


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


FormatOption = Annotated[
    Format | None, typer.Option("--format", help="By default a table, or what the output file's name says.")
]
OutputOption = Annotated[
    Path | None, typer.Option(help="Write to a .csv, .tsv, .json, .xlsx, .docx, .pdf or .html file.")
]
_ENDINGS = (".csv", ".tsv", ".json", ".xlsx", ".docx", ".pdf", ".html")


def write_rows(
    columns: list[str], rows: Iterable[Row], format: Format | None, file: OutputFile | None
) -> None:
    text_writers: dict[str, Callable[[list[str], Iterable[Row], TextIO], None]] = {
        ".table": _write_table,
        ".csv": _write_csv,
        ".tsv": partial(_write_csv, delimiter="\t"),
        ".json": _write_json,
    }
    if file is None:
        text_writers[f".{format or Format.table}"](columns, rows, sys.stdout)
        return
    ending = choose_ending(file.path, _ENDINGS, default=f".{format or Format.csv}")
    if format and ending != f".{format}":
        raise OncohortError(f"{file.path} names another format than --format {format}. Leave out --format.")
    with file.draft() as draft:
        if ending in text_writers:
            with draft.open("w", encoding="utf-8", newline="") as stream:
                text_writers[ending](columns, rows, stream)
        elif ending == ".xlsx":
            from oncohort.analytics.files.workbook import to_workbook

            draft.write_bytes(to_workbook({"Table": chain([columns], rows)}))
        else:
            draft.write_bytes(_as_document(file.path.stem, columns, rows, ending))


def _as_document(title: str, columns: list[str], rows: Iterable[Row], ending: str) -> bytes:
    import pandas as pd

    from oncohort.analytics.reports.document import MOST_CELLS, table_document

    # One row more than fits is enough for the refusal.
    texts = [[_display(cell, "") for cell in row] for row in islice(rows, MOST_CELLS + 1)]
    return table_document(title, pd.DataFrame(texts, columns=columns)).render(ending)


def write_frame(rows: "pd.DataFrame", format: Format | None, file: OutputFile | None) -> None:
    write_rows(list(rows.columns), _rows_of(rows), format, file)


def _rows_of(frame: "pd.DataFrame") -> Iterator[Row]:
    """A part at a time, since Python's own numbers take many times the frame's memory."""
    for start in range(0, len(frame), MOST_TABLE_ROWS):
        part = frame.iloc[start : start + MOST_TABLE_ROWS]
        yield from part.infer_objects().astype(object).where(part.notna(), None).to_numpy().tolist()


def table_lines(columns: list[str], rows: list[Row] | list[list[Any]], null: str = "NULL") -> Iterator[str]:
    texts = [[_display(cell, null) for cell in row] for row in [columns, *rows]]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    is_number = [any(_is_number(row[at]) for row in rows) for at in range(len(columns))]
    for cells in [texts[0], ["-" * width for width in widths], *texts[1:]]:
        laid_out = zip(cells, widths, is_number, strict=True)
        yield "  ".join(cell.rjust(n) if right else cell.ljust(n) for cell, n, right in laid_out).rstrip()


def _write_table(columns: list[str], rows: Iterable[Row], stream: TextIO) -> None:
    shown = list(islice(rows, MOST_TABLE_ROWS + 1))
    stream.writelines(f"{line}\n" for line in table_lines(columns, shown[:MOST_TABLE_ROWS]))
    if len(shown) > MOST_TABLE_ROWS:
        print(f"Only the first {MOST_TABLE_ROWS:,} rows are shown. --format csv gives all.", file=sys.stderr)


def _write_csv(columns: list[str], rows: Iterable[Row], stream: TextIO, delimiter: str = ",") -> None:
    writer = csv.writer(stream, delimiter=delimiter, lineterminator="\n")
    writer.writerow(map(safe_cell, columns))
    writer.writerows(
        [safe_cell(cell) if isinstance(cell, str) else _lower_booleans(cell) for cell in row] for row in rows
    )


def _write_json(columns: list[str], rows: Iterable[Row], stream: TextIO) -> None:
    # A join can give two columns of one name, and an object cannot hold both.
    keys = [f"{name}_{n}" if (n := columns[:at].count(name)) else name for at, name in enumerate(columns)]
    stream.write("[")
    for number, row in enumerate(rows):
        record = _plain(dict(zip(keys, row, strict=True)))
        stream.write(f"{',' if number else ''}\n{json.dumps(record, ensure_ascii=False, default=str)}")
    stream.write("\n]\n")


def _plain(value: Any) -> Any:
    """The value in JSON's terms, which have neither decimals nor NaN."""
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    return value


def _display(cell: Any, null: str) -> str:
    if cell is None:
        return null
    text = str(round(cell, 6) if isinstance(cell, float) and abs(cell) > 1e-4 else _lower_booleans(cell))
    return text if text.isprintable() else repr(text)[1:-1]


def _lower_booleans(cell: Any) -> Any:
    return str(cell).lower() if isinstance(cell, bool) else cell


def _is_number(cell: Any) -> bool:
    return isinstance(cell, int | float | Decimal) and not isinstance(cell, bool)
