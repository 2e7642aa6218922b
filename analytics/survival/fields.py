"""The curated fields that survival can be split by. Each is known before follow-up starts."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from oncohort.analytics.models.features import NON_SQUAMOUS
from oncohort.analytics.survival.grouping import AT_MEDIAN, at_median, by_label, by_value
from oncohort.analytics.wording import plain


@dataclass(frozen=True)
class Field:
    label: str
    #: From the field's column of `patient_records`, and the whole records, to groups.
    to_groups: Callable[[pd.Series, pd.DataFrame], pd.Series]
    method: str = ""


def _labelled(label: str, labels: dict[object, str]) -> Field:
    return Field(label, lambda values, _: by_label(values, labels))


def _coded(label: str) -> Field:
    return Field(label, lambda values, _: by_value(values.astype(object).map(plain, na_action="ignore")))


def _measured(label: str, unit: str = "", bound: str = "") -> Field:
    return Field(label, lambda values, records: at_median(values, records.get(bound), unit), AT_MEDIAN)


def _capped(label: str, labels: dict[object, str], cap: int) -> Field:
    return Field(label, lambda values, _: by_label(values.astype(float).clip(upper=cap), labels))


#: By column of `patient_records`. Where studies differ in detail, the groups are those that all can tell.
FIELDS = {
    "tmb_per_mb": _measured("Tumor mutational burden", "per Mb"),
    "pdl1_category": _labelled("PD-L1", {"negative": "Negative", "low": "Low", "high": "High"}),
    "age_years": _measured("Age", "years", bound="age_bound"),
    "sex": _labelled("Sex", {"female": "Female", "male": "Male"}),
    "smoking": _labelled(
        "Smoking", {"never": "Never smoked", **dict.fromkeys(["former", "current", "ever"], "Ever smoked")}
    ),
    "pack_years": _measured("Pack-years", "pack-years"),
    "histology": _labelled(
        "Histology", {**dict.fromkeys(NON_SQUAMOUS, "Non-squamous"), "squamous": "Squamous"}
    ),
    "ecog": _capped("ECOG performance status", {0: "ECOG 0", 1: "ECOG 1", 2: "ECOG 2 or worse"}, cap=2),
    "albumin_g_per_dl": _measured("Albumin", "g/dL"),
    "nlr": _measured("Neutrophil-to-lymphocyte ratio"),
    "regimen": _labelled("Regimen", {"monotherapy": "Monotherapy", "combination": "Combination"}),
    "line_of_therapy": _capped("Line of therapy", {1: "First", 2: "Second", 3: "Third or later"}, cap=3),
    "sample_type": _coded("Sample type"),
    "cancer_type": _coded("Cancer type"),
    "study_id": Field("Study", lambda values, _: by_value(values)),
}
