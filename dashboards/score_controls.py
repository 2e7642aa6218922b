"""Choosing a gene set's score or a mutational signature. `keyed` gives an input's options from its name."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from oncohort.analytics.variables import ByScore, BySignature
from oncohort.analytics.variables.scores.expression import MIN_FOUND, Method
from oncohort.analytics.variables.scores.mutational import CAUSES, FIT, MIN_CALLS

SCORE, SIGNATURE = "Gene-set score", "Mutational signature"
_METHODS: dict[str, Method] = {"Mean z-score": "zscore", "Rank in the sample": "rank"}
_LABELS = {cause: f"{cause} ({', '.join(parts)})" for cause, parts in CAUSES.items()}
_LABELS[FIT] = "Quality of the fit (cosine)"


def choose_score(gene_sets: list[str], keyed: Callable[[str], dict[str, Any]]) -> ByScore:
    hint = "Choose a set, or type genes, as in CD8A GZMB PRF1"
    name = st.selectbox("Gene set", gene_sets, accept_new_options=True, help=hint, **keyed("gene_set"))
    method = choose_scoring(keyed)
    hint = "A sample with values of fewer of the set's genes has no score"
    needed = st.number_input(
        "Genes needed, %", 0, 100, int(100 * MIN_FOUND), 10, help=hint, **keyed("needed")
    )
    return ByScore((name,), method, needed / 100)


def choose_scoring(keyed: Callable[[str], dict[str, Any]]) -> Method:
    return _METHODS[st.selectbox("Scored by", list(_METHODS), **keyed("scored_by"))]


def choose_signature(signatures: list[str], keyed: Callable[[str], dict[str, Any]]) -> BySignature:
    name = st.selectbox(
        "Signature",
        signatures,
        format_func=lambda name: _LABELS.get(name, name),
        help=f"Its share of the substitutions, in samples that have {MIN_CALLS} or more",
        **keyed("signature"),
    )
    return BySignature(name)
