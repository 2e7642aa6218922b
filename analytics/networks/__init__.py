"""Bayesian network classifiers on categorical data, exact under missing values."""

from oncohort.analytics.networks.classifiers import NaiveBayes, TreeAugmentedNB

__all__ = ["NaiveBayes", "TreeAugmentedNB"]
