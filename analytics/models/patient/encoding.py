"""Features as a matrix of numbers, for the kinds of model that need one."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from oncohort.analytics.models.patient.learner import PatientLearner
from oncohort.analytics.stats import Floats

#: How many of a category's states are kept. Rarer ones count as unknown.
MOST_STATES = 20


@dataclass(frozen=True)
class Encoding:
    #: By feature, a category's states with the commonest first; None for a number.
    states: dict[str, list[str] | None]

    @classmethod
    def learn(cls, features: pd.DataFrame) -> "Encoding":
        return cls({str(name): _states(column) for name, column in features.items()})

    @property
    def terms(self) -> list[tuple[str, str | None]]:
        """Each column's feature and state. A category has a column for each state but its commonest."""
        return [
            (name, state)
            for name, states in self.states.items()
            for state in ([None] if states is None else states[1:])
        ]

    def matrix(self, features: pd.DataFrame) -> Floats:
        """NaN stands for unknown, which a state that `learn` did not see is too."""
        blocks = [np.empty((len(features), 0))]
        for name, states in self.states.items():
            if states is None:
                blocks.append(pd.to_numeric(features[name], errors="coerce").to_numpy(float)[:, np.newaxis])
            else:
                codes = pd.Index(states, dtype="str").get_indexer(features[name].astype("str"))[:, np.newaxis]
                blocks.append(np.where(codes < 0, np.nan, codes == np.arange(1, len(states))))
        return np.hstack(blocks)

    def by_feature(self, values: Floats, index: pd.Index) -> pd.DataFrame:
        """A matrix's columns, summed within each feature."""
        belongs = [[term == name for name in self.states] for term, _ in self.terms]
        summed = values @ np.reshape(belongs, (len(belongs), len(self.states)))
        return pd.DataFrame(summed, index=index, columns=list(self.states))


@dataclass(eq=False)
class EncodedLearner(PatientLearner):
    """A learner that reads its features through an `Encoding`."""

    encoding: Encoding

    @property
    def columns(self) -> list[str]:
        return list(self.encoding.states)

    def categories(self, name: str) -> list[str] | None:
        return self.encoding.states[name]


def _states(column: pd.Series) -> list[str] | None:
    if pd.api.types.is_numeric_dtype(column):
        return None
    return list(
        column.value_counts().sort_index().sort_values(ascending=False, kind="stable").index[:MOST_STATES]
    )
