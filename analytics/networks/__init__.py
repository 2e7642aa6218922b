"""Bayesian networks on categorical data, exact under missing values.

`search` and `strengths` load numba, so they are not imported here.
"""

from oncohort.analytics.networks.classifiers import NaiveBayes, TreeAugmentedNB
from oncohort.analytics.networks.general import BayesianNetworkClassifier

__all__ = ["BayesianNetworkClassifier", "NaiveBayes", "TreeAugmentedNB"]
