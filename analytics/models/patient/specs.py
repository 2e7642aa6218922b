"""What a model is, before it is trained. Quick commands read this, so it imports nothing heavy."""

import re
from dataclasses import dataclass, field

CLINICAL_FEATURES = ("age_under_65", "sex", "ever_smoked", "squamous")
#: The genes that Hozumi and Shimizu chose from the literature.
EVIDENCE_GENES = ("KRAS", "STK11", "TP53", "EGFR", "ALK", "ROS1")
#: The keys of `features.FEATURES`.
FEATURE_NAMES = (
    *CLINICAL_FEATURES,
    *("age_years", "smoking", "pack_years", "ecog", "cancer_type", "histology", "sample_type"),
    *("tmb_per_mb", "log_tmb", "pdl1_percent", "pdl1_category", "albumin_g_per_dl", "nlr", "log_nlr"),
    *("has_prior_therapy", "line_of_therapy", "combination_therapy"),
)
ICI_OUTCOMES = ("durable_benefit", "objective_response")
#: Starts the name of a feature or outcome that is a study's own attribute, as in `attribute:LDH`.
ATTRIBUTE = "attribute:"
#: An outcome such as `os_12_months`: free of the endpoint's event at that time.
LANDMARK = re.compile(r"(?P<endpoint>[a-z]+)_(?P<months>[1-9]\d*)_months")


def is_gene(feature: str) -> bool:
    return feature not in FEATURE_NAMES and not feature.startswith(ATTRIBUTE)


@dataclass(frozen=True, kw_only=True)
class ModelSpec:
    """Everything but the data that decides a model and its validation. docs/models.md explains each."""

    name: str
    #: A key of `kinds.KINDS`.
    kind: str
    outcome: str = "durable_benefit"
    positive: list[str] = field(default_factory=lambda: ["yes", "y", "true", "1"])
    cancer_type: str | None = None
    cohort: str | None = None
    studies: list[str] = field(default_factory=list)
    immunotherapy: bool = False
    features: list[str] = field(default_factory=list)
    frequent_genes: float | None = None
    unprofiled_as_wild_type: bool = False
    root: str | None = None
    required_edges: list[list[str]] = field(default_factory=list)
    forbidden_edges: list[list[str]] = field(default_factory=list)
    score: str = "bic"
    priors: dict[str, list[float]] = field(default_factory=dict)
    against_lightgbm: bool = True
    n_folds: int = 5
    n_repeats: int = 5
    seed: int = 0

    @property
    def needs_immunotherapy(self) -> bool:
        return self.immunotherapy or self.outcome in ICI_OUTCOMES

    @property
    def genes(self) -> list[str]:
        return list(filter(is_gene, self.features))


def outcome_label(outcome: str) -> str:
    """The outcome in words that can follow 'the probability of'."""
    if landmark := LANDMARK.fullmatch(outcome):
        survival = "survival" if landmark["endpoint"] == "os" else landmark["endpoint"].upper()
        return f"{survival} at {landmark['months']} months"
    return outcome.removeprefix(ATTRIBUTE).replace("_", " ")
