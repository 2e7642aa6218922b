"""Maximum likelihood for Cox and logistic models, which says why a coefficient has no estimate."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from oncohort.analytics.stats import Floats
from oncohort.analytics.stats.metrics import Z_95
from oncohort.analytics.stats.significance import ChiSquare

NO_INFORMATION, UNBOUNDED = "not estimable", "no finite estimate"
_MOST_STEPS, _MOST_HALVINGS = 100, 30
#: The most that one step may change anyone's log hazard or log odds.
_LONGEST_STEP = 10
#: A step that promises the log-likelihood less than this is the last.
_LEAST_GAIN = 1e-9


class Likelihood(Protocol):
    """Of coefficients alone: the baseline hazards or intercepts are not among them."""

    def log_likelihood(self, coefficients: Floats) -> float: ...

    def score(self, coefficients: Floats) -> Floats: ...

    def information(self, coefficients: Floats) -> Floats: ...


class Counted(Protocol):
    """What happened in each row of a model's columns. A row can stand for several persons."""

    @property
    def event(self) -> NDArray[Any]:
        """Each row's number of events."""

    def likelihood(self, columns: Floats) -> Likelihood: ...


class Observed(Counted, Protocol):
    """What happened to each person, and in which stratum."""

    @property
    def event(self) -> NDArray[np.bool_]: ...

    def merged(
        self, positions: NDArray[np.intp], kinds: NDArray[np.intp] | None
    ) -> tuple[Counted, NDArray[np.intp]]:
        """Those at some positions, and which of those stands for each row.

        Persons of one kind have the same columns, so that they can share a row, which is far quicker.
        """

    def presence(self, is_member: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """For each set of persons who are compared with each other, whether a member is in it."""


@dataclass(frozen=True, eq=False)
class Fit:
    #: These three have an item per column. A note says why the other two are NaN.
    coefficients: Floats
    standard_errors: Floats
    notes: NDArray[np.object_]
    log_likelihood: float
    #: Which columns vary in a way that those before them do not.
    is_fitted: NDArray[np.bool_]
    #: Those columns, standardized, and their coefficients where the search ended.
    standardized: Floats
    maximum: Floats


def fit_columns(
    observed: Counted, columns: Floats, terms: Sequence[str], interactions: Sequence[str] = ()
) -> Fit:
    """Fit a row per person and a column per coefficient. `terms` names the term of each column."""
    coefficients, errors = np.full((2, len(terms)), np.nan)
    notes = np.full(len(terms), NO_INFORMATION, dtype=object)
    if not (observed.event.any() and len(terms)):
        return Fit(coefficients, errors, notes, 0.0, notes == "", columns[:, :0], np.zeros(0))
    standardized, scale = _standardized(columns)
    likelihood = observed.likelihood(standardized)
    at_zero = likelihood.information(np.zeros(len(terms)))
    is_fitted = _estimable(at_zero / observed.event.sum())
    if not is_fitted.any():
        height = likelihood.log_likelihood(np.zeros(len(terms)))
        return Fit(coefficients, errors, notes, height, is_fitted, columns[:, :0], np.zeros(0))
    if not is_fitted.all():
        standardized = standardized[:, is_fitted]
        likelihood = observed.likelihood(standardized)
    maximum, variances, is_finite = _maximize(likelihood, standardized, at_zero[is_fitted][:, is_fitted])
    notes[is_fitted] = np.where(is_finite, "", UNBOUNDED)
    notes[_confounded(at_zero, is_fitted, np.asarray(terms), interactions)] = NO_INFORMATION
    coefficients[is_fitted], errors[is_fitted] = np.array([maximum, np.sqrt(variances)]) / scale[is_fitted]
    coefficients[notes != ""] = errors[notes != ""] = np.nan
    return Fit(
        coefficients, errors, notes, likelihood.log_likelihood(maximum), is_fitted, standardized, maximum
    )


def distinct(kinds: NDArray[np.intp]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The position of one person of each kind, and each person's kind numbered without gaps."""
    example = np.full(kinds.max() + 1, -1)
    example[kinds] = np.arange(len(kinds))
    return example[example >= 0], (np.cumsum(example >= 0) - 1)[kinds]


def likelihood_ratio(smaller: Fit, larger: Fit) -> ChiSquare | None:
    """Of nested models of the same persons. None if the larger adds nothing that can be estimated."""
    n_added = int(larger.is_fitted.sum() - smaller.is_fitted.sum())
    return (
        ChiSquare.of(2 * (larger.log_likelihood - smaller.log_likelihood), n_added) if n_added > 0 else None
    )


def wald_ratios(coefficients: Floats, standard_errors: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """Each ratio, the ends of its 95% interval, and its p-value."""
    margin = Z_95 * standard_errors
    with np.errstate(over="ignore"):
        ratio, lower, upper = np.exp([coefficients, coefficients - margin, coefficients + margin])
    return ratio, lower, upper, 2 * ndtr(-np.abs(coefficients / standard_errors))


def _standardized(columns: Floats) -> tuple[Floats, Floats]:
    """The columns with mean 0 and variance 1, and what each was divided by. A constant one is all zero."""
    columns = np.asfortranarray(columns)
    mean = columns.mean(axis=0)
    centred = columns - mean
    spread = np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(centred))
    scale = np.where(spread > 1e-12 * np.abs(mean), spread, np.inf)
    centred /= scale
    return centred, scale


def _estimable(information: Floats) -> NDArray[np.bool_]:
    left, is_estimable = information, np.zeros(len(information), dtype=bool)
    for column in range(len(left)):
        if left[column, column] > 1e-9:
            is_estimable[column] = True
            left = left - np.outer(left[column], left[column]) / left[column, column]
    return is_estimable


def _confounded(
    information: Floats, is_fitted: NDArray[np.bool_], terms: NDArray[np.str_], interactions: Sequence[str]
) -> NDArray[np.intp]:
    """The columns that absorb a dropped level of their term, or a dropped interaction.

    Their coefficients are not the contrasts that their names say.
    """
    if is_fitted.all():
        return np.zeros(0, dtype=np.intp)
    weights = np.linalg.solve(information[is_fitted][:, is_fitted], information[is_fitted][:, ~is_fitted])
    is_related = (terms[is_fitted, None] == terms[~is_fitted]) | np.isin(terms[~is_fitted], interactions)
    return np.flatnonzero(is_fitted)[((np.abs(weights) > 1e-6) & is_related).any(axis=1)]


def _maximize(
    likelihood: Likelihood, columns: Floats, at_zero: Floats
) -> tuple[Floats, Floats, NDArray[np.bool_]]:
    """Newton's method from zero. Gives the coefficients, their variances, and which are finite."""
    at, information, is_last = np.zeros(columns.shape[1]), at_zero, False
    reach = np.maximum(columns.max(axis=0), -columns.min(axis=0))
    for _ in range(_MOST_STEPS):
        height, score = likelihood.log_likelihood(at), likelihood.score(at)
        curvatures, directions = np.linalg.eigh(information)
        covariance = directions / np.maximum(curvatures, 1e-12) @ directions.T
        step = covariance @ score
        if is_last or (np.abs(step) * reach).max() < 1e-8:
            break
        is_last = step @ score < _LEAST_GAIN
        # A whole step overshoots on a skewed covariate such as TMB.
        taken = step * min(1, _LONGEST_STEP / (np.abs(step) * reach).max())
        for _ in range(_MOST_HALVINGS):
            if likelihood.log_likelihood(at + taken) >= height - 1e-12 * abs(height) - _LEAST_GAIN:
                break
            taken /= 2
        at = at + taken
        information = likelihood.information(at)
    # Where the likelihood rises for ever, the next step does not shrink and the variance explodes.
    variances = np.diag(covariance)
    return at, variances, (np.abs(step) < 1e-4) & (variances < 1e4)
