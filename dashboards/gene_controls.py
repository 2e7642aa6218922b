"""Choosing genes from a list, or typing a query in their place."""

import re
from typing import Any

import streamlit as st

from oncohort.analytics.cohorts.oql.names import list_hint
from oncohort.analytics.cohorts.oql.parser import is_query
from oncohort.analytics.cohorts.oql.words import is_alteration
from oncohort.analytics.errors import OncohortError

_HELP = (
    "A gene, a gene set, or a query such as `KRAS: G12C`, `STK11: TRUNC HOMDEL`, `EGFR: DRIVER` or "
    "`[MDM2 MDM4]`, in cBioPortal's Onco Query Language."
)


def choose_gene(options: list[str], **widget: Any) -> str:
    """One gene or query."""
    return str(st.selectbox("Gene", options, accept_new_options=True, help=_HELP, **widget)).strip()


def choose_genes(options: list[str], **widget: Any) -> list[str]:
    """Several. A pasted list of symbols counts as each of them."""
    # With "select all", Enter would take every gene that resembles what was typed.
    typed = st.multiselect("Genes", options, accept_new_options=True, select_all=False, help=_HELP, **widget)
    return [name for text in typed for name in _names(text)]


def _names(text: str) -> list[str]:
    if is_query(text):
        return [text]
    words = re.findall(r"[^\s,]+", text)
    if len(words) > 1 and all(map(is_alteration, words[1:])):
        raise OncohortError(f"'{text}' is not a list of genes.{list_hint(text)}")
    return words
