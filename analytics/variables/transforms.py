"""From one reading to another: other levels, a logarithm, or a yes or no."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from oncohort.analytics.cohorts.limits import COMPARISONS
from oncohort.analytics.errors import OncohortError, did_you_mean
from oncohort.analytics.text.wording import mid_sentence, some_of
from oncohort.analytics.variables.grouping import as_levels, by_label, cut_at
from oncohort.analytics.variables.reading import Reading


def recoded(reading: Reading, names: Mapping[str, str | None]) -> Reading:
    reading = as_levels(reading)
    new = {level: name for old, name in names.items() for level in reading.levels_named(old)}
    labels = {level: name for level in reading.levels if (name := new.get(level, level)) is not None}
    absent = [old for old in names if not reading.levels_named(old)]
    unused = f"{reading.title} has no level to recode named {some_of(absent)}."
    changes = "; ".join(f"{level} as {name or 'unknown'}" for level, name in new.items())
    values = by_label(reading.values, labels)
    return replace(
        reading,
        values=values,
        stored=None,
        aliases={alias: labels[level] for alias, level in reading.aliases.items() if level in labels},
        why_missing=reading.reasons.reindex(values.index).fillna(f"{reading.title} recoded as unknown"),
        method=f"{reading.method} {reading.title} was recoded: {changes}.".strip() if new else reading.method,
        warnings=(*reading.warnings, unused) if absent else reading.warnings,
    )


def relabelled(reading: Reading, labels: Sequence[str]) -> Reading:
    return recoded(reading, dict(zip(reading.levels, labels, strict=True))) if labels else reading


def against(reading: Reading, reference: str) -> Reading:
    reading = as_levels(reading)
    if not reading.values.count():
        return reading
    level = next(iter(reading.levels_named(reference)), None)
    if level is None:
        raise _no_such_level(reading, reference)
    warnings = reading.warnings
    if not (reading.values == level).any():
        warnings += (f"Nobody here has the reference level of {mid_sentence(reading.title)}, {level}.",)
    return replace(reading, values=reading.starting_with(level), is_ordered=True, warnings=warnings)


def logged(reading: Reading, base: float, plus: float) -> Reading:
    numbers = reading.as_number("logged").values + plus
    no_log = f"{reading.title} has no logarithm, as it is not above {0 - plus:g}"
    return replace(
        reading,
        title=log_name(mid_sentence(reading.title), base, plus),
        values=numbers.where(numbers > 0).apply(np.log, by_row=False) / np.log(base),
        unit="",
        stored=None,
        is_grade=False,
        why_missing=reading.reasons.reindex(numbers.index).fillna(no_log),
    )


def log_name(name: str, base: float, plus: float) -> str:
    return f"{'ln' if base == np.e else f'log{base:g}'}({name}{f' + {plus:g}' if plus else ''})"


def is_among(reading: Reading, names: Iterable[str]) -> pd.Series:
    """True, false or null for each record. If none of the names is a level, they are taken for a mistake."""
    reading, names = as_levels(reading), list(names)
    levels = [level for name in names for level in reading.levels_named(name)]
    if not levels and reading.values.count():
        raise _no_such_level(reading, names[0])
    return reading.values.isin(levels).astype("boolean").mask(reading.values.isna())


def is_within(reading: Reading, limits: Mapping[str, float]) -> pd.Series:
    """True, false or null for each record. A bound such as '>89' counts only where it decides."""
    reading = reading.as_number("given limits")
    meets = pd.Series(True, index=reading.values.index, dtype="boolean")
    for name, limit in limits.items():
        operator = COMPARISONS[name][0]
        side = cut_at(reading, [limit], "", is_cut_above=operator in (">=", "<")).values.cat.codes
        meets &= (side == operator.startswith(">")).astype("boolean").mask(side < 0)
    return meets


def _no_such_level(reading: Reading, name: str) -> OncohortError:
    if name in ("true", "false"):
        problem = "is not a yes or no, so say which values to keep."
    else:
        problem = f"has no level '{name}'.{did_you_mean(name, reading.levels)}"
    return OncohortError(f"{reading.title} {problem} Its levels: {some_of(reading.levels, 12)}.")
