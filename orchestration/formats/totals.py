"""The rows of totals and averages that people add to a table."""

import re
from collections.abc import Sequence
from pathlib import Path

from oncohort.analytics.text.wording import some_of
from oncohort.orchestration.contracts.landing import Landing

_WORD = r"(grand |sub-?)?totals?|sum|mean|average|avg|median|count|overall|all patients|totale|gesamt|summe"
_BARE = re.compile(rf"({_WORD}) *(\(.*\)|[,:]? *n *= *\d+)? *:?", re.IGNORECASE)
_WITH_MORE = re.compile(rf"({_WORD})([ :(].*)?", re.IGNORECASE)


def is_total(label: str) -> bool:
    """As `Total:` or `Mean (SD)`, but not `Total gastrectomy`."""
    return _BARE.fullmatch(label) is not None


def is_total_as_id(label: str) -> bool:
    """In place of an ID, `Total of all sites` is a total too."""
    return _WITH_MORE.fullmatch(label) is not None


def report_totals(labels: Sequence[str], name: str, landing: Landing) -> None:
    if labels:
        detail = f"The totals in {Path(name).name} are left out ({some_of(labels)})."
        landing.report("rows_left_out", detail, "note")
