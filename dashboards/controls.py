"""Choices that any page about a set of patients offers. They last while the user visits other pages."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from oncohort.analytics.survival import ByAttribute, ByField, ByGene, ByPrediction, choices
from oncohort.analytics.survival.splits import Split
from oncohort.dashboards.snapshot import Snapshot


def kept(key: str) -> dict[str, Any]:
    """A widget's arguments for keeping its value in the address bar, under this key, and across pages."""
    return {"key": key, "bind": "query-params"}


def choose_studies(snapshot: Snapshot) -> list[str]:
    return st.multiselect(
        "Studies",
        list(snapshot.studies.index),
        default=choices.comparable_studies(snapshot.connection),
        format_func=snapshot.study_label,
        placeholder="Choose studies",
        wrap=True,
        **kept("studies"),
    )


def choose_split(
    snapshot: Snapshot, studies: list[str], kind_box: DeltaGenerator, choice_box: DeltaGenerator
) -> Split | None:
    """A kind of split in one box, and which of that kind in the other. A kind with no choices is left out."""
    connection = snapshot.connection
    kinds: dict[str, tuple[str, Callable[[str], Split], dict[str, str]]] = {
        "Gene": ("Gene", ByGene, {gene: gene for gene in choices.genes(connection, studies)}),
        "Clinical field": ("Field", ByField, choices.fields(connection, studies)),
        "Predicted benefit": ("Model", ByPrediction, {model: model for model in choices.models(connection)}),
        "A study's own attribute": ("Attribute", ByAttribute, choices.attributes(connection, studies)),
    }
    offered = [kind for kind, (_, _, labels) in kinds.items() if labels]
    kind = kind_box.selectbox("Split by", [*offered, "Nothing"], **kept("split"))
    if kind not in kinds:
        return None
    noun, split, labels = kinds[kind]
    return split(
        choice_box.selectbox(noun, list(labels), format_func=labels.__getitem__, **kept(f"split_{noun}"))
    )
