"""False discovery rates for a family of tests."""

import numpy as np
import pandas as pd
from statsmodels.stats.multitest import fdrcorrection

#: The false discovery rate below which a chart marks a finding.
SIGNIFICANT_Q = 0.05


def with_q_values(tests: pd.DataFrame) -> pd.DataFrame:
    """The rows by their `p`, with Benjamini and Hochberg's `q`. A row without a p-value is no test."""
    ranked = tests.sort_values("p", kind="stable", ignore_index=True).assign(q=np.nan)
    is_tested = ranked["p"].notna()
    ranked.loc[is_tested, "q"] = fdrcorrection(ranked.loc[is_tested, "p"].to_numpy(dtype=float))[1]
    return ranked
