"""Samples as the unit, paired by person: tumor against normal, or before against on treatment."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import duckdb
import pandas as pd

from oncohort.analytics.comparison.groups import Groups
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.text.wording import counted
from oncohort.analytics.variables.grouping import as_levels
from oncohort.analytics.variables.persons import Persons, pooling_cautions
from oncohort.analytics.variables.reading import Reading
from oncohort.analytics.variables.samples import with_several_samples
from oncohort.analytics.variables.variable import Variable

MIN_PAIRS = 3
#: Levels that are the reference although they do not sort first.
_CONTROLS = ("normal", "control")


@dataclass(frozen=True, eq=False)
class Pairs:
    """The persons who have a sample on each of two sides."""

    split: Reading
    group: str
    reference: str
    #: A record for each of their samples on either side, with `group`, and `side`: 1 or, in the reference, 0.
    samples: pd.DataFrame
    persons: Persons
    #: The readings of `needs`, which cover those samples.
    values: list[Reading]
    warnings: list[str]

    @property
    def method(self) -> str:
        has_repeats = len(self.samples) > 2 * len(self.persons.records)
        return (
            "Samples were paired by person "
            f"({counted(len(self.persons.records), 'pair')}), {self.group} against "
            f"{self.reference}{', and those of one person and side were averaged' if has_repeats else ''}."
        )

    def as_groups(self) -> Groups:
        """With a row of `persons` for each sample."""
        return Groups(self.split, self.samples, self.persons.exclusions, self.warnings)

    def means(self, reading: Reading) -> pd.DataFrame:
        """A row per person, and a column for the reference and the group."""
        values = reading.values.loc[self.samples.index]
        means = values.groupby([self.samples["person_id"], self.samples["side"]]).mean().unstack()
        return means.set_axis([self.reference, self.group], axis=1)


def find_pairs(
    connection: duckdb.DuckDBPyConnection,
    persons: Persons,
    split: Variable,
    needs: Iterable[Variable],
    group: str | None = None,
    reference: str | None = None,
) -> Pairs | None:
    """Among samples that have every one of `needs`. None if nobody has such samples on two sides.

    A side that is not named is the one that gives the most pairs.
    """
    samples = with_several_samples(connection, persons.records)
    if samples.empty:
        return None
    reading = split.read(connection, samples)
    if (reading.is_number and not reading.is_grade) or not _differs_within_a_person(reading, samples):
        return None
    reading, values = _control_first(as_levels(reading)), [need.read(connection, samples) for need in needs]
    samples = samples.assign(group=reading.values)[_has_all([reading, *values])]
    having = {str(level): set(ids) for level, ids in samples.groupby("group", observed=True)["person_id"]}
    sides = _best_sides(having, _named(reading, group), _named(reading, reference))
    if sides is None:
        return None
    reference, group = sides
    is_paired = persons.records["person_id"].isin(having[reference] & having[group])
    paired = persons.where(is_paired, f"No pair of samples, {group} and {reference}")
    samples = samples[samples["group"].isin(sides) & samples["person_id"].isin(paired.records["person_id"])]
    samples = samples.assign(side=(samples["group"] == group).astype(int))
    warnings = [
        *pooling_cautions(connection, paired.records),
        *(warning for each in [reading, *values] for warning in each.warnings_about(samples)),
    ]
    return Pairs(reading, group, reference, samples, paired, values, warnings)


def chosen_pairs(
    connection: duckdb.DuckDBPyConnection,
    pairs: Pairs | None,
    paired: bool | None,
    persons: Persons,
    variables: Sequence[Variable],
) -> Pairs | None:
    """The pairs, if they are asked for, or by default if they outnumber the index samples of a side.

    `variables` are the split and then the needs that the pairs were found with.
    """
    n_pairs = len(pairs.persons.records) if pairs else 0
    if paired and n_pairs < MIN_PAIRS:
        raise OncohortError(
            f"A paired comparison needs {MIN_PAIRS} persons with a measured "
            f"sample on each side, not {n_pairs}."
        )
    if paired is not None or pairs is None or n_pairs < MIN_PAIRS:
        return pairs if paired else None
    readings = [variable.read(connection, persons.records) for variable in variables]
    levels = as_levels(readings[0]).values[_has_all(readings)]
    return pairs if n_pairs > min((levels == side).sum() for side in (pairs.group, pairs.reference)) else None


def unused_pairs(pairs: Pairs | None) -> list[str]:
    """What to say where only index samples are compared."""
    if pairs is None:
        return []
    some = counted(len(pairs.persons.records), "person has", "persons have")
    return [
        f"Only each person's index sample is used, though {some} samples of both {pairs.group} and "
        f"{pairs.reference}. A paired comparison uses those."
    ]


def _has_all(readings: list[Reading]) -> pd.Series:
    return pd.concat([each.values.notna() for each in readings], axis=1).all(axis=1)


def _differs_within_a_person(reading: Reading, samples: pd.DataFrame) -> bool:
    return bool((reading.values.groupby(samples["person_id"]).nunique() > 1).any())


def _control_first(reading: Reading) -> Reading:
    control = next((level for level in reading.levels if level.casefold() in _CONTROLS), None)
    is_free = control is not None and not reading.is_ordered
    return replace(reading, values=reading.starting_with(str(control)) if is_free else reading.as_term())


def _named(reading: Reading, name: str | None) -> str | None:
    return None if name is None else next(iter(reading.levels_named(str(name))), str(name))


def _best_sides(
    having: dict[str, set[str]], group: str | None, reference: str | None
) -> tuple[str, str] | None:
    """The reference and the group. `having` holds the persons with a sample of each level, in order."""
    choices = [
        (later, earlier) if earlier == group or later == reference else (earlier, later)
        for earlier, later in combinations(having, 2)
    ]
    sizes = {
        sides: len(having[sides[0]] & having[sides[1]])
        for sides in choices
        if reference in (None, sides[0]) and group in (None, sides[1])
    }
    return max(sizes, key=sizes.__getitem__) if any(sizes.values()) else None
