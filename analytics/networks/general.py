"""A classifier whose whole network, the class included, is found by hill climbing."""

from math import prod
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from oncohort.analytics.networks.base import ExactClassifier
from oncohort.analytics.networks.constraints import Edges
from oncohort.analytics.networks.encoding import UNKNOWN, check_classes, encode_features
from oncohort.analytics.networks.inference import Network


class BayesianNetworkClassifier(ExactClassifier):
    """A general Bayesian network, in which the class is a node like any other.

    On few patients the search may join nothing to the class, and then every prediction is the prior.

    Args:
        criterion: The score to climb: "bic" or "bdeu".
        imaginary_sample_size: The weight, in rows, of the uniform prior on each probability table.
        required: (parent, child) arcs that the network must have. The class goes by `class_name_`.
        forbidden: (parent, child) arcs that it may not have.
        max_parents: Of any one node.

    Attributes:
        arcs_: Every (parent, child) arc, the class's too.
    """

    def __init__(
        self,
        criterion: str = "bic",
        imaginary_sample_size: float = 1,
        *,
        required: Edges = (),
        forbidden: Edges = (),
        max_parents: int | None = None,
    ) -> None:
        self.criterion = criterion
        self.imaginary_sample_size = imaginary_sample_size
        self.required = required
        self.forbidden = forbidden
        self.max_parents = max_parents

    def fit(self, X: Any, y: Any) -> Self:
        """Each table is learned from the rows that have its node and the node's parents."""
        # A stored model predicts without loading numba.
        from oncohort.analytics.networks.search import hill_climb

        features, labels = self._start(X, y)
        check_classes(classes := np.unique(labels))
        frame = features.assign(**{self.class_name_: labels})
        arcs = hill_climb(
            frame,
            self.criterion,
            imaginary_sample_size=self.imaginary_sample_size,
            required=self.required,
            forbidden=self.forbidden,
            max_parents=self.max_parents,
        )
        names, (codes, states) = list(frame.columns), encode_features(frame)
        parents = [tuple(names.index(parent) for parent, child in arcs if child == name) for name in names]
        n_states = np.array([max(len(known), 1) for known in states])
        families = [[*others, node] for node, others in enumerate(parents)]
        counts = [_count(codes[:, family], n_states[family].tolist()) for family in families]
        self._network = Network(parents, counts, self.imaginary_sample_size)
        self.states_, self.classes_ = dict(zip(names[:-1], states, strict=False)), classes
        return self

    @property
    def arcs_(self) -> list[tuple[str, str]]:
        names, parents = [*self.states_, self.class_name_], self._network.parents
        return [(names[parent], name) for name, own in zip(names, parents, strict=True) for parent in own]

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {
            "parents": self._network.parents,
            "counts": [counts.tolist() for counts in self._network.counts],
        }

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        model = super().from_dict(stored)
        parents, counts = list(map(tuple, stored["parents"])), list(map(np.array, stored["counts"]))
        model._network = Network(parents, counts, model.imaginary_sample_size)
        return model


def _count(codes: NDArray[np.int32], shape: list[int]) -> NDArray[np.int64]:
    cells = np.ravel_multi_index(tuple(codes[(codes != UNKNOWN).all(axis=1)].T), shape)
    return np.bincount(cells, minlength=prod(shape)).reshape(shape)
