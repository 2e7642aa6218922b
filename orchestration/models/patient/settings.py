"""The settings of a model of patients' outcomes. docs/own-models.md explains each."""

import re
from graphlib import CycleError, TopologicalSorter
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, FiniteFloat, model_validator

from oncohort.analytics.cohorts.oql import parser, status
from oncohort.analytics.errors import OncohortError, did_you_mean
from oncohort.analytics.models.patient.built_in import BUILT_IN
from oncohort.analytics.models.patient.kinds import KINDS
from oncohort.analytics.models.patient.specs import (
    ATTRIBUTE,
    FEATURE_NAMES,
    ICI_OUTCOMES,
    LANDMARK,
    ModelSpec,
    is_query,
)
from oncohort.orchestration.contracts import vocabulary
from oncohort.orchestration.contracts.tables import mart_docs
from oncohort.orchestration.contracts.vocabulary import column_key
from oncohort.orchestration.settings.base import StudyId
from oncohort.orchestration.settings.model_base import ModelSettings

MOST_FEATURES = 100
MOST_MONTHS = 600
if TYPE_CHECKING:
    KindName = str
else:
    KindName = Literal[*KINDS]


def _attribute(name: str) -> str | None:
    is_attribute = name.lower().startswith(ATTRIBUTE)
    return ATTRIBUTE + column_key(name[len(ATTRIBUTE) :]) if is_attribute else None


def _feature(name: str) -> str:
    """A feature's own name, for any that `add table` knows its column by."""
    if not _attribute(name) and is_query(name.strip()):
        try:
            parser.parse(name)
        except OncohortError as error:
            raise ValueError(str(error)) from None
        return name.strip()
    fields = [name.lower(), *(row["field"] for row in vocabulary.fields_of(name))]
    if known := _attribute(name) or next((field for field in fields if field in FEATURE_NAMES), None):
        return known
    if not re.fullmatch(r"[A-Z][A-Z0-9-]*(orf\d+)?", name):
        hint = did_you_mean(name, FEATURE_NAMES) or (
            f" Use a gene's symbol in capitals, a query such as 'STK11: DRIVER', "
            f"{ATTRIBUTE}COLUMN for a study's own column, or one of: {', '.join(FEATURE_NAMES)}."
        )
        raise ValueError(f"'{name}' is not a feature.{hint}")
    return name


def _outcome(name: str) -> str:
    if name.lower() in ICI_OUTCOMES or LANDMARK.fullmatch(name.lower()):
        return name.lower()
    if attribute := _attribute(name):
        return attribute
    raise ValueError(
        f"'{name}' is not an outcome.{did_you_mean(name, ICI_OUTCOMES)} Use {', '.join(ICI_OUTCOMES)}, "
        f"survival at a time as in os_12_months, or {ATTRIBUTE}COLUMN."
    )


def _node(name: str) -> str:
    return name if name in ICI_OUTCOMES or LANDMARK.fullmatch(name) else _feature(name)


def _cancer_type(name: str) -> str | None:
    """The seed's name for a cancer type, so that 'NSCLC' and 'Non-Small Cell Lung Cancer' are one."""
    term = re.sub(r"[\s_-]+", " ", name.lower()).strip()
    rows = [row for row in vocabulary.seed("field_terms") if row["vocabulary"] == "cancer_type"]
    known = next((row["meaning"] for row in rows if re.fullmatch(row["pattern"], term)), None)
    return None if term == "any" else known or term.replace(" ", "_")


FeatureName = Annotated[str, AfterValidator(_feature)]
Edge = Annotated[list[Annotated[str, AfterValidator(_node)]], Field(min_length=2, max_length=2)]
Prior = Annotated[list[FiniteFloat], Field(min_length=2, max_length=2)]


