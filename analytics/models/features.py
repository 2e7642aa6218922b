"""From patient records to a model's features, for training and for prediction alike.

Each feature depends on one record alone. Whatever is learned from many belongs in an estimator's `fit`.
"""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from oncohort.analytics.errors import OncohortError, did_you_mean
from oncohort.analytics.models.specs import ModelSpec

AGE_CUT_YEARS = 65
NON_SQUAMOUS = ["adenocarcinoma", "non_squamous", "large_cell", "neuroendocrine", "small_cell", "other"]


@dataclass(frozen=True)
class Feature:
    #: Columns of `patient_records`, which are passed to `derive` in this order.
    fields: tuple[str, ...]
    derive: Callable[..., pd.Series]


def _flag(is_true: pd.Series, is_false: pd.Series) -> pd.Series:
    """True or false where one of the two holds, and unknown elsewhere."""
    return is_true.astype("boolean").where(is_true | is_false)


def _age_under_65(age_years: pd.Series, bound: pd.Series) -> pd.Series:
    """A bound decides only if every age that it allows lies on one side: '>89' does, and '<70' does not."""
    age = pd.to_numeric(age_years).astype(float)
    under = (age < AGE_CUT_YEARS) | ((age == AGE_CUT_YEARS) & bound.isin(["<"]))
    return _flag(under & ~bound.isin([">", ">="]), (age >= AGE_CUT_YEARS) & ~bound.isin(["<", "<="]))


def _ever_smoked(smoking: pd.Series) -> pd.Series:
    return _flag(smoking.isin(["former", "current", "ever"]), smoking.isin(["never"]))


def _squamous(histology: pd.Series) -> pd.Series:
    return _flag(histology.isin(["squamous"]), histology.isin(NON_SQUAMOUS))


def _mutated(status: pd.Series) -> pd.Series:
    return _flag(status.isin(["mutated"]), status.isin(["wild_type"]))


FEATURES = {
    "age_under_65": Feature(("age_years", "age_bound"), _age_under_65),
    "sex": Feature(("sex",), lambda sex: sex.astype("str")),
    "ever_smoked": Feature(("smoking",), _ever_smoked),
    "squamous": Feature(("histology",), _squamous),
}


def input_fields(spec: ModelSpec) -> tuple[str, ...]:
    """The columns of `patient_records` that a model reads, apart from its genes."""
    return tuple(dict.fromkeys(field for name in spec.features for field in _feature(name).fields))


def derive_features(records: pd.DataFrame, spec: ModelSpec) -> pd.DataFrame:
    """One column per feature and gene of the model. A column that the records lack is unknown."""
    inputs = records.reindex(columns=[*input_fields(spec), *spec.genes])
    features = {name: _feature(name) for name in spec.features}
    features |= {gene: Feature((gene,), _mutated) for gene in spec.genes}
    return pd.DataFrame(
        {name: each.derive(*(inputs[field] for field in each.fields)) for name, each in features.items()}
    )


def _feature(name: str) -> Feature:
    if name not in FEATURES:
        raise OncohortError(f"There is no feature named '{name}'.{did_you_mean(name, FEATURES)}")
    return FEATURES[name]
