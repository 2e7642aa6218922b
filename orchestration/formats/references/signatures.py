"""Mutational signatures as COSMIC lays them out: a row per context, and a column per signature."""

import math
import re
from itertools import product
from pathlib import Path

import pyarrow as pa

from oncohort.analytics.errors import OncohortError
from oncohort.orchestration.formats.numbers import plain_decimals
from oncohort.orchestration.formats.references.rows import Rows, open_table
from oncohort.orchestration.formats.table import Table

_CONTEXTS = {
    f"{before}[{change}]{after}"
    for before, change, after in product("ACGT", ["C>A", "C>G", "C>T", "T>A", "T>C", "T>G"], "ACGT")
}
_LABELS = {
    "context": ["Somatic Mutation Type", "MutationType", "MutationsType", "Context", "Type"],
    "substitution": ["Substitution Type"],
    "trinucleotide": ["SubType", "Trinucleotide"],
}
#: Published probabilities are rounded.
_SUM_TOLERANCE = 0.01


def read_signatures(file: Path) -> Rows:
    table = open_table(file, _LABELS["context"])
    labels = table.positions(_LABELS)
    by_context = _rows_by_context(table, labels)
    # A column with no digit in it holds remarks.
    places = [
        at
        for at, name in enumerate(table.columns)
        if name
        and at not in labels.values()
        and any(re.search(r"\d", cells[at]) for cells in by_context.values())
    ]
    keys = list(product(places, by_context))
    cells = pa.array([by_context[context][at] for at, context in keys], pa.string())
    totals, rows = dict.fromkeys(places, 0.0), []
    for (at, context), cell in zip(keys, plain_decimals(cells, str(file)).to_pylist(), strict=True):
        if not 0 <= (probability := _number(cell)) <= 1:
            raise OncohortError(
                f"{file}: '{cell[:40]}', for {table.columns[at]} at {context}, is no probability."
            )
        totals[at] += probability
        rows.append((table.columns[at], context, repr(probability)))
    for at, total in totals.items():
        if abs(total - 1) > _SUM_TOLERANCE:
            raise OncohortError(
                f"{file}: the probabilities of {table.columns[at]} sum to {total:.3f}, not 1."
            )
    return Rows("signatures", ["signature", "context", "probability"], rows)


def _rows_by_context(table: Table, labels: dict[str, int]) -> dict[str, list[str]]:
    by_context = {}
    for cells in table.rows():
        context = cells[labels["context"]].strip().upper()
        if "[" not in context and "trinucleotide" in labels:
            bases = cells[labels["trinucleotide"]].strip().upper()
            context = f"{bases[:1]}[{context}]{bases[2:]}"
        if context not in _CONTEXTS:
            raise table.error(f"'{context[:40]}' is not one of the 96 substitutions, such as A[C>T]G")
        if context in by_context:
            raise table.error(f"{context} has a second row")
        by_context[context] = cells
    if missing := sorted(_CONTEXTS - by_context.keys()):
        raise OncohortError(
            f"{table.name} lacks {len(missing)} of the 96 substitutions, such as {missing[0]}."
        )
    return by_context


def _number(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return math.nan
