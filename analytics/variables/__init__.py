"""What persons can be grouped by or adjusted for, and the ways to cut a number into groups."""

from oncohort.analytics.variables.combined import ByCohorts, Crossed
from oncohort.analytics.variables.grouping import AtValues, Quantiles
from oncohort.analytics.variables.recorded import ByAttribute, ByExpression, ByField, ByGene, ByPrediction

__all__ = [
    "AtValues",
    "ByAttribute",
    "ByCohorts",
    "ByExpression",
    "ByField",
    "ByGene",
    "ByPrediction",
    "Crossed",
    "Quantiles",
]
