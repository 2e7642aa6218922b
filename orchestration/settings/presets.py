"""Settings to start a workspace with."""

from typing import Any

from oncohort.orchestration.registry import REFERENCES

_REFERENCES = {name: {"download": True} for name in REFERENCES}
_LUNG_IMMUNOTHERAPY = {
    study_id: {"source": "cbioportal"}
    for study_id in ("nsclc_pd1_msk_2018", "nsclc_mskcc_2018", "lung_msk_mind_2020", "luad_mskcc_2015")
}
# Its samples have titles such as "Lung Cancer 2T" and "Lung Normal 2N".
_GSE19804 = {
    "source": "geo",
    "cancer_type": "nsclc",
    "columns": {"patient_id": "title", "sample_class": "title", "sample_type": "source_name"},
    "patterns": {"patient_id": "([0-9]+)[TN]$", "sample_class": "(Cancer|Normal)"},
}

PRESETS: dict[str, dict[str, dict[str, Any]]] = {
    "lung-ici": {"studies": _LUNG_IMMUNOTHERAPY, "references": _REFERENCES},
    "papers": {
        "studies": _LUNG_IMMUNOTHERAPY | {"GSE19804": _GSE19804, "TCGA-LUAD": {"source": "tcga"}},
        "references": _REFERENCES,
        "models": {
            "egfr_rules": {"kind": "rules", "study": "GSE19804", "expected": ["EGFR"], "prior_weight": 8}
        },
    },
}
