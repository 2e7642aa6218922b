"""The variables that a release has to choose from."""

from dataclasses import dataclass

import duckdb

from oncohort.analytics.cohorts.choices import models
from oncohort.analytics.cohorts.fields import column_types
from oncohort.analytics.cohorts.oql.names import pathway_queries
from oncohort.analytics.text.wording import plain
from oncohort.analytics.variables import (
    ByAttribute,
    ByExpression,
    ByField,
    ByGene,
    ByPrediction,
    ByScore,
    BySignature,
    Logged,
    choices,
)
from oncohort.analytics.variables.fields import FIELDS
from oncohort.analytics.variables.samples import BySample, filled_sample_columns
from oncohort.analytics.variables.scores.names import fitted_signatures, scored_sets
from oncohort.analytics.variables.variable import Variable
from oncohort.dashboards import made_variables
from oncohort.dashboards.snapshot import Snapshot

#: A list of every kind of variable has only the most often mutated genes.
MOST_LISTED_GENES = 1000
#: Their coarse groups merge values, so they are also offered as they are.
_MERGED_FIELDS = ["histology", "smoking", "ecog", "line_of_therapy"]


@dataclass(frozen=True)
class Offer:
    """What a release has to choose from."""

    genes: list[str]
    #: A query for each pathway.
    pathways: list[str]
    #: By label, those of patients and of samples.
    fields: dict[str, Variable]
    #: The attribute behind each label, here and in the next.
    attributes: dict[str, str]
    numeric_attributes: dict[str, str]
    numeric_fields: set[str]
    expressed_genes: list[str]
    gene_sets: list[str]
    signatures: list[str]
    models: list[str]

    @property
    def genes_and_pathways(self) -> list[str]:
        return self.genes + self.pathways

    def is_number(self, variable: Variable | None) -> bool:
        if isinstance(variable, ByField):
            field = FIELDS.get(variable.column) if variable.coarse else None
            return variable.column in self.numeric_fields and not (field and field.to_groups)
        if isinstance(variable, ByAttribute):
            return variable.attribute in self.numeric_attributes.values()
        return isinstance(variable, Logged | ByExpression | ByScore | BySignature)

    def variables(self) -> dict[str, Variable]:
        """Every variable by its label, for a single list of all kinds."""
        return {
            **self.fields,
            **{f"{gene} mutation": ByGene(gene) for gene in self.genes[:MOST_LISTED_GENES]},
            **{f"score:{name}": ByScore((name,)) for name in self.gene_sets[:MOST_LISTED_GENES]},
            **{f"signature:{name}": BySignature(name) for name in self.signatures},
            **{f"Prediction of {model}": ByPrediction(model) for model in self.models},
            **{f"{label}, as recorded": ByAttribute(name) for label, name in self.attributes.items()},
        }


def _by_field(column: str) -> ByField:
    """In its coarse groups, if it has any."""
    return ByField(column, coarse=column in FIELDS and FIELDS[column].to_groups is not None)


def listed(snapshot: Snapshot) -> dict[str, Variable]:
    """Every variable by its label, starting with those that the visitor made."""
    made = made_variables.get()
    return made | offer(snapshot).variables() | made


def offer(snapshot: Snapshot) -> Offer:
    return snapshot.remembered(_offer)


def _offer(connection: duckdb.DuckDBPyConnection) -> Offer:
    """The choices come from the whole release, so that they outlast a change of cohort."""
    attributes, fields = choices.attributes(connection), choices.fields(connection)
    detailed = [column for column in _MERGED_FIELDS if column in fields]
    return Offer(
        genes=choices.genes(connection),
        pathways=pathway_queries(connection),
        fields={
            **{label: _by_field(column) for column, label in fields.items()},
            **{f"{FIELDS[name].label}, in detail": ByField(name, coarse=False) for name in detailed},
            **{plain(column): BySample(column) for column in filled_sample_columns(connection)},
        },
        attributes={label: name for name, (label, _) in attributes.items()},
        numeric_attributes={label: name for name, (label, is_number) in attributes.items() if is_number},
        numeric_fields={name for name, kind in column_types(connection).items() if kind == "number"},
        expressed_genes=choices.expressed_genes(connection),
        gene_sets=scored_sets(connection),
        signatures=fitted_signatures(connection),
        models=sorted(models(connection)),
    )
