"""The form that adds a filter. Each kind's inputs give a filter, or None until they are filled in."""

from collections.abc import Callable
from functools import partial, reduce
from operator import and_, or_
from typing import Any

import streamlit as st

from oncohort.analytics.cohorts import (
    Alterations,
    Attribute,
    Cohort,
    Expression,
    Field,
    Filter,
    Gene,
    Ids,
    Prediction,
    Treatment,
    Within,
    choices,
    saved_cohorts,
)
from oncohort.analytics.cohorts.fields import column_of, column_types, value_label
from oncohort.analytics.cohorts.genomic import ALTERATIONS, SCALES
from oncohort.analytics.cohorts.limits import COMPARISONS
from oncohort.analytics.cohorts.oql.names import current_symbol_hint, pathway_queries, stands_for_query
from oncohort.analytics.cohorts.pasting import match_ids
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.text.wording import counted, sentence
from oncohort.analytics.variables.naming import resolve_filter
from oncohort.analytics.variables.scores.names import fitted_signatures, scored_sets
from oncohort.analytics.variables.variable import Variable
from oncohort.dashboards import current_cohort, elements
from oncohort.dashboards.cohort import unmatched
from oncohort.dashboards.gene_controls import choose_genes
from oncohort.dashboards.score_controls import SCORE, SIGNATURE, choose_score, choose_signature
from oncohort.dashboards.snapshot import Snapshot


def show(snapshot: Snapshot, cohort: Cohort) -> None:
    kinds: dict[str, tuple[Callable[[Snapshot], Filter | None], object]] = {
        "Genes": (_genes, True),
        "Study or clinical field": (_field, True),
        "A study's own attribute": (_attribute, snapshot.remembered(choices.attributes)),
        "Expression": (_expression, snapshot.remembered(choices.has_expression)),
        SCORE: (_score, snapshot.remembered(scored_sets)),
        SIGNATURE: (_signature, snapshot.remembered(fitted_signatures)),
        "Treatment": (_treatment, snapshot.remembered(choices.treatments)),
        "Model prediction": (_prediction, snapshot.remembered(choices.models)),
        "Saved cohorts": (_saved, saved_cohorts(snapshot.workspace)),
        "Pasted IDs": (_pasted, True),
        "A typed filter": (_typed, True),
    }
    kind = st.selectbox("Filter on", [kind for kind, (_, has_data) in kinds.items() if has_data])
    try:
        new = kinds[kind][0](snapshot)
    except OncohortError as error:
        elements.notes([str(error)])
        new = None
    # Never disabled for want of a filter, and with no callback: the click itself may bring the typed value.
    with st.container(horizontal=True, gap="xsmall", key="oc-once-add"):
        keep = st.button("Keep these", type="primary", width="stretch")
        leave_out = st.button("Leave out", width="stretch")
        widen = st.button("Or these", width="stretch", disabled=not cohort.steps)
    elements.caption("Leaving out keeps those known not to match. “Or these” widens the last filter.")
    if not (keep or leave_out or widen):
        return
    if new is None:
        elements.notes(["There is no filter to add yet. Fill it in above."], "info")
    elif widen:
        _add(cohort.steps[:-1], cohort.steps[-1] | new)
    else:
        _add(cohort.steps, new if keep else ~new)


def _add(steps: tuple[Filter, ...], last: Filter) -> None:
    try:
        current_cohort.change(Cohort((*steps, last)))
    except OncohortError as error:
        elements.notes([str(error)])
        return
    st.session_state["n_filters_added"] = st.session_state.get("n_filters_added", 0) + 1
    st.rerun()


def _key(*names: str) -> str:
    """A new key empties an input, once its filter has been added."""
    return "-".join([*names, str(st.session_state.get("n_filters_added", 0))])


def _genes(snapshot: Snapshot) -> Filter | None:
    options = snapshot.remembered(choices.genes) + snapshot.remembered(pathway_queries)
    typed = choose_genes(options, placeholder="A symbol, or KRAS: G12C", key=_key("genes"))
    genes = [_symbol(snapshot, name) for name in typed if not snapshot.remembered(stands_for_query, name)]
    queries: list[Filter] = [
        Alterations(name) for name in typed if snapshot.remembered(stands_for_query, name)
    ]
    # So that an unknown name shows here, before the filter is added.
    Cohort(tuple(queries)).evaluated(snapshot.connection)
    if queries and not genes:
        return _joined(queries)
    alteration = st.selectbox("Alteration", list(ALTERATIONS), format_func=lambda a: sentence(ALTERATIONS[a]))
    changes = []
    if len(genes) == 1 and alteration == "mutation":
        changes = st.multiselect(
            "Protein changes",
            snapshot.remembered(choices.protein_changes, genes[0]),
            accept_new_options=True,
            select_all=False,
            placeholder="Any; or as in G12C, or G12",
            key=_key("changes", genes[0]),
        )
    return _joined([*(Gene(gene, alteration, tuple(changes)) for gene in genes), *queries])


def _joined(filters: list[Filter]) -> Filter | None:
    if len(filters) < 2:
        return next(iter(filters), None)
    joins = {"Any of them": or_, "All of them": and_}
    return reduce(joins[st.radio("In", list(joins), horizontal=True)], filters)


