"""From patient records to a model's features, for training and for prediction alike.

Each feature depends on one record alone. Whatever is learned from many belongs in a learner's `fit`.
A flag is 1, 0 or NaN, a measurement is a float, and a category is text.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from oncohort.analytics.cohorts.oql.parser import merged
from oncohort.analytics.models.patient.specs import ATTRIBUTE, ModelSpec, is_gene, is_query
from oncohort.analytics.storage.bounds import BOUND_COLUMNS
from oncohort.analytics.variables.fields import NON_SQUAMOUS

AGE_CUT_YEARS = 65
#: The caps of LORIS (Chang et al. 2024).
MOST_TMB, MOST_NLR = 50, 25
#: The PD-L1 score that is assumed where a study gives only the band.
PDL1_OF_CATEGORY = {"negative": 0, "low": 15, "high": 75}


@dataclass(frozen=True)
class Feature:
    #: Columns of `patient_records`, which are passed to `derive` in this order.
    fields: tuple[str, ...]
    derive: Callable[..., pd.Series]
    label: str
    #: The names of 0 and 1, for a flag.
    states: tuple[str, str] | None = None
    #: A rough mean and standard deviation in advanced lung cancer, for when few or no patients have it.
    typical: tuple[float, float] | None = None


def _flag(is_true: pd.Series, is_false: pd.Series) -> pd.Series:
    return is_true.astype("float32").where(is_true | is_false)


def _number(values: pd.Series) -> pd.Series:
    return pd.to_numeric(values, errors="coerce").astype(float)


def _yes_no(field: str, label: str, yes: list[object], no: list[object], share: float) -> Feature:
    typical = (share, (share * (1 - share)) ** 0.5)
    return Feature(
        (field,), lambda cells: _flag(cells.isin(yes), cells.isin(no)), label, ("no", "yes"), typical
    )


def _measure(field: str, label: str, typical: tuple[float, float] | None = None) -> Feature:
    return Feature((field,), _number, label, typical=typical)


def _category(field: str, label: str) -> Feature:
    return Feature((field,), lambda values: values.astype("str"), label)


def _age_under_65(age_years: pd.Series, bound: pd.Series) -> pd.Series:
    """A bound decides only if every age that it allows lies on one side: '>89' does, and '<70' does not."""
    age = _number(age_years)
    under = (age < AGE_CUT_YEARS) | ((age == AGE_CUT_YEARS) & bound.isin(["<"]))
    return _flag(under & ~bound.isin([">", ">="]), (age >= AGE_CUT_YEARS) & ~bound.isin(["<", "<="]))


def _log_tmb(tmb: pd.Series) -> pd.Series:
    """log2(TMB + 2). The 2 is added because on a panel, a call or two more is mostly chance."""
    return (_number(tmb).clip(upper=MOST_TMB) + 2).apply(np.log2, by_row=False)


def _log_nlr(nlr: pd.Series) -> pd.Series:
    return _number(nlr).clip(1, MOST_NLR).apply(np.log2, by_row=False)


def _pdl1(percent: pd.Series, category: pd.Series) -> pd.Series:
    return _number(percent).fillna(_number(category.astype(object).map(PDL1_OF_CATEGORY)))


def _mutated(status: pd.Series) -> pd.Series:
    return _flag(status.isin(["mutated", "altered", True]), status.isin(["wild_type", "unaltered", False]))


FEATURES = {
    "age_under_65": Feature(("age_years", "age_bound"), _age_under_65, "Age under 65", ("no", "yes")),
    "sex": _category("sex", "Sex"),
    "ever_smoked": _yes_no("smoking", "Ever smoked", ["former", "current", "ever"], ["never"], 0.85),
    "squamous": _yes_no("histology", "Squamous", ["squamous"], [*NON_SQUAMOUS], 0.2),
    "age_years": _measure("age_years", "Age (years)", (66, 10)),
    "smoking": _category("smoking", "Smoking"),
    "pack_years": _measure("pack_years", "Pack-years"),
    "ecog": _measure("ecog", "ECOG status", (0.9, 0.6)),
    "cancer_type": _category("cancer_type", "Cancer type"),
    "histology": _category("histology", "Histology"),
    "sample_type": _category("sample_type", "Sample type"),
    "tmb_per_mb": _measure("tmb_per_mb", "TMB (per Mb)", (9, 8)),
    "log_tmb": Feature(("tmb_per_mb",), _log_tmb, "TMB (log2)", typical=(3.2, 0.9)),
    "pdl1_percent": Feature(("pdl1_percent", "pdl1_category"), _pdl1, "PD-L1 (%)", typical=(30, 36)),
    "pdl1_category": _category("pdl1_category", "PD-L1 band"),
    "albumin_g_per_dl": _measure("albumin_g_per_dl", "Albumin (g/dL)", (3.8, 0.45)),
    "nlr": _measure("nlr", "NLR", (6, 5)),
    "log_nlr": Feature(("nlr",), _log_nlr, "NLR (log2)", typical=(2.2, 1)),
    "has_prior_therapy": _yes_no("has_prior_therapy", "Prior therapy", [True], [False], 0.65),
    "line_of_therapy": _measure("line_of_therapy", "Line of therapy"),
    "combination_therapy": _yes_no("regimen", "Combination therapy", ["combination"], ["monotherapy"], 0.2),
}


def feature(name: str) -> Feature:
    """A named feature, a query, a gene, or a study's own attribute, whose column is taken as it is."""
    if is_query(name):
        return Feature((name,), _mutated, merged(name).label, ("unaltered", "altered"), (0.15, 0.36))
    if is_gene(name):
        return Feature((name,), _mutated, name, ("wild_type", "mutated"), (0.15, 0.36))
    return FEATURES.get(name) or Feature((name,), lambda values: values, name.removeprefix(ATTRIBUTE))


def input_fields(names: Iterable[str]) -> list[str]:
    """The columns that these features read: those of `patient_records`, genes and attributes."""
    return list(dict.fromkeys(field for name in names for field in feature(name).fields))


def exact_values(records: pd.DataFrame, fields: list[str]) -> pd.DataFrame:
    """These columns, in which a bound such as '>=50' is unknown. An age of '>89' is near enough to keep."""
    values = records.reindex(columns=fields)
    for field, bound in BOUND_COLUMNS.items():
        if field in values and bound in records and field != "age_years":
            values[field] = values[field].where(records[bound].isna())
    return values


def derive_features(records: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """One column per name. A column that the records lack is unknown."""
    inputs = exact_values(records, input_fields(names))
    columns = {
        name: feature(name).derive(*(inputs[field] for field in feature(name).fields)) for name in names
    }
    return pd.DataFrame(columns, index=records.index)


def as_learned(features: pd.DataFrame, spec: ModelSpec) -> pd.DataFrame:
    """The features as the learner takes them: with unprofiled genes as wild type, if the spec says so."""
    genes = filter(is_gene, features.columns) if spec.unprofiled_as_wild_type else []
    return features.fillna(dict.fromkeys(genes, 0))
