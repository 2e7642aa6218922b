"""Choosing what to split persons by, or to adjust for. The choices stay in the address bar."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any

import streamlit as st

from oncohort.analytics.cohorts import saved_cohorts
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.text.wording import sentence
from oncohort.analytics.variables import (
    ByCohorts,
    ByExpression,
    ByPrediction,
    Crossed,
)
from oncohort.analytics.variables.combined import OVERLAPS
from oncohort.analytics.variables.grouping import MAX_GROUPS, QUANTILE_NAMES
from oncohort.analytics.variables.naming import resolve
from oncohort.analytics.variables.variable import Variable
from oncohort.dashboards import made_variables
from oncohort.dashboards.controls import kept
from oncohort.dashboards.gene_controls import choose_gene
from oncohort.dashboards.offers import listed, offer
from oncohort.dashboards.score_controls import SCORE, SIGNATURE, choose_score, choose_signature
from oncohort.dashboards.snapshot import Snapshot

NOTHING, _COHORTS, _TYPED, _MADE = "Nothing", "Saved cohorts", "A typed name or filter", "A new variable"
_GIVEN, _PERCENTILE, _UNCUT = "A given value", "A percentile", "Not cut"
_EQUAL_GROUPS = {sentence(name): n for n, name in QUANTILE_NAMES.items()}
#: The ways to cut a number.
CUTS = [*_EQUAL_GROUPS, _PERCENTILE, _GIVEN]
_TYPING = (
    "Choose, or type a field, a gene, `attribute:NAME`, `expression:GENE`, `score:GENE_SET`, "
    "`signature:SBS4`, a comparison such as `age_years >= 65`, or a query such as `KRAS: G12C`."
)


def _choose_split(snapshot: Snapshot, label: str) -> Variable | None:
    """A kind of split, then which of that kind. A kind with nothing to choose is left out."""
    found, cohorts = offer(snapshot), saved_cohorts(snapshot.workspace)
    made = made_variables.get()
    kinds: dict[str, Any] = {
        "Gene": found.genes,
        "Clinical field": found.fields,
        _COHORTS: cohorts,
        "Expression": found.expressed_genes,
        SCORE: found.gene_sets,
        SIGNATURE: found.signatures,
        "Predicted benefit": found.models,
        "A study's own attribute": found.attributes,
        _MADE: made,
        _TYPED: True,
    }
    offered = [kind for kind, options in kinds.items() if options] + [NOTHING]
    kind = st.selectbox(label, offered, **kept("split"))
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
        split = _named(snapshot, found.fields, _one_of("Field", found.fields, "field"))
    elif kind == _TYPED:
        text = st.text_input("Name or filter", "age_years >= 65", max_chars=2000, help=_TYPING, **kept("by"))
        split = resolve(snapshot.connection, text)
    elif kind == _MADE:
        split = _named(snapshot, made, _one_of("Variable", made, "made"))
    elif kind == "Expression":
        split = ByExpression(_one_of("Expressed gene", found.expressed_genes, "expressed"))
    elif kind == SCORE:
        split = choose_score(found.gene_sets, kept)
    elif kind == SIGNATURE:
        split = choose_signature(found.signatures, kept)
    elif kind == "Predicted benefit":
        split = ByPrediction(_one_of("Model", found.models, "model"))
    else:
        name = _one_of("Attribute", found.attributes, "attribute")
        split = resolve(snapshot.connection, f"attribute:{found.attributes.get(name, name)}")
    return split


def _one_of(label: str, options: Iterable[str], key: str) -> str:
    """It takes any text, as a link's unknown name would otherwise give the first option in silence."""
    return str(st.selectbox(label, list(options), accept_new_options=True, **kept(key)))


def choose_groups(snapshot: Snapshot, more_cuts: Sequence[str] = ()) -> tuple[Variable | None, str | None]:
    """What to split persons by, and the cut that was chosen. One of `more_cuts` is left to the caller."""
    return _choose_cut_split(snapshot, "Split by", [*CUTS, *more_cuts])


