"""AUC, intervals, q-values and regression, each written once."""
