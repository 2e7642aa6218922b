"""A comparison of releases in words and rounded figures, for the command and the page alike."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from oncohort.analytics.changes.counts import TOPICS
from oncohort.analytics.changes.difference import Difference
from oncohort.analytics.text.wording import counted, moment, ratio, small_p, some_of

#: Of one analysis. A screen of genes has thousands.
MOST_ESTIMATES = 20
STATES = {
    "new": "New",
    "removed": "Removed",
    "failed": "No result",
    "edited": "Its definition was edited",
    "moved": "Moved",
    "same": "Unchanged",
}


def heading(found: Difference) -> str:
    after = f"{found.after.release_id} ({moment(found.after.published_at)})"
    if found.before:
        return f"From release {found.before.release_id} ({moment(found.before.published_at)}) to {after}."
    why = "is the first" if found.after.is_first else "is the earliest that is kept"
    return f"Release {after} {why}, so all that it holds is listed as new."


def notes(found: Difference) -> Iterator[str]:
    if found.is_simulated:
        yield "Simulated data."
    if found.unshared_fields:
        n, names = counted(len(found.unshared_fields), "field"), some_of(found.unshared_fields)
        yield f"Not compared, since only one of the releases has them: {n} ({names})."
    for release in filter(None, [found.before, found.after]):
        if "analysis_results" not in release.tables:
            yield f"Release {release.release_id} was written before analyses could be saved."


def studies_table(found: Difference) -> pd.DataFrame:
    rows = [
        [study_id, change["state"].capitalize(), *(_by_verb(change[topic]) for topic in TOPICS)]
        for study_id, change in found.studies.items()
    ]
    for row in rows:
        row[1] += "" if any(row[2:]) else " in its other data"
    return pd.DataFrame(rows, columns=["Study", "State", *map(str.capitalize, TOPICS)])


def fields_table(found: Difference) -> pd.DataFrame:
    rows = [
        [
            *(row[name] for name in ("study_id", "field", "n_changed", "n_gained", "n_lost")),
            f"{row['patient_id']}: {_value(row['before'])} → {_value(row['after'])}",
        ]
        for row in found.fields.to_dict("records")
    ]
    return pd.DataFrame(rows, columns=["Study", "Field", "Changed", "Now known", "Now unknown", "Example"])


def predictions_table(found: Difference) -> pd.DataFrame:
    rows = [
        [
            row["model"],
            _step(*(_whole(row[f"version_{side}"]) or "none" for side in ("before", "after"))),
            *(row[name] for name in ("n_added", "n_removed", "n_moved")),
            *("" if pd.isna(row[name]) else f"{row[name]:.2g}" for name in ("median_shift", "largest_shift")),
            row["n_crossed"],
        ]
        for row in found.predictions.to_dict("records")
    ]
    columns = ["Added", "Removed", "Moved", "Median move", "Largest move", "Crossed the threshold"]
    return pd.DataFrame(rows, columns=["Model", "Version", *columns])


def analysis_summary(analysis: dict[Any, Any]) -> str:
    """Of a row of `analyses`: what it is and whom it counts, or why it has no result."""
    if analysis["state"] == "failed":
        return str(analysis["error"])
    persons = _step(_whole(analysis["n_before"]), _whole(analysis["n_after"]))
    return f"{analysis['title']}. Persons: {persons}." if persons else ""


def estimates_table(found: Difference, analysis: str) -> tuple[pd.DataFrame, str]:
    """Its first estimates, of a long list those that differ; and a sentence on any that are not shown."""
    every = found.estimates[found.estimates["analysis"] == analysis]
    differing = every[every["state"] != "same"]
    shown = (differing if len(every) > MOST_ESTIMATES and len(differing) else every).head(MOST_ESTIMATES)
    rows = [
        [
            row["term"],
            _estimate(row, "before"),
            _estimate(row, "after"),
            _step(small_p(row["p_value_before"]), small_p(row["p_value_after"])),
            _step(_whole(row["n_before"]), _whole(row["n_after"])),
        ]
        for row in shown.to_dict("records")
    ]
    rest = f"{len(shown)} of {len(every):,} estimates are shown, and {len(differing):,} differ."
    table = pd.DataFrame(rows, columns=["Term", "Before (95% CI)", "After (95% CI)", "p", "n"])
    return table, rest if len(shown) < len(every) else ""


def _estimate(row: dict[Any, Any], side: str) -> str:
    value, lower, upper = (row[f"{name}_{side}"] for name in ("estimate", "lower", "upper"))
    if pd.isna(value):
        return "" if row["state"] == {"before": "new", "after": "removed"}[side] else "not estimable"
    if pd.isna(lower) or pd.isna(upper):
        return f"{value:.2f}" + ("" if pd.isna(lower) else f" ({lower:.2f} to not reached)")
    return ratio(value, lower, upper)


def _by_verb(counts: dict[str, int]) -> str:
    return ", ".join(f"{n:,} {verb}" for verb, n in counts.items() if n)


def _step(before: str, after: str) -> str:
    return f"{before} → {after}" if before and after and before != after else after or before


def _whole(number: Any) -> str:
    return "" if pd.isna(number) else f"{number:,.0f}"


def _value(text: Any) -> str:
    return "unknown" if pd.isna(text) else str(text).removesuffix(".0")
