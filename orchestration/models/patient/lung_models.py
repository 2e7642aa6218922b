"""The built-in models of immunotherapy in lung cancer."""

from typing import Any

from oncohort.analytics.models.patient.specs import CLINICAL_FEATURES, EVIDENCE_GENES

#: By feature, the prior mean of its effect on the log odds of durable benefit, the same for objective
#: response, and the standard deviation of both. docs/models.md says where they come from.
_PRIORS = {
    "log_tmb": (0.5, 0.5, 0.15),
    "pdl1_percent": (0.014, 0.016, 0.004),
    "has_prior_therapy": (-0.4, -0.5, 0.2),
    "combination_therapy": (0.4, 0.4, 0.25),
    "albumin_g_per_dl": (0.6, 0.45, 0.2),
    "log_nlr": (-0.25, -0.15, 0.1),
    "ecog": (-0.35, -0.25, 0.15),
    "ever_smoked": (0.3, 0.35, 0.2),
    "STK11": (-0.5, -0.45, 0.25),
    "KEAP1": (-0.3, -0.2, 0.25),
    "EGFR": (-0.6, -0.6, 0.3),
}

_BENEFIT = {"cancer_type": "nsclc", "outcome": "durable_benefit"}
_RESPONSE = {"cancer_type": "nsclc", "outcome": "objective_response"}
_INPUTS = {"features": list(_PRIORS)}
_EVIDENCE = {"features": [*CLINICAL_FEATURES, *EVIDENCE_GENES], "against_lightgbm": False}
_FREQUENCY = {"features": list(CLINICAL_FEATURES), "frequent_genes": 0.1, "against_lightgbm": False}


def _logistic(outcome: int) -> dict[str, Any]:
    return {"kind": "logistic", "priors": {name: [row[outcome], row[2]] for name, row in _PRIORS.items()}}


LUNG_MODELS: dict[str, dict[str, Any]] = {
    "ici_benefit": _logistic(0) | _BENEFIT | _INPUTS,
    "ici_response": _logistic(1) | _RESPONSE | _INPUTS,
    "lightgbm_benefit": {"kind": "lightgbm"} | _BENEFIT | _INPUTS,
    "nb_evidence": {"kind": "naive_bayes"} | _BENEFIT | _EVIDENCE,
    "tan_evidence": {"kind": "tan", "root": "TP53"} | _BENEFIT | _EVIDENCE,
    "nb_frequency": {"kind": "naive_bayes"} | _BENEFIT | _FREQUENCY,
    "tan_frequency": {"kind": "tan", "root": "TP53"} | _BENEFIT | _FREQUENCY,
}
