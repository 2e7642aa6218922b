"""Cox regression and its check of proportional hazards, as R's `coxph` and `cox.zph` give them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.sparse.csgraph import connected_components
from scipy.stats import norm

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.stats import Floats
from oncohort.analytics.stats.metrics import Z_95
from oncohort.analytics.survival.curves import kaplan_meier
from oncohort.analytics.survival.follow_up import RiskSets
from oncohort.analytics.survival.partial_likelihood import PartialLikelihood
from oncohort.analytics.survival.significance import ChiSquare
from oncohort.analytics.text.display import Shown
from oncohort.analytics.text.wording import counted, p_value, some_of

MAX_COEFFICIENTS = 50
EVENTS_PER_COEFFICIENT = 10
REFERENCE, NO_INFORMATION, UNBOUNDED = "reference", "not estimable", "no finite estimate"


@dataclass(frozen=True, eq=False, repr=False)
class CoxModel(Shown):
    """The result of `cox_regression`."""

    #: A row per number, and per level of a category: `term`, `level`, `n_persons`, `n_events`, `coefficient`,
    #: `standard_error`, `hazard_ratio`, `lower`, `upper`, `p`, a `note` where there is no estimate,
    #: and the `reference` level that a ratio is against.
    estimates: pd.DataFrame
    #: The test of each term. A small p says that its hazard ratio changes with time.
    proportional_hazards: dict[str, ChiSquare]
    #: The test of all terms together; None if no term has an estimate.
    overall_proportional_hazards: ChiSquare | None
    n_persons: int
    n_events: int

    @property
    def warnings(self) -> list[str]:
        return list(self._warnings())

    def _warnings(self) -> Iterator[str]:
        rows = self.estimates
        names = rows["term"].where(rows["level"] == "", rows["term"] + " (" + rows["level"] + ")")
        if len(alike := names[rows["note"] == NO_INFORMATION]):
            yield f"Constant, or told in full by the strata and the other terms: {some_of(alike)}."
        if len(unbounded := names[rows["note"] == UNBOUNDED]):
            yield f"No finite hazard ratio, as when a group has no event: {some_of(unbounded)}."
        references = rows[rows["note"] == REFERENCE]
        for term in references["term"][references["term"].duplicated()].unique():
            yield f"{term}: some levels are never at risk together, so each is set against one that it meets."
        n_fitted = int(rows["note"].isin(["", UNBOUNDED]).sum())
        if self.n_events < EVENTS_PER_COEFFICIENT * n_fitted:
            yield (
                f"Too few events for this model: {self.n_events} for {counted(n_fitted, 'coefficient')}, "
                f"where each should have {EVENTS_PER_COEFFICIENT}."
            )
        for term, test in self.proportional_hazards.items():
            if test.p < 0.05:
                yield f"{term}: hazards are not proportional ({p_value(test.p)}), so its ratio is an average."

    def _heading(self) -> str:
        return f"Cox model: {counted(self.n_persons, 'person')}, {counted(self.n_events, 'event')}"

    def _rows(self) -> pd.DataFrame:
        return self.estimates[["term", "level", "n_persons", "hazard_ratio", "lower", "upper", "p", "note"]]


def cox_regression(
    months: ArrayLike,
    event: ArrayLike,
    covariates: pd.DataFrame,
    *,
    strata: ArrayLike | None = None,
    entry: ArrayLike | None = None,
) -> CoxModel:
    """Fit Cox's model (JRSS B 34, 1972) with Efron's ties, and test its proportional hazards.

    Args:
        months: Each person's time to the event or to censoring.
        event: Whether the event was seen then.
        covariates: A row per person, with nothing missing. A column that is not numeric is a category,
            and its first level is the reference.
        strata: If given, each stratum has a baseline hazard of its own.
        entry: When each came under observation, if that was after time 0.
    """
    sets = RiskSets(months, event, entry, strata)
    if not len(sets):
        raise OncohortError("A Cox model needs at least one event.")
    rows, columns = _design(covariates, sets)
    spread = columns.std(axis=0)
    scale = np.where(spread > 1e-12 * np.abs(columns).max(axis=0), spread, np.inf)
    standardized = (columns - columns.mean(axis=0)) / scale
    is_fitted = _estimable(PartialLikelihood(sets, standardized))
    fitted = rows.index[rows["note"] != REFERENCE][is_fitted]
    rows[["coefficient", "standard_error"]] = np.nan
    by_term: dict[str, ChiSquare] = {}
    overall = None
    if is_fitted.any():
        likelihood = PartialLikelihood(sets, standardized[:, is_fitted])
        params, variance, is_finite = _maximize(likelihood)
        found = np.column_stack([params, np.sqrt(np.abs(np.diag(variance)))]) / scale[is_fitted, None]
        rows.loc[fitted[is_finite], ["coefficient", "standard_error"]] = found[is_finite]
        rows.loc[fitted, "note"] = np.where(is_finite, "", UNBOUNDED)
        is_confounded = _confounded(PartialLikelihood(sets, standardized), rows, is_fitted)
        rows.loc[fitted[is_confounded], ["coefficient", "standard_error"]] = np.nan
        rows.loc[fitted[is_confounded], "note"] = NO_INFORMATION
        progress = 1 - kaplan_meier(months, event, entry=entry).just_before(sets.months)
        terms = rows.loc[fitted, "term"].to_numpy()
        by_term, overall = _proportional_hazards(likelihood, params, progress, terms, is_finite)
    return CoxModel(_with_ratios(rows), by_term, overall, len(columns), int(sets.event.sum()))


def _design(covariates: pd.DataFrame, sets: RiskSets) -> tuple[pd.DataFrame, Floats]:
    """The rows of the table of estimates, and a column of values for each that is not a reference."""
    event = sets.event
    if covariates.empty or len(covariates) != len(event) or not covariates.columns.is_unique:
        raise OncohortError("A Cox model needs one or more distinct covariates, with a row per person.")
    if len(gaps := covariates.columns[(covariates.isna() | covariates.isin([np.inf, -np.inf])).any()]):
        raise OncohortError(
            f"A Cox model needs known values, and some are missing in {some_of(map(str, gaps))}."
        )
    is_number = covariates.dtypes.map(pd.api.types.is_numeric_dtype)
    if is_number.sum() + (covariates.loc[:, ~is_number].nunique() - 1).sum() > MAX_COEFFICIENTS:
        raise OncohortError(
            f"A Cox model may have {MAX_COEFFICIENTS} coefficients. Merge levels or drop terms."
        )
    rows, columns = [], []
    for term, values in covariates.items():
        if is_number[term]:
            rows.append((str(term), "", len(event), event.sum(), NO_INFORMATION, ""))
            columns.append(values.to_numpy(dtype=float))
            continue
        levels = pd.Categorical(values).remove_unused_categories()
        references = _references(levels, sets)
        for code, level in enumerate(levels.categories):
            is_member = levels.codes == code
            is_reference = references[code] == code
            note = REFERENCE if is_reference else NO_INFORMATION
            against = "" if references[code] in (code, -1) else str(levels.categories[references[code]])
            rows.append((str(term), str(level), is_member.sum(), event[is_member].sum(), note, against))
            if not is_reference:
                columns.append(is_member.astype(float))
    names = ["term", "level", "n_persons", "n_events", "note", "reference"]
    return pd.DataFrame(rows, columns=names), np.array(columns).T


def _references(levels: pd.Categorical, sets: RiskSets) -> list[int]:
    """For each level, the first that shared risk sets lead to; -1 if it meets no other.

    Strata can part the levels into several such families, and no ratio spans two of them.
    """
    is_present = np.array([sets.at_risk(levels.codes == code) > 0 for code in range(len(levels.categories))])
    families = list(connected_components(is_present @ is_present.T)[1])
    firsts = [families.index(family) if families.count(family) > 1 else -1 for family in families]
    return [0, *firsts[1:]] if len(firsts) > 1 else firsts


def _confounded(
    likelihood: PartialLikelihood, rows: pd.DataFrame, is_fitted: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """Which fitted levels absorb a dropped level of their term, and so are not against their reference."""
    if is_fitted.all():
        return ~is_fitted
    terms = rows["term"][rows["note"] != REFERENCE].to_numpy()
    information = likelihood.hessian(np.zeros(len(terms)))[is_fitted]
    weights = np.linalg.solve(information[:, is_fitted], information[:, ~is_fitted])
    return ((np.abs(weights) > 1e-6) & (terms[is_fitted, None] == terms[~is_fitted])).any(axis=1)


def _estimable(likelihood: PartialLikelihood) -> NDArray[np.bool_]:
    """Which columns vary within risk sets in a way that those before them do not."""
    left = -likelihood.hessian(np.zeros(likelihood.exog.shape[1])) / len(likelihood.failed)
    is_estimable = np.zeros(len(left), dtype=bool)
    for column in range(len(left)):
        if left[column, column] > 1e-9:
            is_estimable[column] = True
            left = left - np.outer(left[column], left[column]) / left[column, column]
    return is_estimable


def _maximize(likelihood: PartialLikelihood) -> tuple[Floats, np.ndarray, NDArray[np.bool_]]:
    """The coefficients, their covariance, and which are finite."""
    # Plain Newton steps, statsmodels' default, overshoot on a skewed covariate such as TMB.
    params = likelihood.fit(
        np.zeros(likelihood.exog.shape[1]),
        method="minimize",
        min_method="trust-exact",
        gtol=1e-10,
        maxiter=60,
        disp=False,
        skip_hessian=True,
        warn_convergence=False,
    ).params
    variance = np.linalg.pinv(-likelihood.hessian(params), hermitian=True)
    # Where the likelihood rises for ever, the next step does not shrink and the variance explodes.
    is_finite = np.abs(variance @ likelihood.score(params)) < 1e-4
    return params, variance, is_finite & (np.diag(variance) > 0) & (np.diag(variance) < 1e4)


def _proportional_hazards(
    likelihood: PartialLikelihood,
    params: Floats,
    progress: Floats,
    terms: NDArray,
    is_finite: NDArray[np.bool_],
) -> tuple[dict[str, ChiSquare], ChiSquare | None]:
    """The score test of a coefficient that changes with time (Grambsch and Therneau, Biometrika 81, 1994)."""
    time = progress[likelihood.set_of_event] - progress[likelihood.set_of_event].mean()
    score = time @ likelihood.schoenfeld_residuals(params)
    fixed, mixed, changing = (likelihood.information(params, time**power) for power in range(3))
    variance = changing - mixed @ np.linalg.pinv(fixed, hermitian=True) @ mixed

    def test(is_tested: NDArray[np.bool_]) -> ChiSquare | None:
        block = variance[np.ix_(is_tested, is_tested)]
        if not is_tested.any() or np.linalg.eigvalsh(block).min() < 1e-9:
            return None
        return ChiSquare.of(score[is_tested] @ np.linalg.solve(block, score[is_tested]), len(block))

    by_term = {term: test(is_finite & (terms == term)) for term in terms}
    return {term: found for term, found in by_term.items() if found}, test(is_finite)


def _with_ratios(rows: pd.DataFrame) -> pd.DataFrame:
    coefficient, error = rows["coefficient"], rows["standard_error"]
    with np.errstate(over="ignore"):
        return rows.drop(columns=["note", "reference"]).assign(
            hazard_ratio=np.exp(coefficient),
            lower=np.exp(coefficient - Z_95 * error),
            upper=np.exp(coefficient + Z_95 * error),
            p=2 * norm.sf(np.abs(coefficient / error)),
            note=rows["note"],
            reference=rows["reference"],
        )
