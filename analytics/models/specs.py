"""What a model is, before it is trained. Quick commands read this, so it imports nothing heavy."""

import re
from dataclasses import asdict, dataclass, field
from typing import Any

from oncohort.analytics.errors import OncohortError

CLINICAL_FEATURES = ("age_under_65", "sex", "ever_smoked", "squamous")
#: The genes that Hozumi and Shimizu chose from the literature.
EVIDENCE_GENES = ("KRAS", "STK11", "TP53", "EGFR", "ALK", "ROS1")


@dataclass(frozen=True)
class ModelSpec:
    """Everything but the data that decides a model and its validation."""

    name: str
    #: A key of `kinds.KINDS`.
    kind: str
    #: For the estimator's constructor.
    parameters: dict[str, Any] = field(default_factory=dict)
    #: A boolean column of `patient_records`.
    outcome: str = "durable_benefit"
    cancer_type: str = "nsclc"
    #: Keys of `features.FEATURES`.
    features: tuple[str, ...] = CLINICAL_FEATURES
    genes: tuple[str, ...] = EVIDENCE_GENES
    n_folds: int = 5
    n_repeats: int = 10
    seed: int = 0

    def __post_init__(self) -> None:
        # The name is also a folder's.
        if not re.fullmatch(r"[a-z][a-z0-9_]*", self.name):
            raise OncohortError(
                f"'{self.name}' cannot name a model. Start with a letter, and use only a-z, 0-9 and _."
            )

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "ModelSpec":
        return cls(**stored | {"features": tuple(stored["features"]), "genes": tuple(stored["genes"])})


DEFAULT_MODELS: dict[str, ModelSpec] = {
    spec.name: spec
    for spec in [
        ModelSpec("nb_evidence", kind="naive_bayes"),
        ModelSpec("tan_evidence", kind="tan", parameters={"root": "TP53"}),
    ]
}
