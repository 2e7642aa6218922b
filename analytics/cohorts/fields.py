"""The columns of `patient_records` that a cohort can filter on, in plain words."""

from typing import NamedTuple

from oncohort.analytics.text.wording import plain


class Column(NamedTuple):
    label: str
    #: Where the bars of a number are cut; none for a category.
    edges: tuple[float, ...] = ()
    #: The order of a category's values, if it has one.
    order: tuple[str, ...] = ()
    #: A number with so few values that each has its own bar.
    is_grade: bool = False

    @property
    def is_number(self) -> bool:
        return self.is_grade or bool(self.edges)


_YES_NO = ("true", "false")

FIELDS = {
    "study_id": Column("Study"),
    "cancer_type": Column("Cancer type"),
    "histology": Column("Histology"),
    "is_immunotherapy": Column("Known immunotherapy", order=_YES_NO),
    "sex": Column("Sex", order=("female", "male")),
    "age_years": Column("Age (years)", (40, 50, 60, 70, 80)),
    "smoking": Column("Smoking", order=("never", "former", "current", "ever")),
    "pack_years": Column("Smoking (pack-years)", (1, 10, 20, 40, 60)),
    "ecog": Column("ECOG performance status", is_grade=True),
    "tmb_per_mb": Column("TMB (mutations per Mb)", (2.5, 5, 10, 20)),
    "tmb_assay": Column("TMB assay"),
    "pdl1_category": Column("PD-L1", order=("negative", "low", "high")),
    "pdl1_percent": Column("PD-L1 score (%)", (1, 25, 50, 75)),
    "albumin_g_per_dl": Column("Albumin (g/dL)", (3, 3.5, 4, 4.5)),
    "nlr": Column("Neutrophil-to-lymphocyte ratio", (2, 3, 5, 10)),
    "sample_type": Column("Sample type"),
    "is_sequenced": Column("Sequenced", order=_YES_NO),
    "panel_id": Column("Gene panel"),
    "regimen": Column("Regimen", order=("monotherapy", "combination")),
    "line_of_therapy": Column("Line of therapy", is_grade=True),
    "has_prior_therapy": Column("Earlier systemic therapy", order=_YES_NO),
    "durable_benefit": Column("Durable benefit", order=_YES_NO),
    "objective_response": Column("Objective response", order=_YES_NO),
    "best_response": Column("Best response", order=("CR", "PR", "SD", "PD")),
    "follow_up_months": Column("Follow-up (months)", (3, 6, 12, 24, 60)),
    "is_simulated": Column("Simulated", order=_YES_NO),
}
#: Known only after treatment has started, so that selecting on them biases survival.
OUTCOMES = ("durable_benefit", "objective_response", "best_response", "follow_up_months")

_IDENTIFIERS = ("study_id", "panel_id")
_WORDS = {
    "true": "Yes",
    "false": "No",
    "CR": "Complete response",
    "PR": "Partial response",
    "SD": "Stable disease",
    "PD": "Progressive disease",
}


def value_label(field: str, value: str) -> str:
    return value if field in _IDENTIFIERS else _WORDS.get(value) or plain(value)
