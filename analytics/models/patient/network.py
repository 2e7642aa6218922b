"""Bayesian networks as patient models: naive Bayes, TAN, and general networks."""

from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.metrics import mutual_info_score

from oncohort.analytics.models.learner import Sample
from oncohort.analytics.models.patient.features import feature
from oncohort.analytics.models.patient.learner import Change, PatientLearner
from oncohort.analytics.models.patient.specs import ModelSpec
from oncohort.analytics.networks import BayesianNetworkClassifier, NaiveBayes, TreeAugmentedNB
from oncohort.analytics.networks.classifiers import NetworkClassifier
from oncohort.analytics.stats import Floats

Classifier = NetworkClassifier | BayesianNetworkClassifier
#: The cut points of each measurement, by its name.
Cuts = dict[str, list[float]]

N_NETWORKS = 500
#: Edge strengths of a larger cohort are those of a random sample of it.
MOST_PATIENTS_FOR_STRENGTHS = 5_000
_CLASSES: dict[str, type[Classifier]] = {
    "naive_bayes": NaiveBayes,
    "tan": TreeAugmentedNB,
    "network": BayesianNetworkClassifier,
}


@dataclass(eq=False)
class Network(PatientLearner):
    """Measurements are cut into thirds of the patients learned from."""

    is_incremental = True

    kind: str
    cuts: Cuts
    classifier: Classifier

    @property
    def columns(self) -> list[str]:
        return list(self.classifier.states_)

    @classmethod
    def fit(cls, spec: ModelSpec, sample: Sample) -> Self:
        options: dict[str, Any] = {"required": spec.required_edges, "forbidden": spec.forbidden_edges}
        if spec.kind == "tan" and spec.root in sample.features:
            options["root"] = spec.root
        if spec.kind == "network":
            options["criterion"] = spec.score
        network = cls(spec.kind, _thirds(sample.features), _CLASSES[spec.kind](**options))
        network.classifier.fit(network.states(sample.features), _labels(sample, spec.outcome))
        return network

    def update(self, sample: Sample, change: Change) -> str | None:
        if not isinstance(self.classifier, NetworkClassifier) or _thirds(sample.features) != self.cuts:
            return None
        added, removed, outcome = change.added, change.removed, self.classifier.class_name_
        if len(added.outcome):
            self.classifier.partial_fit(self.states(added.features), _labels(added, outcome))
        if len(removed.outcome):
            self.classifier.unlearn(self.states(removed.features), _labels(removed, outcome))
        return "updated in its counts"

    def states(self, features: pd.DataFrame) -> pd.DataFrame:
        """The features as the classifier takes them."""
        return pd.DataFrame({name: self._states(name, features[name]) for name in features}, features.index)

    def probability(self, features: pd.DataFrame) -> Floats:
        return self.classifier.predict_proba(self.states(features[self.columns]))[:, 1]

    def interval(self, features: pd.DataFrame) -> tuple[Floats, Floats]:
        ends = self.classifier.credible_interval(self.states(features[self.columns]))
        return ends["lower"].to_numpy(), ends["upper"].to_numpy()

    def contributions(self, features: pd.DataFrame) -> pd.DataFrame:
        return self.classifier.contributions(self.states(features[self.columns]))

    def categories(self, name: str) -> list[str] | None:
        is_text = name not in self.cuts and feature(name).states is None
        return list(map(str, self.classifier.states_[name])) if is_text else None

    def posteriors(self, features: pd.DataFrame) -> pd.DataFrame:
        return self.classifier.posteriors(self.states(features[self.columns]))

    def tables(self, spec: ModelSpec, sample: Sample) -> dict[str, pd.DataFrame]:
        nodes = self.states(sample.features).assign(**{spec.outcome: _labels(sample, spec.outcome).array})
        if isinstance(classifier := self.classifier, NetworkClassifier):
            given_outcome = classifier.conditional_mutual_information_
            arcs: list[Any] = [(spec.outcome, *each) for each in classifier.mutual_information_.items()]
            arcs += [(parent, child, given_outcome.loc[parent, child]) for parent, child in classifier.arcs_]
        else:
            arcs = [(*arc, _information(nodes[list(arc)].dropna())) for arc in classifier.arcs_]
        tables = {"model_edges": pd.DataFrame(arcs, columns=["parent", "child", "weight"])}
        if self.kind != "naive_bayes":
            tables["model_edge_strengths"] = _strengths(spec, nodes, {frozenset(arc[:2]) for arc in arcs})
        return tables

    def to_stored(self) -> dict[str, Any]:
        return {"kind": self.kind, "cuts": self.cuts, "classifier": self.classifier.to_dict()}

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> Self:
        return cls(stored["kind"], stored["cuts"], _CLASSES[stored["kind"]].from_dict(stored["classifier"]))

    def _states(self, name: Any, column: pd.Series) -> Any:
        if name in self.cuts:
            cuts, values = self.cuts[name], pd.to_numeric(column, errors="coerce").to_numpy(float)
            labels = [f"{low:g} to {high:g}" for low, high in pairwise([-np.inf, *cuts, np.inf])]
            if cuts:
                labels[0], labels[-1] = f"up to {cuts[0]:g}", f"over {cuts[-1]:g}"
            codes = np.where(np.isnan(values), -1, np.searchsorted(cuts, values))
        elif states := feature(name).states:
            labels, codes = list(states), np.nan_to_num(column.to_numpy(float), nan=-1).astype(int)
        else:
            return column.array
        return pd.Categorical.from_codes(codes, dtype=_categories(*labels), validate=False)


@cache
def _categories(*labels: str) -> pd.CategoricalDtype:
    return pd.CategoricalDtype(pd.Index(labels, dtype=object))


def _thirds(features: pd.DataFrame) -> Cuts:
    cuts = {}
    for name in features.columns:
        if feature(name).states is None and pd.api.types.is_numeric_dtype(features[name]):
            values = features[name].dropna().to_numpy()
            distinct = np.unique(values)
            found = np.quantile(values, [1 / 3, 2 / 3], method="lower") if len(distinct) > 3 else distinct
            cuts[name] = sorted({float(f"{cut:g}") for cut in found if cut < distinct[-1]})
    return cuts


def _labels(sample: Sample, name: str) -> pd.Series:
    return pd.Series(np.where(sample.outcome, "yes", "no"), name=name, dtype=object)


def _information(pair: pd.DataFrame) -> float:
    return float(mutual_info_score(pair.iloc[:, 0], pair.iloc[:, 1])) if len(pair) else 0.0


def _strengths(spec: ModelSpec, nodes: pd.DataFrame, joined: set[frozenset[str]]) -> pd.DataFrame:
    """Edge strengths, found without the required and forbidden edges so that the data can contradict them."""
    # Only training loads numba.
    from oncohort.analytics.networks.strengths import edge_strengths

    if len(nodes) > MOST_PATIENTS_FOR_STRENGTHS:
        nodes = nodes.sample(MOST_PATIENTS_FOR_STRENGTHS, random_state=spec.seed)
    by_method = {
        method: edge_strengths(
            nodes, method, N_NETWORKS, score=spec.score, random_state=spec.seed, n_jobs=None
        )
        for method in ("bootstrap", "random_starts")
    }
    pairs = pd.DataFrame(
        {method: rows.set_index(["a", "b"])["strength"] for method, rows in by_method.items()}
    )
    return pairs.assign(is_in_model=[frozenset(pair) in joined for pair in pairs.index]).reset_index()
