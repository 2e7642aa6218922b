"""False discovery rates for a family of tests."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.stats import false_discovery_control

from oncohort.analytics.stats import Floats

#: The false discovery rate below which a chart marks a finding.
SIGNIFICANT_Q = 0.05


def q_values(p_values: ArrayLike) -> Floats:
    """Benjamini and Hochberg's. A missing p-value is no test, and gets no q-value."""
    p = np.asarray(p_values, dtype=float)
    q, is_tested = np.full(len(p), np.nan), ~np.isnan(p)
    q[is_tested] = false_discovery_control(p[is_tested].clip(0, 1))
    return q


def with_q_values(tests: pd.DataFrame) -> pd.DataFrame:
    """The rows sorted by their `p`, with a `q` for each."""
    ranked = tests.sort_values("p", kind="stable", ignore_index=True)
    return ranked.assign(q=q_values(ranked["p"]))
