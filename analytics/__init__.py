"""oncohort for notebooks: read-only access to the warehouse, and the estimators."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from oncohort.analytics.cohorts.connection import connect
    from oncohort.analytics.errors import OncohortError
    from oncohort.analytics.exploration.explorer import explore
    from oncohort.analytics.exploration.store import delete_analysis, saved_analyses
    from oncohort.analytics.models.patient.trained import load_model
    from oncohort.analytics.networks import BayesianNetworkClassifier, NaiveBayes, TreeAugmentedNB
    from oncohort.analytics.networks.search import hill_climb, network_score
    from oncohort.analytics.networks.strengths import edge_strengths
    from oncohort.analytics.rules import BayesianRuleClassifier, EBDiscretizer, sweep_prior

__all__ = [
    "BayesianNetworkClassifier",
    "BayesianRuleClassifier",
    "EBDiscretizer",
    "NaiveBayes",
    "OncohortError",
    "TreeAugmentedNB",
    "connect",
    "delete_analysis",
    "edge_strengths",
    "explore",
    "hill_climb",
    "load_model",
    "network_score",
    "saved_analyses",
    "sweep_prior",
]

# Loaded on first use, so that a quick command does not wait for scikit-learn.
_HOMES = {
    "BayesianNetworkClassifier": "networks",
    "BayesianRuleClassifier": "rules",
    "EBDiscretizer": "rules",
    "NaiveBayes": "networks",
    "OncohortError": "errors",
    "TreeAugmentedNB": "networks",
    "connect": "cohorts.connection",
    "delete_analysis": "exploration.store",
    "edge_strengths": "networks.strengths",
    "explore": "exploration.explorer",
    "hill_climb": "networks.search",
    "load_model": "models.patient.trained",
    "network_score": "networks.search",
    "saved_analyses": "exploration.store",
    "sweep_prior": "rules",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
