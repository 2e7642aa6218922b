"""How a result shows itself in a terminal and in a notebook."""

from collections.abc import Iterable
from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

MOST_PRINTED_ROWS, MOST_SHOWN_ROWS, MOST_COLUMNS = 12, 80, 12


class Shown:
    """For a dataclass, which must be declared with `repr=False`."""

    def _heading(self) -> str:
        raise NotImplementedError

    def _rows(self) -> "pd.DataFrame":
        raise NotImplementedError

    def _figure(self) -> str:
        """SVG, whose text is escaped already."""
        return ""

    def _notes(self) -> Iterable[str]:
        yield from (f"Warning: {warning}" for warning in getattr(self, "warnings", ()))
        if exclusions := getattr(self, "exclusions", None):
            yield f"Left out: {'; '.join(f'{reason} ({n:,})' for reason, n in exclusions.items())}."

    def __repr__(self) -> str:
        rows = self._rows()
        first = rows.head(MOST_PRINTED_ROWS)
        table = [first.to_string(index=False, max_cols=8, max_colwidth=60)] if len(rows) else []
        return "\n".join([self._full_heading(), *table, *_more(rows, first), *self._notes()])

    def _repr_html_(self) -> str:
        rows = self._rows()
        first = rows.head(MOST_SHOWN_ROWS)
        table = first.to_html(index=False, escape=True, border=0, max_cols=MOST_COLUMNS) if len(rows) else ""
        notes = "".join(f"<p>{escape(note)}</p>" for note in [*_more(rows, first), *self._notes()])
        return (
            f"<div><p><strong>{escape(self._full_heading())}</strong></p>{self._figure()}{table}{notes}</div>"
        )

    def _full_heading(self) -> str:
        return (
            f"{self._heading()} (simulated data)" if getattr(self, "is_simulated", False) else self._heading()
        )


def _more(rows: "pd.DataFrame", first: "pd.DataFrame") -> list[str]:
    return [f"The first {len(first)} of {len(rows):,} rows."] if len(first) < len(rows) else []
