"""Columns of numbers as a spreadsheet in any locale saves them, in the one spelling that SQL reads."""

import pyarrow as pa
import pyarrow.compute as pc

from oncohort.analytics.errors import OncohortError

_GROUP_MARK = r"[,.'\pZ]"
#: A comma that cannot be a thousands separator.
_DECIMAL_COMMA = r"\d,(\d{1,2}|\d{4,})([eE][-+]?\d+)?$|^-?(0|\d{4,}|\d+[.'\pZ]\d{3}),\d+$"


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
