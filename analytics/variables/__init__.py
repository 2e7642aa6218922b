"""What persons can be grouped by or adjusted for. Every filter is such a variable, and the reverse."""

from oncohort.analytics.variables.alterations import ByAlterations
from oncohort.analytics.variables.combined import ByCohorts, Crossed
from oncohort.analytics.variables.filtered import ByFilter
from oncohort.analytics.variables.grouping import AtValues, Quantiles
from oncohort.analytics.variables.naming import Named, Where
from oncohort.analytics.variables.recorded import ByAttribute, ByExpression, ByField, ByGene, ByPrediction
from oncohort.analytics.variables.samples import BySample
from oncohort.analytics.variables.scores.expression import ByScore
from oncohort.analytics.variables.scores.mutational import BySignature
from oncohort.analytics.variables.supplied import Supplied
from oncohort.analytics.variables.variable import Against, Cut, Having, Logged, Recoded, Variable

__all__ = [
    "Against",
    "AtValues",
    "ByAlterations",
    "ByAttribute",
    "ByCohorts",
    "ByExpression",
    "ByField",
    "ByFilter",
    "ByGene",
    "ByPrediction",
    "BySample",
    "ByScore",
    "BySignature",
    "Crossed",
    "Cut",
    "Having",
    "Logged",
    "Named",
    "Quantiles",
    "Recoded",
    "Supplied",
    "Variable",
    "Where",
]
