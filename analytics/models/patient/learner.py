"""What a learner of patients' outcomes provides beyond the common contract, and how one is fitted."""

from abc import abstractmethod
from typing import ClassVar, NamedTuple

import pandas as pd

from oncohort.analytics.models.learner import Learner, Sample, learner_class
from oncohort.analytics.models.patient.frequent_genes import frequent_genes
from oncohort.analytics.models.patient.kinds import KINDS
from oncohort.analytics.models.patient.specs import ModelSpec, is_gene, is_query
from oncohort.analytics.stats import Floats


class Change(NamedTuple):
    """How the training patients differ between two versions. A corrected patient is in both lists."""

    added: Sample
    removed: Sample


class PatientLearner(Learner[ModelSpec]):
    #: Whether it has an `update`.
    is_incremental: ClassVar[bool] = False

    @property
    @abstractmethod
    def columns(self) -> list[str]:
        """The features that it reads."""

    @abstractmethod
    def categories(self, name: str) -> list[str] | None:
        """The states that it knows of a feature that is text; None for a number or a flag."""

    def update(self, sample: Sample, change: Change) -> str | None:
        """Become exactly the model that `fit` gives for `sample`, and say how; None if that takes a fit."""
        return None

    def scores(self, features: pd.DataFrame) -> pd.DataFrame:
        """Each row's `probability`, and any other prediction that validation measures."""
        return pd.DataFrame({"probability": self.probability(features)}, features.index)

    def curves(self, features: pd.DataFrame) -> pd.DataFrame | None:
        """For each row and `months`, `survival` with its `lower` and `upper` ends, if it has curves."""
        return None

    def ranges(self) -> dict[str, tuple[float, float]]:
        """By feature, the range within which it holds a value."""
        return {}

    def interval(self, features: pd.DataFrame) -> tuple[Floats, Floats] | None:
        """The ends of each probability's 95% credible interval, if this kind has one."""
        return None

    def posteriors(self, features: pd.DataFrame) -> pd.DataFrame:
        """The `probability` of each `state` of each unknown `node`, if this kind models them."""
        return pd.DataFrame({"node": [], "state": [], "probability": []})

    def tables(self, spec: ModelSpec, sample: Sample) -> dict[str, pd.DataFrame]:
        """What it learned from the sample, as rows of the warehouse's model tables."""
        return {}


def class_of(spec: ModelSpec) -> type[PatientLearner]:
    return learner_class(f"patient.{KINDS[spec.kind].learner}")


def fit_learner(spec: ModelSpec, sample: Sample) -> PatientLearner:
    return class_of(spec).fit(spec, with_chosen_features(spec, sample))


def with_chosen_features(spec: ModelSpec, sample: Sample) -> Sample:
    """The named features, and the genes that are frequent among these patients."""
    names = list(spec.features)
    if spec.frequent_genes:
        genes = sample.features[
            [name for name in sample.features.columns if is_gene(name) and not is_query(name)]
        ]
        names += sorted(frequent_genes(genes, spec.frequent_genes))
    return sample._replace(features=sample.features[list(dict.fromkeys(names))])
