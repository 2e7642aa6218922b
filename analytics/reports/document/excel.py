"""A workbook with a sheet for each table, and one with the document's text. Figures are left out."""

from collections.abc import Iterable, Sequence
from typing import Any

from oncohort.analytics.exports import rows_of
from oncohort.analytics.files.workbook import MOST_CHARACTERS, to_workbook
from oncohort.analytics.reports.document.parts import Heading, Items, Part, Table, Text


def write(title: str, parts: list[Part]) -> bytes:
    sheets: dict[str, Iterable[Sequence[Any]]] = {}
    notes, n_tables = [("Kind", "Text"), ("Title", title)], 0
    for part in parts:
        match part:
            case Table():
                n_tables += 1
                name = f"Table {n_tables}"
                sheets[name] = rows_of(part.given)
                if part.data is not None:
                    sheets[f"{name} unrounded"] = rows_of(part.data)
                notes.append((name, part.caption.removeprefix(f"{name}. ")))
            case Heading(text=text) | Text(text=text):
                starts = range(0, len(text), MOST_CHARACTERS)
                notes += [(part.kind.capitalize(), text[at : at + MOST_CHARACTERS]) for at in starts]
            case Items(texts):
                notes += [("Item", text) for text in texts]
    return to_workbook(sheets | {"Notes": notes})
