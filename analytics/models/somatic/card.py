"""The somatic model's card: what a version is, what it learned from, and how it decides."""

import pandas as pd

from oncohort.analytics.models.somatic.classifier import MODEL, describe_thresholds
from oncohort.analytics.models.somatic.learners import STARTER
from oncohort.analytics.models.somatic.model import SomaticVersion
from oncohort.analytics.models.somatic.tables import FEATURES, METHODS
from oncohort.analytics.storage.model_versions import StoredVersion
from oncohort.analytics.text.wording import sentence

_TMB_RULES = {
    "threshold": "The calls that reach the threshold",
    "half": "The calls with a probability of 0.5 or more, as in the paper",
    "expected": "The sum of the probabilities",
}
_LIMITS = (
    "In a nearly pure tumor, reads cannot tell a clonal mutation from a germline variant. "
    "Sequencing artefacts and clonal hematopoiesis look somatic."
)


def card(stored: StoredVersion) -> pd.DataFrame:
    model = SomaticVersion.from_stored(stored.content)
    # As stored, so that no learner's library is needed.
    classifier = model.classifiers[0]
    sources = stored.info.training_studies or ["Simulated tumors"]
    items = {
        "Version": f"{stored.info.version}: {stored.info.summary}",
        "Learned from": ". ".join(model.figures.credit)
        if STARTER in classifier["learners"]
        else ", ".join(sources),
        "Learners": ", ".join(METHODS[name] for name in classifier["learners"]),
        "Inputs": ", ".join(FEATURES[name] for name in classifier["features"]),
        "Threshold": describe_thresholds(*classifier["thresholds"][MODEL]),
        "Uncertain calls": "They leave their gene unknown. A possible driver is never called germline.",
        "Corrected TMB counts": _TMB_RULES[classifier.get("tmb_rule", "threshold")],
        "Limits": f"{sentence(stored.info.warning)}. {_LIMITS}" if stored.info.warning else _LIMITS,
    }
    return pd.DataFrame({"Item": list(items), "This model": list(items.values())})
