"""Cells that are safe to open in a spreadsheet."""

import re
from typing import Any

# A lone dash is an allele, and a signed number is a number.
_FORMULA = re.compile(r"(?!-$|[-+][0-9.]+([eE][-+]?[0-9]+)?$)\s*[-+=@\t\r]")


def safe_cell(cell: Any) -> Any:
    """Text that a spreadsheet would run as a formula gets an apostrophe, which makes it text."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