def choose_term(snapshot: Snapshot, label: str) -> Variable | None:
    """Like `choose_groups`, but a number stays a number unless a cut is chosen."""
    return _choose_cut_split(snapshot, label, [_UNCUT, *CUTS])[0]


def _choose_cut_split(snapshot: Snapshot, label: str, cuts: list[str]) -> tuple[Variable | None, str | None]:
    split, how = _choose_split(snapshot, label), None
    if split is None:
        return None, None
    if offer(snapshot).is_number(split):
        how = st.selectbox("Cut at", cuts, **kept("cut"))
        if how in CUTS:
            split = cut_as(snapshot, split, how, kept)
    second = choose_variable(snapshot, "And by", **kept("and"))
    if second and how not in (None, _UNCUT, *CUTS):
        raise OncohortError(f"{how} is for one variable. Choose another cut, or clear “And by”.")
    return Crossed(split, second) if second else split, how


def cut_as(
    snapshot: Snapshot, number: Variable, how: str, keyed: Callable[[str], dict[str, Any]]
) -> Variable:
    """Asks for what one of `CUTS` needs. `keyed` gives an input's options from its name."""
    if how == _GIVEN:
        return number.cut(numbers("Values to cut at", "10", **keyed("at")))
    percentiles = numbers("Percentiles", "80", **keyed("percentiles")) if how == _PERCENTILE else []
    within = choose_variable(snapshot, "Within each", placeholder="All together", **keyed("cut_within"))
    return number.cut(groups=_EQUAL_GROUPS.get(how), percentiles=percentiles, within=within)


def choose_variable(
    snapshot: Snapshot, label: str, default: str | None = None, **widget: Any
) -> Variable | None:
    """From a list, or typed."""
    variables = listed(snapshot)
    first = list(variables).index(default) if default in variables else None
    options = {"placeholder": NOTHING, "help": _TYPING} | widget
    name = st.selectbox(label, list(variables), first, accept_new_options=True, **options)
    return _named(snapshot, variables, name) if name else None


def choose_variables(
    snapshot: Snapshot, label: str, key: str, default: Sequence[str] = (), **widget: Any
) -> list[Variable]:
    """Several. With "select all", Enter would take every variable that resembles what was typed."""
    variables = listed(snapshot)
    first = [name for name in default if name in variables]
    options = {"placeholder": "Fields, genes, attributes or queries", "help": _TYPING} | kept(key) | widget
    names = st.multiselect(
        label, list(variables), first, accept_new_options=True, select_all=False, **options
    )
    return [_named(snapshot, variables, name) for name in names]


def _named(snapshot: Snapshot, variables: dict[str, Variable], text: str) -> Variable:
    alike = (each for label, each in variables.items() if label.casefold() == text.strip().casefold())
    return variables.get(text) or next(alike, None) or resolve(snapshot.connection, text)


def choose_pairing() -> bool | None:
    units = {"Pairs, if most have them": None, "Each person's index sample": False, "Pairs of samples": True}
    hint = (
        "A pair is one person's samples in two groups, such as tumor and normal, or before and on treatment."
    )
    return units[st.selectbox("Samples", list(units), width=250, help=hint, **kept("samples"))]


def choose_gene_sets(snapshot: Snapshot) -> list[str]:
    options = offer(snapshot).gene_sets
    return st.multiselect(
        "Gene sets",
        options,
        placeholder="Every set",
        accept_new_options=True,
        select_all=False,
        **kept("gene_sets"),
    )


def numbers(label: str, default: str, **widget: Any) -> list[float]:
    """A box for a few numbers, in rising order. A comma with no space after it could be a decimal one."""
    text = st.text_input(label, default, max_chars=60, help="One or several, such as: 6, 12.5", **widget)
    with suppress(ValueError):
        if found := sorted({float(word.rstrip(",;")) for word in text.split()}):
            return found
    raise OncohortError(f"{label}: '{text}' is not a list of numbers such as 6, 12.5.")
