"""The Kaplan-Meier estimate, as R's `survfit(conf.type = "log-log")` gives it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from statsmodels.duration.survfunc import SurvfuncRight

from oncohort.analytics.stats.metrics import Z_95, Estimate
from oncohort.analytics.survival.follow_up import checked_follow_up
from oncohort.analytics.text.display import Shown
from oncohort.analytics.text.wording import counted

#: A product of fractions that should be exactly a half misses it by rounding.
_TOLERANCE = 1e-8


class RestrictedMean(NamedTuple):
    months: float
    standard_error: float

    @property
    def interval(self) -> Estimate:
        margin = Z_95 * self.standard_error
        return Estimate(self.months, self.months - margin, self.months + margin)


@dataclass(frozen=True, eq=False, repr=False)
class KaplanMeier(Shown):
    """One group's survival curve, with the follow-up that it was estimated from."""

    #: `months`, `survival`, `lower` and `upper`, from each time of an event on; `at_risk` and `events` then.
    steps: pd.DataFrame
    months: NDArray[np.float64]
    event: NDArray[np.bool_]
    entry: NDArray[np.float64]

    @property
    def n_persons(self) -> int:
        return len(self.months)

    @property
    def n_events(self) -> int:
        return int(self.event.sum())

    @property
    def median(self) -> Estimate:
        """The median in months, with Brookmeyer and Crowley's 95% interval. NaN stands for not reached."""
        return Estimate(*(self._halfway(column) for column in ["survival", "lower", "upper"]))

    @property
    def censor_marks(self) -> pd.DataFrame:
        """The curve at each time when someone was censored."""
        return self.at(np.unique(self.months[~self.event]))

    def at(self, months: ArrayLike) -> pd.DataFrame:
        """`months`, `at_risk`, `survival`, `lower` and `upper` at the given times.

        Whoever leaves at a time is still at risk at it. Past the last follow-up the curve is unknown (NaN),
        unless it has reached zero.
        """
        times = np.atleast_1d(np.asarray(months, dtype=float))
        levels = np.vstack([np.ones(3), self.steps[["survival", "lower", "upper"]]])
        rows = levels[np.searchsorted(self.steps["months"], times, side="right")]
        rows[(times > self.months.max()) & (rows[:, 0] > 0)] = np.nan
        at_risk = np.searchsorted(np.sort(self.entry), times) - np.searchsorted(np.sort(self.months), times)
        survival, lower, upper = rows.T
        return pd.DataFrame(
            {"months": times, "at_risk": at_risk, "survival": survival, "lower": lower, "upper": upper}
        )

    def just_before(self, months: ArrayLike) -> NDArray[np.float64]:
        """Survival at these times, before their own events."""
        return np.append(1, self.steps["survival"])[np.searchsorted(self.steps["months"], np.asarray(months))]

    def restricted_mean(self, horizon: float) -> RestrictedMean:
        """The area under the curve up to a time. NaN if the curve is unknown by then."""
        if self.at(horizon)["survival"].isna().all():
            return RestrictedMean(np.nan, np.nan)
        steps = self.steps[self.steps["months"] <= horizon]
        areas = np.diff(steps["months"], prepend=0, append=horizon) * np.append(1, steps["survival"])
        area_after = np.cumsum(areas[::-1])[::-1][1:]
        n, d = steps["at_risk"].to_numpy(dtype=float), steps["events"].to_numpy(dtype=float)
        greenwood = np.divide(d, n * (n - d), out=np.zeros(len(n)), where=n > d)
        return RestrictedMean(float(areas.sum()), float(np.sqrt(area_after**2 @ greenwood)))

    def _halfway(self, column: str) -> float:
        """When a curve first falls to a half; if it rests there and falls again, the middle of the rest."""
        level, months = self.steps[column].to_numpy(), self.steps["months"].to_numpy()
        reached, passed = months[level < 0.5 + _TOLERANCE], months[level < 0.5 - _TOLERANCE]
        if not len(reached):
            return np.nan
        rests = abs(level[months == reached[0]][0] - 0.5) < _TOLERANCE
        return float((reached[0] + passed[0]) / 2 if rests and len(passed) else reached[0])

    def _heading(self) -> str:
        return f"Kaplan-Meier curve: {counted(self.n_persons, 'person')}, {counted(self.n_events, 'event')}"

    def _rows(self) -> pd.DataFrame:
        return self.steps


def kaplan_meier(months: ArrayLike, event: ArrayLike, *, entry: ArrayLike | None = None) -> KaplanMeier:
    """Estimate a survival curve (Kaplan and Meier, JASA 53, 1958), with Greenwood's 95% log-log interval.

    Args:
        months: Each person's time to the event or to censoring.
        event: Whether the event was seen then.
        entry: When each came under observation, if that was after time 0.
    """
    times, events, entries = checked_follow_up(months, event, entry)
    fit = SurvfuncRight(times, events, entry=entries)
    survival = np.where(fit.surv_prob > 0, fit.surv_prob, np.nan)  # At zero there is no interval.
    spread = np.exp(Z_95 * fit.surv_prob_se / (survival * -np.log(survival)))
    steps = {"months": fit.surv_times, "survival": np.where(np.isnan(spread), 0, survival)}
    steps |= {"lower": survival**spread, "upper": survival ** (1 / spread)}
    steps |= {"at_risk": fit.n_risk, "events": fit.n_events}
    return KaplanMeier(pd.DataFrame(steps), times, events, entries)
