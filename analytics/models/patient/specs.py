"""What a model is, before it is trained. Quick commands read this, so it imports nothing heavy."""

import re
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from oncohort.analytics.cohorts.oql import parser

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
#: The times at which a model of survival is calibrated.
CALIBRATION_MONTHS = (6, 12, 24)


def survival_column(months: int) -> str:
    return f"survival_{months}_months"


def is_gene(feature: str) -> bool:
    """Whether it is a gene's status: mutated or not for a symbol, and altered or not for a query."""
    return feature not in FEATURE_NAMES and not feature.startswith(ATTRIBUTE)


def is_query(feature: str) -> bool:
    """As are `STK11: DRIVER` and `WNT pathway`."""
    return is_gene(feature) and parser.is_query(feature)


class ModelSpec(BaseModel):
    """Everything but the data that decides a model and its validation. docs/own-models.md explains each.

    Users write these names in `oncohort.toml`, and versions store them, so none is ever renamed.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    #: A key of `kinds.KINDS`.
    kind: str
    outcome: str = "durable_benefit"
    positive: list[str] = ["yes", "y", "true", "1"]
    cancer_type: str | None = None
    cohort: str | None = None
    where: list[str] = []
    studies: list[str] = []
    immunotherapy: bool = False
    features: list[str] = []
    frequent_genes: float | None = Field(default=None, gt=0, lt=1)
    unprofiled_as_wild_type: bool = False
    root: str | None = None
    required_edges: list[list[str]] = []
    forbidden_edges: list[list[str]] = []
    score: Literal["bic", "bdeu"] = "bic"
    priors: dict[str, list[float]] = {}
    against_lightgbm: bool = True
    n_folds: int = Field(default=5, ge=2, le=20)
    n_repeats: int = Field(default=5, ge=1, le=100)
    seed: int = Field(default=0, ge=0)
    needs_genes: bool = False

    @property
    def needs_immunotherapy(self) -> bool:
        return self.immunotherapy or self.outcome in ICI_OUTCOMES

    @property
    def is_survival(self) -> bool:
        """Whether it learns from times to an event. Its `outcome` then names the endpoint and a horizon."""
        return self.kind == "cox"

    @property
    def endpoint(self) -> str:
        """Of an outcome such as `os_12_months`."""
        return self.outcome.split("_")[0].upper()

    @property
    def horizon(self) -> int:
        """The months of such an outcome."""
        return int(self.outcome.split("_")[1])

    @property
    def genes(self) -> list[str]:
        return list(filter(is_gene, self.features))


def outcome_label(outcome: str) -> str:
    """The outcome in words that can follow 'the probability of'."""
    if landmark := LANDMARK.fullmatch(outcome):
        survival = "survival" if landmark["endpoint"] == "os" else landmark["endpoint"].upper()
        return f"{survival} at {landmark['months']} months"
    return outcome.removeprefix(ATTRIBUTE).replace("_", " ")
