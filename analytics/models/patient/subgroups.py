"""The groups of patients in which every model is also measured."""

import pandas as pd

from oncohort.analytics.models.patient.features import derive_features

#: By column of `subgroups_of`: the feature behind it, and the names of its 0 and 1 if it is a flag.
SUBGROUPS = {
    "Sex": ("sex", None),
    "Age": ("age_under_65", {0: "65 or over", 1: "under 65"}),
    "Smoking": ("ever_smoked", {0: "never", 1: "ever"}),
    "Histology": ("squamous", {0: "non-squamous", 1: "squamous"}),
    "PD-L1": ("pdl1_category", None),
    "Prior therapy": ("has_prior_therapy", {0: "no", 1: "yes"}),
    "Regimen": ("combination_therapy", {0: "monotherapy", 1: "combination"}),
    "Cancer type": ("cancer_type", None),
}


def subgroups_of(records: pd.DataFrame) -> pd.DataFrame:
    """Each record's group, which is 'unknown' too: that is where a model has least to go on."""
    values = derive_features(records, [name for name, _ in SUBGROUPS.values()])
    groups = {
        title: values[name].map(states) if states else values[name]
        for title, (name, states) in SUBGROUPS.items()
    }
    return pd.DataFrame(groups).astype("str").fillna("unknown").astype("category")
