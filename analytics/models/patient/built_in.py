"""The built-in models of immunotherapy. Quick commands read this, so it imports nothing heavy."""

from typing import Any

from oncohort.analytics.models.patient.specs import CLINICAL_FEATURES, EVIDENCE_GENES
from oncohort.analytics.storage.releases import find_release
from oncohort.analytics.storage.workspace import Workspace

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
    "EGFR": (-0.2, -0.2, 0.15),
    # Adds to the gene's own effect, which is all that a bare "mutated" can tell.
    "EGFR: MUT_DRIVER": (-0.5, -0.5, 0.25),
}
#: The prior mean and standard deviation of each effect on the log hazard of death.
_SURVIVAL_PRIORS = {
    "log_tmb": [-0.2, 0.1],
    "pdl1_percent": [-0.005, 0.003],
    "has_prior_therapy": [0.35, 0.2],
    "albumin_g_per_dl": [-0.6, 0.2],
    "log_nlr": [0.25, 0.1],
    "ecog": [0.4, 0.15],
    "STK11": [0.3, 0.2],
    "KEAP1": [0.3, 0.2],
}
#: The models that can answer before any patient, and the share with the outcome that they then assume.
PRIOR_RATES = {"ici_benefit": 0.33, "ici_response": 0.25}
FROM_PRIORS = (
    "{name} has no version that learned from patients, so it answers from its built-in priors alone. "
    "They are judgements from the literature, and nothing in this workspace has tested them."
)

_BENEFIT = {"cancer_type": "nsclc", "outcome": "durable_benefit"}
_RESPONSE = {"cancer_type": "nsclc", "outcome": "objective_response"}
_SURVIVAL = {
    "outcome": "os_12_months",
    "immunotherapy": True,
    "features": ["cancer_type", *_SURVIVAL_PRIORS],
    "priors": _SURVIVAL_PRIORS,
    "n_repeats": 2,
}
_NETWORK = _BENEFIT | {"needs_genes": True, "against_lightgbm": False}
_EVIDENCE = _NETWORK | {"features": [*CLINICAL_FEATURES, *EVIDENCE_GENES]}
_FREQUENCY = _NETWORK | {"features": list(CLINICAL_FEATURES), "frequent_genes": 0.1}


def _inputs(outcome: int) -> dict[str, Any]:
    priors = {name: [row[outcome], row[2]] for name, row in _PRIORS.items()}
    return {"features": list(priors), "priors": priors}


BUILT_IN: dict[str, dict[str, Any]] = {
    "ici_benefit": {"kind": "logistic"} | _BENEFIT | _inputs(0),
    "ici_response": {"kind": "logistic"} | _RESPONSE | _inputs(1),
    "ici_survival": {"kind": "cox"} | _SURVIVAL,
    "lightgbm_benefit": {"kind": "lightgbm"} | _BENEFIT | _inputs(0),
    "nb_evidence": {"kind": "naive_bayes"} | _EVIDENCE,
    "tan_evidence": {"kind": "tan", "root": "TP53"} | _EVIDENCE,
    "nb_frequency": {"kind": "naive_bayes"} | _FREQUENCY,
    "tan_frequency": {"kind": "tan", "root": "TP53"} | _FREQUENCY,
}


def answers_from_priors(workspace: Workspace, name: str) -> bool:
    """Whether this is a model that needs no patients, in a workspace that has given it none."""
    if name not in PRIOR_RATES:
        return False
    if not workspace.current.exists():
        return workspace.settings_file.exists()
    entry = find_release(workspace).models.get(name)
    return entry is not None and entry["current"] is None and not entry["is_pinned"]
