"""The columns of `patient_records`, each of which is a field, in plain words."""

from functools import cache
from importlib.resources import files
from typing import Literal, NamedTuple

import duckdb

from oncohort.analytics.errors import OncohortError, did_you_mean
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

#: How to show a field, where its name and type do not say enough. A column needs no entry to be a field.
FIELDS = {
    "study_id": Column("Study"),
    "cancer_type": Column("Cancer type"),
    "histology": Column("Histology"),
    "oncotree_code": Column("OncoTree code"),
    "stage": Column("Stage", order=("0", "I", "II", "III", "IV")),
    "substage": Column("Substage"),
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
    "ldh_u_per_l": Column("LDH (U/L)", (200, 250, 500, 1000)),
    "ldh_ratio": Column("LDH (times the upper limit)", (1, 1.5, 2, 3)),
    "is_ldh_elevated": Column("LDH elevated", order=_YES_NO),
    "msi": Column("Microsatellite instability", order=("stable", "low", "high")),
    "trial_arm": Column("Trial arm"),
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

#: Those that name a patient or a sample.
ID_FIELDS = ("patient_id", "person_id", "sample_id", "split_group")
_UNLISTED = ("_id", "_bound", "split_group")

Kind = Literal["number", "yes or no", "text"]
_NUMBERS = {"tinyint", "smallint", "integer", "bigint", "hugeint", "float", "double", "decimal"}
_WORDS = {
    "true": "Yes",
    "false": "No",
    "CR": "Complete response",
    "PR": "Partial response",
    "SD": "Stable disease",
    "PD": "Progressive disease",
}


def value_label(field: str, value: str) -> str:
    return value if field.endswith(("_id", "_code")) else _WORDS.get(value) or plain(value)


def column_of(name: str) -> Column:
    return FIELDS.get(name) or Column(plain(name))


@cache
def field_names() -> list[str]:
    """The documented columns, which are those that a refresh publishes."""
    import yaml  # Here, because `connect()` imports this module and must be quick.

    file = files("oncohort.dbt_project") / "models" / "marts" / "clinical" / "patient_records.yml"
    (model,) = yaml.safe_load(file.read_bytes())["models"]
    return [column["name"] for column in model["columns"]]


def check_field(name: str) -> None:
    if name not in FIELDS and name not in field_names():
        raise OncohortError(f"There is no field '{name}'.{did_you_mean(name, field_names())}")


def column_types(connection: duckdb.DuckDBPyConnection) -> dict[str, Kind]:
    """The fields that this warehouse has."""
    records = connection.table("patient_records")  # Unlike a query, this runs nothing.
    return {
        name: "number" if kind.id in _NUMBERS else "yes or no" if kind.id == "boolean" else "text"
        for name, kind in zip(records.columns, records.types, strict=True)
    }


def listed_fields(connection: duckdb.DuckDBPyConnection) -> list[str]:
    """Those of this warehouse that are worth offering in a list."""
    columns = column_types(connection)
    others = [name for name in columns if name not in FIELDS and not name.endswith(_UNLISTED)]
    return [*(name for name in FIELDS if name in columns), *others]


def type_of(connection: duckdb.DuckDBPyConnection, name: str) -> Kind:
    if (kind := column_types(connection).get(name)) is None:
        check_field(name)
        raise OncohortError(f"This release is older than the field '{name}'. Run `oncohort refresh`.")
    return kind