class PatientModel(ModelSettings, ModelSpec):
    """A `ModelSpec` as a user writes it. The fields here hold names, which are checked and respelled."""

    built_in = BUILT_IN
    method_packages = (
        "analytics.cohorts",
        "analytics.models.patient",
        "analytics.networks",
        "analytics.survival.curves",
        "analytics.survival.follow_up",
        "analytics.survival.partial_likelihood",
        "analytics.survival.posterior",
        "analytics.variables",
        "orchestration.models.patient",
    )

    kind: KindName
    outcome: Annotated[str, AfterValidator(_outcome)]
    cancer_type: Annotated[str, AfterValidator(_cancer_type)] | None = None
    studies: list[StudyId] = []
    features: list[FeatureName] = Field(default=[], max_length=MOST_FEATURES)
    root: FeatureName | None = None
    required_edges: list[Edge] = []
    forbidden_edges: list[Edge] = []
    priors: dict[FeatureName, Prior] = {}

    def spec(self) -> ModelSpec:
        return ModelSpec.model_validate(self.model_dump(include=set(ModelSpec.model_fields)))

    def input_tables(self) -> list[str]:
        if self.cohort or self.where:
            # A cohort's filters can read any mart.
            return [mart["name"] for mart in mart_docs()]
        tables = ["patient_records", "study_overlaps", "gene_status", "genes"]
        terms = [term for query in filter(is_query, self.features) for term in parser.merged(query).terms]
        # A pinned version, which scores new patients, can have a query that today's settings lack.
        if self.pin is not None or terms:
            tables += status.TABLES
        elif self.genes:
            tables.append("gene_names")
        if self.pin is not None or any(term.kind == "expression" for term in terms):
            tables += status.EXPRESSION_TABLES
        if self.frequent_genes:
            tables.append("mutations")
        if LANDMARK.fullmatch(self.outcome) or self.needs_immunotherapy:
            tables.append("survival")
        if any(name.startswith(ATTRIBUTE) for name in [self.outcome, *self.features]):
            tables.append("clinical_attributes")
        return list(dict.fromkeys(tables))

    def saved_cohort(self) -> str | None:
        return self.cohort

    @model_validator(mode="before")
    @classmethod
    def _default_horizon(cls, table: Any) -> Any:
        """A cox model may name its endpoint alone."""
        is_cox = isinstance(table, dict) and table.get("kind") == "cox"
        if is_cox and re.fullmatch(r"(?i)os|pfs|dfs|dss|rfs|efs|pfi|dfi", str(table.get("outcome"))):
            return table | {"outcome": f"{table['outcome']}_12_months"}
        return table

    @model_validator(mode="after")
    def _check_features(self) -> Self:
        if self.is_survival and not LANDMARK.fullmatch(self.outcome):
            raise ValueError(
                "A cox model's `outcome` is an endpoint, as in os, or one with a time: pfs_6_months."
            )
        if self.is_survival and self.horizon > MOST_MONTHS:
            raise ValueError(f"A cox model's time can be at most {MOST_MONTHS} months.")
        if not self.features:
            raise ValueError('It needs `features`, such as ["age_years", "sex", "TP53"].')
        if self.outcome in self.features:
            raise ValueError(f"'{self.outcome}' is the outcome, and cannot be a feature too.")
        for option in self.definition():
            kinds = sorted(name for name, kind in KINDS.items() if option in kind.options)
            if kinds and self.kind not in kinds:
                raise ValueError(f"`{option}` is for a model of kind {' or '.join(kinds)}.")
        if self.root and self.root not in self.features and not self.frequent_genes:
            raise ValueError(f"The root '{self.root}' is not among the features. Set `root` to one of them.")
        for name, (_, sd) in self.priors.items():
            if sd <= 0:
                raise ValueError(f"The prior of '{name}' should be [mean, standard deviation above 0].")
        return self

    @model_validator(mode="after")
    def _check_edges(self) -> Self:
        """A cycle among edges without direction is not found here, but in training."""
        is_general = self.kind == "network"
        nodes = [*self.features, self.outcome] if is_general else self.features
        for name in (name for edge in self.required_edges + self.forbidden_edges for name in edge):
            if name not in nodes:
                raise ValueError(
                    f"An edge names '{name}', which is not a feature.{did_you_mean(name, nodes)}"
                )
        order: TopologicalSorter[str] = TopologicalSorter()
        for edge in self.required_edges:
            if edge in self.forbidden_edges or (not is_general and edge[::-1] in self.forbidden_edges):
                raise ValueError(
                    f"The edge between '{edge[0]}' and '{edge[1]}' is both required and forbidden."
                )
            order.add(edge[1], edge[0])
        try:
            order.prepare()
        except CycleError as error:
            raise ValueError(f"The required edges form a cycle: {' to '.join(error.args[1])}.") from None
        return self
