"""Columns of numbers as a spreadsheet in any locale saves them, in the one spelling that SQL reads."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.text.wording import counted, some_of
from oncohort.orchestration.contracts.landing import Landing
from oncohort.orchestration.contracts.vocabulary import null_terms

_NUMBER = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
_GROUP_MARK = r"[,.'\pZ]"
#: A comma that cannot be a thousands separator.
_DECIMAL_COMMA = r"\d,(\d{1,2}|\d{4,})([eE][-+]?\d+)?$|^-?(0|\d{4,}|\d+[.'\pZ]\d{3}),\d+$"


class UnreadNumbers:
    """Counts the cells of a file that should be numbers and are not. A blank or `NA` is only missing."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._n_cells = 0
        self._examples: dict[str, None] = {}

    def check(self, cells: pa.Array, column: str | None = None) -> None:
        """`cells` have been made plain."""
        # Trimming digits settles nearly all cells, many times faster than the pattern.
        rest = pc.ascii_trim(pc.ascii_ltrim(cells, "-"), "0123456789")
        others = pc.utf8_trim_whitespace(cells.filter(pc.invert(pc.is_in(rest, pa.array(["", "."])))))
        others = others.filter(pc.invert(pc.is_in(pc.utf8_lower(others), pa.array(list(null_terms())))))
        unread = others.filter(pc.invert(pc.match_substring_regex(others, _NUMBER)))
        self._n_cells += len(unread)
        for text in pc.unique(unread)[:6].to_pylist():
            self._examples[f"'{text[:40]}'" + (f" in {column}" if column else "")] = None

    def sentence(self) -> str | None:
        if not self._n_cells:
            return None
        return (
            f"{Path(self._name).name} has {counted(self._n_cells, 'number')} that cannot be read, "
            f"left unknown: {some_of(self._examples)}."
        )

    def report(self, landing: Landing) -> None:
        if sentence := self.sentence():
            landing.report("unreadable_number", sentence)


def as_numbers(cells: pa.Array) -> np.ndarray:
    """Plain cells as numbers, and NaN where they are none."""
    cells = pc.utf8_trim_whitespace(cells)
    numbers = pc.if_else(pc.match_substring_regex(cells, _NUMBER), cells, None).cast(pa.float64())
    return np.asarray(numbers.to_numpy(zero_copy_only=False))


def plain_integers(cells: pa.Array) -> pa.Array:
    """The cells without their thousands separators."""
    is_grouped = pc.match_substring_regex(cells, rf"^\s*-?[1-9]\d{{0,2}}({_GROUP_MARK}\d{{3}})+\s*$")
    if not pc.any(is_grouped).as_py():
        return cells
    return pc.if_else(is_grouped, pc.replace_substring_regex(cells, _GROUP_MARK, ""), cells)


def plain_decimals(cells: pa.Array, name: str) -> pa.Array:
    """The cells with decimal points. All cells decide what a comma means; `name` is the file's."""
    if not _may_hold(cells, ",", "\N{MINUS SIGN}"):
        return cells
    cells = pc.replace_substring(cells, "\N{MINUS SIGN}", "-")
    cells = pc.utf8_trim_whitespace(cells)
    has_comma = pc.match_substring_regex(cells, r"\d,\d")
    if _any_match(cells, _DECIMAL_COMMA):
        ungrouped = pc.replace_substring_regex(cells, r"[.'\pZ]", "")
        return pc.if_else(has_comma, pc.replace_substring(ungrouped, ",", "."), cells)
    if _any_match(cells, r"\d\.\d|\d,\d{3},\d") or not pc.any(has_comma).as_py():
        return pc.replace_substring(cells, ",", "")
    raise OncohortError(
        f"{name}: the comma in '{cells.filter(has_comma)[0]}' could mark decimals or thousands. "
        "Save the numbers with a decimal point and no mark between thousands."
    )


def _may_hold(cells: pa.Array, *marks: str) -> bool:
    """Search the array's whole buffer, which is far quicker than searching each cell."""
    text = bytes(cells.buffers()[2] or b"")
    return any(mark.encode() in text for mark in marks)


def _any_match(cells: pa.Array, pattern: str) -> bool:
    return bool(pc.any(pc.match_substring_regex(cells, pattern)).as_py())
