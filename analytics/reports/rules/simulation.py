"""The paper's simulated experiment, on a table drawn to its design."""

from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oncohort.analytics.rules import BayesianRuleClassifier, Sweep, sweep_prior

N_SAMPLES, N_VARIABLES = 100, 1000
RELEVANT = "R1000"


def simulated_problem(seed: int = 0) -> tuple[BayesianRuleClassifier, pd.DataFrame, NDArray[np.int64]]:
    """The class follows R1000 nine times in ten. The prior expects it, and penalises all the others."""
    random = np.random.default_rng(seed)
    names = [*(f"I{number}" for number in range(1, N_VARIABLES)), RELEVANT]
    table = pd.DataFrame(random.integers(2, size=(N_SAMPLES, N_VARIABLES)), columns=names)
    target = random.random(N_SAMPLES) < np.where(table[RELEVANT], 0.9, 0.1)
    model = BayesianRuleClassifier([RELEVANT], names[:-1], cuts={name: [0.5] for name in names})
    return model, table, target.astype(np.int64)


@cache
def simulated_sweep() -> Sweep:
    return sweep_prior(*simulated_problem(), prior_weights=range(11), truth=[RELEVANT])


def simulated_rules(prior_weight: float) -> pd.DataFrame:
    """The rules from all the samples, in the paper's terms: each variable is 0 or 1, and the class is T."""
    model, table, target = simulated_problem()
    rules = model.set_params(prior_weight=prior_weight).fit(table, target).rules_.reset_index()
    return rules.assign(
        conditions=rules["conditions"].str.replace("< 0.5", "= 0").str.replace("≥ 0.5", "= 1"),
        predicted=rules["predicted"].replace({0: "T = 0", 1: "T = 1"}),
        n_of_class=rules["predicted"].map(pd.Series(target).value_counts()).astype("Int64"),
    )
