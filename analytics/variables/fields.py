"""The titles, units and coarse groups of the fields that a baseline table has by default."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import pandas as pd

from oncohort.analytics.text.wording import plain
from oncohort.analytics.variables.grouping import by_label, by_value

NON_SQUAMOUS = ["adenocarcinoma", "non_squamous", "large_cell", "neuroendocrine", "small_cell", "other"]


@dataclass(frozen=True)
class Field:
    label: str
    #: From the field's column of `patient_records` to categories. None for a number.
    to_groups: Callable[[pd.Series], pd.Series] | None = None
    unit: str = ""
    #: The number from which all are in the last group.
    cap: int | None = None
    #: Names the values that `to_groups` gives no group.
    name_others: Callable[[str], str] | None = None


def _labelled(label: str, labels: dict[object, str]) -> Field:
    return Field(label, lambda values: by_label(values, labels))


def _coded(label: str) -> Field:
    return Field(
        label, lambda codes: by_label(codes, {code: plain(code) for code in sorted(codes.dropna().unique())})
    )


def _capped(label: str, labels: dict[object, str], cap: int) -> Field:
    return Field(label, lambda values: by_label(values.astype(float).clip(upper=cap), labels), cap=cap)


#: The fields by column of `patient_records`. Groups are coarse enough for every study to fill them.
FIELDS = {
    "tmb_per_mb": Field("Tumor mutational burden", unit="per Mb"),
    "pdl1_category": _labelled("PD-L1", {"negative": "Negative", "low": "Low", "high": "High"}),
    "pdl1_percent": Field("PD-L1 score", unit="%"),
    "age_years": Field("Age", unit="years"),
    "sex": _labelled("Sex", {"female": "Female", "male": "Male"}),
    "smoking": _labelled(
        "Smoking", {"never": "Never smoked", **dict.fromkeys(["former", "current", "ever"], "Ever smoked")}
    ),
    "pack_years": Field("Tobacco exposure", unit="pack-years"),
    "histology": replace(
        _labelled("Histology", {**dict.fromkeys(NON_SQUAMOUS, "Non-squamous"), "squamous": "Squamous"}),
        name_others=lambda code: plain(code) if code == "nos" else "Another histology",
    ),
    "stage": _labelled("Stage", {stage: stage for stage in ("0", "I", "II", "III", "IV")}),
    "ecog": _capped("ECOG performance status", {0: "ECOG 0", 1: "ECOG 1", 2: "ECOG 2 or worse"}, cap=2),
    "albumin_g_per_dl": Field("Albumin", unit="g/dL"),
    "nlr": Field("Neutrophil-to-lymphocyte ratio"),
    "regimen": _labelled("Regimen", {"monotherapy": "Monotherapy", "combination": "Combination"}),
    "line_of_therapy": _capped("Line of therapy", {1: "First", 2: "Second", 3: "Third or later"}, cap=3),
    "sample_type": _coded("Sample type"),
    "cancer_type": _coded("Cancer type"),
    "study_id": Field("Study", by_value),
    "durable_benefit": _labelled("Durable benefit", {False: "No durable benefit", True: "Durable benefit"}),
    "objective_response": _labelled("Objective response", {False: "No response", True: "Response"}),
}
