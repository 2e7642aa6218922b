"""The baseline of a survival model: each cancer type's hazard, month by month."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oncohort.analytics.stats import Floats

#: The weight, in events, of the belief that a type has the pooled hazard; and, in each month, that its
#: hazard has the pooled shape. So a rare type borrows its curve, and a common one has its own.
LEVEL_WEIGHT, SHAPE_WEIGHT = 4, 10
#: A curve ends at this month, or once fewer patients than this are followed.
LAST_MONTH, LEAST_FOLLOWED = 60, 10
#: The rows for a type that was not learned, and for a patient whose type is unknown.
UNSEEN, UNKNOWN = -2, -1


@dataclass(frozen=True, eq=False)
class Baselines:
    """A row per type, then the pooled hazard twice, as `UNSEEN` and `UNKNOWN`. A column per month from 0."""

    #: The cumulative hazard of an average patient.
    hazard: Floats
    #: The variance of its logarithm, which is about 1 over the events that it rests on.
    variance: Floats

    @classmethod
    def learn(
        cls, months: Floats, event: NDArray[np.bool_], risk: Floats, types: NDArray[np.intp], horizon: int
    ) -> "Baselines":
        """Breslow's estimate on a monthly grid. `types` count from 0, and are negative where unknown."""
        followed = int(np.sort(months)[-LEAST_FOLLOWED:][0])
        n_months = max(min(followed, LAST_MONTH), horizon)
        month = (np.ceil(months).astype(int) - 1).clip(0, n_months)
        # The last row holds the patients of no type, and the last column those who outlive the grid.
        events, leaving, part = np.zeros((3, types.max() + 2, n_months + 1))
        for totals, values in [(events, event), (leaving, risk), (part, risk * (months - month))]:
            np.add.at(totals, (types.clip(-1), month), values)
        exposure = (leaving.sum(axis=1, keepdims=True) - leaving.cumsum(axis=1) + part)[:, :-1]
        events = events[:, :-1]

        pooled = events.sum(axis=0) / exposure.sum(axis=0).clip(1)
        level = (events.sum(axis=1) + LEVEL_WEIGHT) / (exposure @ pooled + LEVEL_WEIGHT)
        expected = np.outer(level, pooled)
        own = expected * (events + SHAPE_WEIGHT) / (expected * exposure + SHAPE_WEIGHT)
        rates = np.vstack([own[:-1], pooled, pooled])
        behind = np.vstack([events[:-1], np.zeros(n_months), events.sum(axis=0)])
        hazard, n_events = (np.pad(rows.cumsum(axis=1), [(0, 0), (1, 0)]) for rows in (rates, behind))
        return cls(hazard, 1 / (n_events + LEVEL_WEIGHT))

    @property
    def last_month(self) -> int:
        return self.hazard.shape[1] - 1

    def to_stored(self) -> dict[str, Any]:
        return {"hazard": self.hazard.tolist(), "variance": self.variance.tolist()}

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> "Baselines":
        return cls(np.array(stored["hazard"]), np.array(stored["variance"]))
