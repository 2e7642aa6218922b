"""A Bayesian Cox model, which gives each patient a survival curve from whatever is known."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import logit

from oncohort.analytics.models.learner import Sample
from oncohort.analytics.models.patient.encoding import Encoding
from oncohort.analytics.models.patient.features import feature
from oncohort.analytics.models.patient.hazards import UNKNOWN, UNSEEN, Baselines
from oncohort.analytics.models.patient.inputs import InputModel
from oncohort.analytics.models.patient.linear import LinearLearner, effect_priors, study_columns
from oncohort.analytics.models.patient.specs import CALIBRATION_MONTHS, ModelSpec, survival_column
from oncohort.analytics.stats import Floats
from oncohort.analytics.stats.metrics import Z_95

#: The feature that has a baseline for each state, in place of an effect.
STRATUM = "cancer_type"
#: The prior standard deviation of a study's own log hazard ratio.
STUDY_SD = 0.2
#: A type's mean inputs are pulled towards those of all, as if by this many more patients.
POOLED_WEIGHT = 20


@dataclass(eq=False)
class Cox(LinearLearner):
    """The effects are shared by all cancer types, and each type has a baseline.

    Inputs count from their mean in the patient's own type, so an unknown TMB is a melanoma's usual one in a
    melanoma. `weights` are log hazard ratios.
    """

    #: The month of `probability`.
    horizon: int
    #: None if the cancer type is not a feature.
    types: list[str] | None
    #: For each row of the baselines, how far its patients' mean inputs are from those of all.
    shifts: Floats
    baselines: Baselines

    @classmethod
    def fit(cls, spec: ModelSpec, sample: Sample) -> Self:
        # Only training loads statsmodels.
        from oncohort.analytics.survival.follow_up import RiskSets
        from oncohort.analytics.survival.posterior import cox_posterior

        assert sample.months is not None
        types = sorted(sample.features[STRATUM].dropna().unique()) if STRATUM in sample.features else None
        rows = _rows(types, sample.features)
        encoding = Encoding.learn(sample.features.drop(columns=STRATUM, errors="ignore"))
        matrix = encoding.matrix(sample.features)
        shifts = _shifts(matrix, rows, len(types or []))
        inputs = InputModel.learn(matrix, [feature(name) for name, _ in encoding.terms], shifts[rows])
        scores, of_study = inputs.expect(matrix - shifts[rows])[0], study_columns(sample)

        priors = [*effect_priors(spec, encoding, inputs), *[(0, STUDY_SD)] * of_study.shape[1]]
        mean, sd = np.array(priors, dtype=float).T
        sets = RiskSets(sample.months, sample.outcome, strata=rows)
        weights, covariance = cox_posterior(sets, np.column_stack([scores, of_study]), mean, sd)
        shared = scores.shape[1]
        # Without the studies' own effects, so that a baseline is that of its patients from all studies.
        risk = np.exp(scores @ weights[:shared])
        baselines = Baselines.learn(sample.months, sample.outcome, risk, rows, spec.horizon)
        effects = weights[:shared], covariance[:shared, :shared]
        return cls(encoding, inputs, *effects, spec.horizon, types, shifts, baselines)

    @property
    def columns(self) -> list[str]:
        return [*([] if self.types is None else [STRATUM]), *self.encoding.states]

    def categories(self, name: str) -> list[str] | None:
        return self.types if name == STRATUM else super().categories(name)

    def probability(self, features: pd.DataFrame) -> Floats:
        return self.survival(features, [self.horizon])[0][:, 0]

    def interval(self, features: pd.DataFrame) -> tuple[Floats, Floats]:
        _, lower, upper = self.survival(features, [self.horizon])
        return lower[:, 0], upper[:, 0]

    def scores(self, features: pd.DataFrame) -> pd.DataFrame:
        """Also survival at the months of its calibration, which is unknown past the end of the curve."""
        months = [month for month in CALIBRATION_MONTHS if month <= self.baselines.last_month]
        values = self.survival(features, [self.horizon, *months])[0]
        rows = pd.DataFrame(values, features.index, ["probability", *map(survival_column, months)])
        return rows.reindex(columns=["probability", *map(survival_column, CALIBRATION_MONTHS)])

    def curves(self, features: pd.DataFrame) -> pd.DataFrame:
        months = range(self.baselines.last_month + 1)
        survival, lower, upper = (each.ravel() for each in self.survival(features, months))
        columns = {"months": np.tile(months, len(features)), "survival": survival}
        return pd.DataFrame(columns | {"lower": lower, "upper": upper}, features.index.repeat(len(months)))

    def survival(self, features: pd.DataFrame, months: Sequence[int]) -> tuple[Floats, Floats, Floats]:
        """A row per patient and a column per month, and the same for both ends of the 95% band."""
        rows = _rows(self.types, features)
        scores, _ = self.inputs.expect(self.encoding.matrix(features) - self.shifts[rows])
        cells = np.ix_(rows, np.asarray(months))
        hazard = self.baselines.hazard[cells] * np.exp(scores @ self.weights)[:, np.newaxis]
        of_effects = ((scores @ self.covariance) * scores).sum(axis=1, keepdims=True)
        spread = np.exp(Z_95 * (self.baselines.variance[cells] + of_effects) ** 0.5)
        return np.exp(-hazard), np.exp(-hazard * spread), np.exp(-hazard / spread)

    def contributions(self, features: pd.DataFrame) -> pd.DataFrame:
        """On the log odds of survival at the horizon: the type's, then each finding's within the type."""
        rows = _rows(self.types, features)
        scores, patterns = self.inputs.expect(self.encoding.matrix(features) - self.shifts[rows])
        log_ratios = self.shares(scores, patterns)
        hazard, total = self.baselines.hazard[:, self.horizon].clip(1e-9), log_ratios.sum(axis=1)
        # The mean slope of the log odds over the patient's log hazard ratio, which must not be 0.
        step = np.where(np.abs(total) < 1e-6, 1e-6, total)
        slope = (_log_odds(hazard[rows] * np.exp(step)) - _log_odds(hazard[rows])) / step
        shares = self.encoding.by_feature(log_ratios * slope[:, np.newaxis], features.index)
        if self.types is not None:
            shares.insert(0, STRATUM, _log_odds(hazard[rows]) - _log_odds(hazard[UNKNOWN]))
        return shares

    def to_stored(self) -> dict[str, Any]:
        return super().to_stored() | {
            "horizon": self.horizon,
            "types": self.types,
            "shifts": self.shifts.tolist(),
            "baselines": self.baselines.to_stored(),
        }

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> Self:
        shifts, baselines = np.array(stored["shifts"]), Baselines.from_stored(stored["baselines"])
        return cls(*cls.stored_effects(stored), stored["horizon"], stored["types"], shifts, baselines)


def _rows(types: list[str] | None, features: pd.DataFrame) -> NDArray[np.intp]:
    """Each patient's row of the baselines."""
    if types is None:
        return np.full(len(features), UNKNOWN)
    given = features[STRATUM].astype("str")
    rows = pd.Index(types, dtype="str").get_indexer(pd.Index(given))
    return np.where(given.isna(), UNKNOWN, np.where(rows < 0, UNSEEN, rows))


def _shifts(matrix: Floats, rows: NDArray[np.intp], n_types: int) -> Floats:
    is_known = ~np.isnan(matrix)
    mean = np.nansum(matrix, axis=0) / is_known.sum(axis=0).clip(1)
    is_of_type = (rows == np.arange(n_types + 2)[:, np.newaxis]).astype(float)
    return is_of_type @ np.nan_to_num(matrix - mean) / (is_of_type @ is_known + POOLED_WEIGHT)


def _log_odds(hazard: Floats) -> Floats:
    return np.asarray(logit(np.exp(-hazard).clip(1e-12, 1 - 1e-12)))
