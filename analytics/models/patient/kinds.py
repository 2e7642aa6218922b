"""The kinds of patient model. A new one is a `Learner` and a line in KINDS."""

from importlib import import_module

from oncohort.analytics.models.learner import Learner, Sample
from oncohort.analytics.models.patient.frequent_genes import frequent_genes
from oncohort.analytics.models.patient.specs import ModelSpec, is_gene

#: Each one's module and class. They are loaded on first use, so that `predict` waits for one library only.
KINDS = {
    "logistic": ("logistic", "Logistic"),
    "lightgbm": ("boosted", "Boosted"),
    "naive_bayes": ("network", "Network"),
    "tan": ("network", "Network"),
    "network": ("network", "Network"),
}


def learner_class(kind: str) -> type[Learner]:
    module, name = KINDS[kind]
    found: type[Learner] = getattr(import_module(f"{__package__}.{module}"), name)
    return found


def fit_learner(spec: ModelSpec, sample: Sample) -> Learner:
    return learner_class(spec.kind).fit(spec, with_chosen_features(spec, sample))


def with_chosen_features(spec: ModelSpec, sample: Sample) -> Sample:
    """The named features, and the genes that are frequent among these patients."""
    names = list(spec.features)
    if spec.frequent_genes:
        genes = sample.features[list(filter(is_gene, sample.features.columns))]
        names += sorted(frequent_genes(genes, spec.frequent_genes))
    return sample._replace(features=sample.features[list(dict.fromkeys(names))])