def _symbol(snapshot: Snapshot, typed: str) -> str:
    if symbol := snapshot.remembered(choices.gene_symbol, typed):
        return symbol
    hint = current_symbol_hint(snapshot.connection, typed)
    raise OncohortError(f"No study has data on a gene '{typed}'.{hint}")


def _field(snapshot: Snapshot) -> Filter | None:
    fields = snapshot.remembered(choices.fields)
    name = st.selectbox("Field", fields, format_func=lambda name: column_of(name).label)
    if snapshot.remembered(column_types)[name] == "number":
        return Field(name, **limits) if (limits := _limits(name)) else None
    label = snapshot.study_label if name == "study_id" else partial(value_label, name)
    options = snapshot.remembered(choices.field_values, name)
    values = st.multiselect("Values", options, format_func=label, key=_key("field", name))
    return Field(name, tuple(values)) if values else None


def _typed(snapshot: Snapshot) -> Filter | None:
    text = st.text_input("Filter", placeholder="As in age_years >= 65", max_chars=2000, key=_key("typed"))
    if not text.strip():
        return None
    found = resolve_filter(snapshot.connection, text)
    Cohort((found,)).evaluated(snapshot.connection)  # So that a mistake shows here, before it is added.
    return found


def _attribute(snapshot: Snapshot) -> Filter | None:
    attributes = snapshot.remembered(choices.attributes)
    name = st.selectbox("Attribute", list(attributes), format_func=lambda name: attributes[name][0])
    if attributes[name][1] and (limits := _limits(name)):
        return Attribute(name, **limits)
    options = snapshot.remembered(choices.attribute_values, name)
    label = "Or exact values" if attributes[name][1] else "Values"
    values = st.multiselect(label, options, accept_new_options=True, key=_key("attribute", name))
    return Attribute(name, tuple(values)) if values else None


def _expression(snapshot: Snapshot) -> Filter | None:
    typed = st.text_input("Gene", placeholder="Such as CD274").strip()
    scale = st.selectbox("Scale", list(SCALES), format_func=lambda scale: sentence(SCALES[scale][0]))
    limits = _limits("expression")
    return Expression(_symbol(snapshot, typed), scale, **limits) if typed and limits else None


def _score(snapshot: Snapshot) -> Filter | None:
    score = choose_score(snapshot.remembered(scored_sets), lambda name: {"key": _key(name)})
    elements.caption("A mean z-score is 0 at its study's mean. A rank score lies between -0.5 and 0.5.")
    return _limited(snapshot, score, "score")


def _signature(snapshot: Snapshot) -> Filter | None:
    signature = choose_signature(snapshot.remembered(fitted_signatures), lambda name: {"key": _key(name)})
    elements.caption("A share of the sample's substitutions, from 0 to 1.")
    return _limited(snapshot, signature, "signature")


def _limited(snapshot: Snapshot, variable: Variable, name: str) -> Filter | None:
    if not (limits := _limits(name)):
        return None
    found = variable.limited(**limits)
    Cohort((found,)).evaluated(snapshot.connection)  # So that a mistake shows here, before it is added.
    return found


def _treatment(snapshot: Snapshot) -> Filter | None:
    options = snapshot.remembered(choices.treatments)
    names = st.multiselect("Name contains", options, accept_new_options=True, key=_key("treatments"))
    return Treatment(tuple(names)) if names else None


def _prediction(snapshot: Snapshot) -> Filter:
    model = st.selectbox("Model", snapshot.remembered(choices.models))
    limits = _limits("probability")
    elements.caption("A probability from 0 to 1. With no limit: above the outcome's rate in training.")
    return Prediction(model, **limits)


def _saved(snapshot: Snapshot) -> Filter | None:
    saved = saved_cohorts(snapshot.workspace)
    return _joined(
        [Within(saved[name]) for name in st.multiselect("Cohorts", list(saved), key=_key("saved"))]
    )


def _pasted(snapshot: Snapshot) -> Filter | None:
    text = st.text_area("Patient or sample IDs", placeholder="One a line, or with commas", key=_key("ids"))
    if not text.strip():
        return None
    ids, unknown = snapshot.remembered(match_ids, text)
    elements.caption(f"{len(ids.ids):,} of {counted(len(ids.ids) + len(unknown), 'ID')} matched.")
    unmatched.show(unknown)
    # The filter keeps the misses, so that every page and report can tell of them.
    return Ids((*ids.ids, *unknown)) if ids.ids else None


def _limits(name: str) -> dict[str, Any]:
    limits = {}
    for side, kinds in {"Lower": ["at_least", "above"], "Upper": ["below", "at_most"]}.items():
        words, number = st.columns(2, gap="xsmall")
        kind = words.selectbox(
            f"Kind of {side.lower()} limit",
            kinds,
            format_func=lambda kind: sentence(COMPARISONS[kind][1]),
            label_visibility="collapsed",
        )
        limits[kind] = number.number_input(
            f"{side} limit",
            value=None,
            format="%g",
            placeholder="No limit",
            label_visibility="collapsed",
            key=_key(side, name),
        )
    return {kind: limit for kind, limit in limits.items() if limit is not None}
