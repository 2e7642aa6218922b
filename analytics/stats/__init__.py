"""AUC, intervals, q-values and regression, each written once."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
