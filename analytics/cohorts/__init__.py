"""Cohorts: filters on patient records, the SQL behind them, and the definitions that a workspace keeps.

`connect()` reads this package, so it imports nothing heavy.
"""

from oncohort.analytics.cohorts.alterations import Alterations
from oncohort.analytics.cohorts.clinical import Attribute, Field, Prediction, Treatment
from oncohort.analytics.cohorts.definition import Cohort, Ids, Within
from oncohort.analytics.cohorts.flow import Step, cohort_flow
from oncohort.analytics.cohorts.genomic import Expression, Gene
from oncohort.analytics.cohorts.logic import AllOf, AnyOf, Filter, Not
from oncohort.analytics.cohorts.store import delete_cohort, load_cohort, save_cohort, saved_cohorts

__all__ = [
    "AllOf",
    "Alterations",
    "AnyOf",
    "Attribute",
    "Cohort",
    "Expression",
    "Field",
    "Filter",
    "Gene",
    "Ids",
    "Not",
    "Prediction",
    "Step",
    "Treatment",
    "Within",
    "cohort_flow",
    "delete_cohort",
    "load_cohort",
    "save_cohort",
    "saved_cohorts",
]
