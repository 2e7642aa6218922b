"""From numbers, categories and their interactions to a model's columns and its table of estimates."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.stats import Floats
from oncohort.analytics.stats.fitting import (
    NO_INFORMATION,
    UNBOUNDED,
    Fit,
    Observed,
    distinct,
    fit_columns,
    likelihood_ratio,
    wald_ratios,
)
from oncohort.analytics.stats.significance import ChiSquare
from oncohort.analytics.text.wording import counted, some_of

MAX_COEFFICIENTS = 50
EVENTS_PER_COEFFICIENT = 10
REFERENCE = "reference"
TIMES = " \N{MULTIPLICATION SIGN} "


class Row(NamedTuple):
    """A number, a level, or a cell of an interaction."""

    term: str
    level: str
    #: The level that it is set against, if it has one.
    reference: str
    is_member: NDArray[np.bool_]
    #: None for a reference level.
    column: Floats | None


@dataclass(frozen=True, eq=False)
class Terms:
    rows: list[Row]
    #: The names of the terms that are interactions.
    interactions: list[str]

    @classmethod
    def of(
        cls, observed: Observed, covariates: pd.DataFrame, interactions: Iterable[Sequence[str]] = ()
    ) -> "Terms":
        """A column that is not numeric is a category, and its first level is the reference."""
        _check(covariates, len(observed.event))
        by_term = {str(term): list(_rows(str(term), each, observed)) for term, each in covariates.items()}
        crossed = {
            TIMES.join(terms): [_with_columns(by_term, term) for term in terms] for terms in interactions
        }
        n_cells = sum(int(np.prod([len(rows) for rows in factors])) for factors in crossed.values())
        _check_size(n_cells + sum(len(_with_columns(by_term, term)) for term in by_term))
        cells = [_cell(name, rows) for name, factors in crossed.items() for rows in product(*factors)]
        return cls([*(row for rows in by_term.values() for row in rows), *cells], list(crossed))

    @property
    def contrasts(self) -> list[Row]:
        """The rows that have a coefficient."""
        return [row for row in self.rows if row.column is not None]

    @property
    def names(self) -> list[str]:
        """The term of each column."""
        return [row.term for row in self.contrasts]

    def columns(self) -> Floats:
        shape = len(self.contrasts), len(self.rows[0].is_member)
        return np.array([row.column for row in self.contrasts], dtype=float).reshape(shape).T

    def kinds(self) -> NDArray[np.intp] | None:
        """A number for each combination of levels. None if a term is a number."""
        kinds = np.zeros(len(self.rows[0].is_member), dtype=np.intp)
        for row in self.contrasts:
            if not row.level:
                return None
            kinds = distinct(2 * kinds + row.is_member)[1]
        return kinds

    def fit(self, observed: Observed) -> Fit:
        return fit_columns(observed, self.columns(), self.names, self.interactions)

    def interaction_tests(self, observed: Observed, fit: Fit) -> dict[str, ChiSquare]:
        """For each interaction that can be tested, the likelihood ratio against the model without it."""
        tests = {}
        for name in self.interactions:
            others = Terms([row for row in self.rows if row.term != name], [])
            if test := likelihood_ratio(others.fit(observed), fit):
                tests[name] = test
        return tests

    def estimates(self, observed: Observed, fit: Fit, ratio: str) -> pd.DataFrame:
        """A row for each of `rows`. `ratio` names the column of the exponentiated coefficients."""
        table = pd.DataFrame(
            [(r.term, r.level, r.is_member.sum(), (observed.event & r.is_member).sum()) for r in self.rows],
            columns=["term", "level", "n_persons", "n_events"],
        )
        has_column = np.array([row.column is not None for row in self.rows])
        figures, notes = np.full((2, len(table)), np.nan), np.full(len(table), REFERENCE, dtype=object)
        figures[:, has_column], notes[has_column] = [fit.coefficients, fit.standard_errors], fit.notes
        names = ["coefficient", "standard_error", ratio, "lower", "upper", "p"]
        return table.assign(
            **dict(zip(names, [*figures, *wald_ratios(*figures)], strict=True)),
            note=list(notes),
            reference=[row.reference for row in self.rows],
        )


def estimate_cautions(estimates: pd.DataFrame, n_events: int, unbounded: str) -> Iterator[str]:
    """What to say of a table of `Terms.estimates`. `unbounded` starts the sentence on infinite ratios."""
    terms, levels, notes = estimates["term"], estimates["level"], estimates["note"]
    names = terms.where(levels == "", terms + " (" + levels + ")")
    is_alone = (notes == REFERENCE) & ~terms.duplicated(keep=False)
    if len(alike := names[(notes == NO_INFORMATION) | is_alone]):
        yield f"Constant, or told in full by the strata and the other terms: {some_of(alike)}."
    if len(infinite := names[notes == UNBOUNDED]):
        yield f"{unbounded}: {some_of(infinite)}."
    references = terms[notes == REFERENCE]
    for term in references[references.duplicated()].unique():
        yield f"{term}: some levels are never at risk together, so each is set against one that it meets."
    n_fitted = int(notes.isin(["", UNBOUNDED]).sum())
    if n_events < EVENTS_PER_COEFFICIENT * n_fitted:
        yield (
            f"Too few events for this model: {n_events} for {counted(n_fitted, 'coefficient')}, "
            f"where each should have {EVENTS_PER_COEFFICIENT}."
        )


def _check(covariates: pd.DataFrame, n_persons: int) -> None:
    if covariates.empty or len(covariates) != n_persons or not covariates.columns.is_unique:
        raise OncohortError("A model needs one or more distinct covariates, with a row per person.")
    is_number = covariates.dtypes.map(pd.api.types.is_numeric_dtype)
    gaps = [
        str(term)
        for term, values in covariates.items()
        if values.hasnans or (is_number[term] and np.isinf(values.to_numpy(dtype=float)).any())
    ]
    if gaps:
        raise OncohortError(f"A model needs known values, and some are missing in {some_of(gaps)}.")
    _check_size(is_number.sum() + (covariates.loc[:, ~is_number].nunique() - 1).sum())


def _check_size(n_coefficients: int) -> None:
    if n_coefficients > MAX_COEFFICIENTS:
        raise OncohortError(f"A model may have {MAX_COEFFICIENTS} coefficients. Merge levels or drop terms.")


def _rows(term: str, values: pd.Series, observed: Observed) -> Iterator[Row]:
    if pd.api.types.is_numeric_dtype(values):
        yield Row(term, "", "", np.ones(len(values), dtype=bool), values.to_numpy(dtype=float))
        return
    levels = pd.Categorical(values)
    members = {str(level): levels.codes == code for code, level in enumerate(levels.categories)}
    members = {level: is_member for level, is_member in members.items() if is_member.any()}
    names, references = list(members), _references([observed.presence(each) for each in members.values()])
    for code, (level, is_member) in enumerate(members.items()):
        against = "" if references[code] in (code, -1) else names[references[code]]
        yield Row(term, level, against, is_member, None if references[code] == code else is_member * 1.0)


def _references(presence: list[NDArray[np.bool_]]) -> list[int]:
    """For each level, the first that shared sets lead to; -1 if it meets no other.

    Strata can part the levels into several such families, and no ratio spans two of them.
    """
    is_present = np.array(presence)
    families = list(connected_components(is_present @ is_present.T)[1])
    firsts = [families.index(family) if families.count(family) > 1 else -1 for family in families]
    return [0, *firsts[1:]]


def _with_columns(by_term: dict[str, list[Row]], term: str) -> list[Row]:
    if term not in by_term:
        raise OncohortError(f"An interaction names '{term}', which is not a covariate.")
    return [row for row in by_term[term] if row.column is not None]


def _cell(term: str, rows: Sequence[Row]) -> Row:
    level = TIMES.join(row.level for row in rows if row.level)
    is_member = np.logical_and.reduce([row.is_member for row in rows])
    return Row(term, level, "", is_member, np.array([row.column for row in rows]).prod(axis=0))
