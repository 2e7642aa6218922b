"""The paper's simulated experiment, on a table drawn to its design."""

from functools import cache

import numpy as np
import pandas as pd

from oncohort.analytics.rules import BayesianRuleClassifier, Sweep, sweep_prior

N_SAMPLES, N_VARIABLES = 100, 1000


@cache
def simulated_sweep() -> Sweep:
    """The class follows R1000 nine times in ten. The prior expects it, and penalises all the others."""
    random = np.random.default_rng(0)
    names = [*(f"I{number}" for number in range(1, N_VARIABLES)), "R1000"]
    table = pd.DataFrame(random.integers(2, size=(N_SAMPLES, N_VARIABLES)), columns=names)
    target = random.random(N_SAMPLES) < np.where(table["R1000"], 0.9, 0.1)
    model = BayesianRuleClassifier(["R1000"], names[:-1], cuts={name: [0.5] for name in names})
    return sweep_prior(model, table, target, prior_weights=range(11), truth=["R1000"])
