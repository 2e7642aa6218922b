"""Survival: Kaplan-Meier curves, log-rank tests and Cox models, on arrays or on a cohort's persons."""

from oncohort.analytics.survival.adjustment import AdjustedSurvival, adjust_survival
from oncohort.analytics.survival.analysis import BestCut, SurvivalAnalysis, analyze_survival
from oncohort.analytics.survival.clock import Entry
from oncohort.analytics.survival.cox import CoxModel, cox_regression
from oncohort.analytics.survival.curves import KaplanMeier, kaplan_meier
from oncohort.analytics.survival.cutpoint import best_cutpoint
from oncohort.analytics.survival.screen import GeneScreen, screen_genes
from oncohort.analytics.survival.significance import log_rank

__all__ = [
    "AdjustedSurvival",
    "BestCut",
    "CoxModel",
    "Entry",
    "GeneScreen",
    "KaplanMeier",
    "SurvivalAnalysis",
    "adjust_survival",
    "analyze_survival",
    "best_cutpoint",
    "cox_regression",
    "kaplan_meier",
    "log_rank",
    "screen_genes",
]
