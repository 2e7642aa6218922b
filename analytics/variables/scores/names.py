"""Scores and signatures by the strings that name them, such as score:interferon_gamma or signature:SBS4."""

import re
from collections.abc import Callable
from functools import partial

import duckdb

from oncohort.analytics.cohorts.choices import has_expression
from oncohort.analytics.variables.scores.expression import ByScore
from oncohort.analytics.variables.scores.gene_sets import BUILT_IN, gene_set_names, name_key
from oncohort.analytics.variables.scores.mutational import CAUSES, FIT, BySignature, signature_names
from oncohort.analytics.variables.variable import Variable

#: The variable that a name gives, by what stands before its colon.
BY_PREFIX: dict[str, Callable[..., Variable]] = {
    "score": ByScore,
    "rank_score": partial(ByScore, method="rank"),
    "signature": BySignature,
    "signature_count": partial(BySignature, measure="count"),
}


def scored_sets(connection: duckdb.DuckDBPyConnection) -> list[str]:
    """The gene sets, if any study has values to score them by."""
    return gene_set_names(connection) if has_expression(connection) else []


def fitted_signatures(connection: duckdb.DuckDBPyConnection) -> list[str]:
    """What can follow `signature:`, if signatures are loaded and any call has a context."""
    names = signature_names(connection)
    query = "select 1 from mutations where trinucleotide_change is not null limit 1"
    if not (names and connection.execute(query).fetchall()):
        return []
    return [*(cause for cause, parts in CAUSES.items() if set(parts) <= set(names)), *names, FIT]


def score_hint(text: str) -> str:
    """For the name of a signature or a built-in set without its prefix: a sentence to append to a message."""
    if re.fullmatch(r"SBS\d{1,3}[a-z]?", text, re.IGNORECASE) or text.upper() in map(str.upper, CAUSES):
        return f" A mutational signature is named as in signature:{text}."
    names = [each.name for each in BUILT_IN if name_key(text).removesuffix("SCORE") == name_key(each.name)]
    return f" Did you mean 'score:{names[0]}'?" if names else ""
