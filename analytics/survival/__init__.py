"""Survival: Kaplan-Meier curves and log-rank tests, on arrays or on the warehouse's persons."""

from oncohort.analytics.survival.analysis import SurvivalAnalysis, analyze_survival
from oncohort.analytics.survival.curves import KaplanMeier, kaplan_meier
from oncohort.analytics.survival.significance import LogRank, log_rank
from oncohort.analytics.survival.splits import ByAttribute, ByField, ByGene, ByPrediction

__all__ = [
    "ByAttribute",
    "ByField",
    "ByGene",
    "ByPrediction",
    "KaplanMeier",
    "LogRank",
    "SurvivalAnalysis",
    "analyze_survival",
    "kaplan_meier",
    "log_rank",
]
