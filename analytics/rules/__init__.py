"""Biomarker rules from expression data, with prior knowledge."""

from oncohort.analytics.rules.classifier import BayesianRuleClassifier
from oncohort.analytics.rules.discretizer import EBDiscretizer
from oncohort.analytics.rules.sweep import Sweep, sweep_prior

__all__ = ["BayesianRuleClassifier", "EBDiscretizer", "Sweep", "sweep_prior"]
