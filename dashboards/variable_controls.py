"""Choosing what to split persons by, or to adjust for. The choices stay in the address bar."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import duckdb
import streamlit as st

from oncohort.analytics.cohorts import saved_cohorts
from oncohort.analytics.cohorts.choices import models
from oncohort.analytics.cohorts.fields import column_types
from oncohort.analytics.cohorts.oql.names import pathway_queries
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.survival import BestCut
from oncohort.analytics.text.wording import sentence
from oncohort.analytics.variables import (
    AtValues,
    ByAttribute,
    ByCohorts,
    ByExpression,
    ByField,
    ByGene,
    ByPrediction,
    ByScore,
    BySignature,
    Crossed,
    Quantiles,
    choices,
)
from oncohort.analytics.variables.combined import OVERLAPS
from oncohort.analytics.variables.fields import FIELDS
from oncohort.analytics.variables.grouping import MAX_GROUPS, QUANTILE_NAMES, CutRule
from oncohort.analytics.variables.naming import resolve
from oncohort.analytics.variables.scores.names import fitted_signatures, scored_sets
from oncohort.analytics.variables.variable import Variable
from oncohort.dashboards.controls import kept
from oncohort.dashboards.gene_controls import choose_gene
from oncohort.dashboards.score_controls import SCORE, SIGNATURE, choose_score, choose_signature
from oncohort.dashboards.snapshot import Snapshot

#: A list of every kind of variable has only the most often mutated genes.
MOST_LISTED_GENES = 1000
NOTHING, _COHORTS, _GIVEN, _BEST = "Nothing", "Saved cohorts", "A given value", "The best cutpoint"
_TYPED = "A typed name or filter"


@dataclass(frozen=True)
class Offer:
    """What a release has to choose from."""

    genes: list[str]
    #: A query for each pathway.
    pathways: list[str]
    #: The column or attribute behind each label, here and in the next two.
    fields: dict[str, str]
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
        return isinstance(variable, ByExpression | ByScore | BySignature)

    def variables(self) -> dict[str, Variable]:
        """Every variable by its label, for a single list of all kinds."""
        return {
            **{label: ByField(column) for label, column in self.fields.items()},
            **{f"{gene} mutation": ByGene(gene) for gene in self.genes[:MOST_LISTED_GENES]},
            **{f"score:{name}": ByScore((name,)) for name in self.gene_sets[:MOST_LISTED_GENES]},
            **{f"signature:{name}": BySignature(name) for name in self.signatures},
            **{f"Prediction of {model}": ByPrediction(model) for model in self.models},
            **{f"{label}, as recorded": ByAttribute(name) for label, name in self.attributes.items()},
        }


def offer(snapshot: Snapshot) -> Offer:
    return snapshot.remembered(_offer)


def _offer(connection: duckdb.DuckDBPyConnection) -> Offer:
    """The choices come from the whole release, so that they outlast a change of cohort."""
    attributes = choices.attributes(connection)
    return Offer(
        genes=choices.genes(connection),
        pathways=pathway_queries(connection),
        fields={label: column for column, label in choices.fields(connection).items()},
        attributes={label: name for name, (label, _) in attributes.items()},
        numeric_attributes={label: name for name, (label, is_number) in attributes.items() if is_number},
        numeric_fields={name for name, kind in column_types(connection).items() if kind == "number"},
        expressed_genes=choices.expressed_genes(connection),
        gene_sets=scored_sets(connection),
        signatures=fitted_signatures(connection),
        models=sorted(models(connection)),
    )


def choose_split(snapshot: Snapshot) -> Variable | None:
    """A kind of split, then which of that kind. A kind with nothing to choose is left out."""
    found, cohorts = offer(snapshot), saved_cohorts(snapshot.workspace)
    kinds: dict[str, Any] = {
        "Gene": found.genes,
        "Clinical field": found.fields,
        _COHORTS: cohorts,
        "Expression": found.expressed_genes,
        SCORE: found.gene_sets,
        SIGNATURE: found.signatures,
        "Predicted benefit": found.models,
        "A study's own attribute": found.attributes,
        _TYPED: True,
    }
    offered = [kind for kind, options in kinds.items() if options] + [NOTHING]
    kind = st.selectbox("Split by", offered, **kept("split"))
    split: Variable
    if kind == NOTHING:
        return None
    if kind == _COHORTS:
        most = MAX_GROUPS - 1
        names = st.multiselect(
            "Cohorts to compare", list(cohorts), list(cohorts)[:2], max_selections=most, **kept("groups")
        )
        overlap = st.selectbox(
            "A person in several is", list(OVERLAPS), format_func=OVERLAPS.__getitem__, **kept("overlap")
        )
        return ByCohorts(tuple(cohorts[name] for name in names), overlap)
    if kind == "Gene":
        split = resolve(snapshot.connection, choose_gene(found.genes_and_pathways, **kept("gene")))
    elif kind == "Clinical field":
        split = ByField(found.fields[st.selectbox("Field", list(found.fields), **kept("field"))])
    elif kind == _TYPED:
        hint = (
            "A field, a gene, attribute:NAME, expression:GENE, score:GENE_SET, signature:SBS4, a comparison "
            "or a query of alterations"
        )
        text = st.text_input("Name or filter", "age_years >= 65", max_chars=2000, help=hint, **kept("by"))
        split = resolve(snapshot.connection, text)
    elif kind == "Expression":
        split = ByExpression(st.selectbox("Expressed gene", found.expressed_genes, **kept("expressed")))
    elif kind == SCORE:
        split = choose_score(found.gene_sets, kept)
    elif kind == SIGNATURE:
        split = choose_signature(found.signatures, kept)
    elif kind == "Predicted benefit":
        split = ByPrediction(st.selectbox("Model", found.models, **kept("model")))
    else:
        split = ByAttribute(
            found.attributes[st.selectbox("Attribute", list(found.attributes), **kept("attribute"))]
        )
    variables = found.variables()
    second = st.selectbox(
        "And by", list(variables), None, placeholder=NOTHING, accept_new_options=True, **kept("and")
    )
    return Crossed(split, variables.get(second) or resolve(snapshot.connection, second)) if second else split


def choose_cut(snapshot: Snapshot, split: Variable | None, *, or_best: bool) -> Any:
    """How to cut a split that is a number: a `CutRule`, or if that is offered a `BestCut`."""
    if not offer(snapshot).is_number(split):
        return None
    cuts: dict[str, CutRule | BestCut] = {sentence(name): Quantiles(n) for n, name in QUANTILE_NAMES.items()}
    chosen = st.selectbox("Cut at", [*cuts, _GIVEN, _BEST] if or_best else [*cuts, _GIVEN], **kept("cut"))
    if chosen == _GIVEN:
        return AtValues(*numbers("Values to cut at", "10", key="at"))
    return cuts.get(chosen, BestCut())


def choose_variables(
    snapshot: Snapshot, label: str, key: str, default: Sequence[str] = (), **options: Any
) -> list[Variable]:
    """From a list, or typed, as a query is."""
    variables = offer(snapshot).variables()
    first = [name for name in default if name in variables]
    names = st.multiselect(
        label, list(variables), first, accept_new_options=True, select_all=False, **kept(key), **options
    )
    return [variables.get(name) or resolve(snapshot.connection, name) for name in names]


def numbers(label: str, default: str, key: str) -> list[float]:
    """A box for a few numbers. A comma with no space after it could be a decimal one, so it is refused."""
    text = st.text_input(label, default, max_chars=60, help="One or several, such as: 6, 12.5", **kept(key))
    try:
        return [float(word.rstrip(",;")) for word in text.split()]
    except ValueError:
        raise OncohortError(f"{label}: '{text}' is not a list of numbers such as 6, 12.5.") from None
