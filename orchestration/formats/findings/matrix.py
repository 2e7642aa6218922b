"""Findings as a matrix, with the samples in its rows or in its columns."""

import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.text.wording import some_of
from oncohort.orchestration.contracts import vocabulary
from oncohort.orchestration.contracts.landing import Note
from oncohort.orchestration.formats.batches import batches
from oncohort.orchestration.formats.findings.changes import (
    CopyNumber,
    Reading,
    Verdict,
    plain_verdict,
    read_change,
)
from oncohort.orchestration.formats.findings.entries import Entry, Findings, distinct
from oncohort.orchestration.formats.findings.genes import current_symbol, gene_of_heading
from oncohort.orchestration.formats.table import Table
from oncohort.orchestration.formats.totals import is_total, is_total_as_id

_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?([eE][-+]?\d{1,2})?")


def has_samples_in_columns(header: list[str], is_sample: Callable[[str], bool]) -> bool:
    names = set(filter(None, map(str.strip, header[1:])))
    return 2 * sum(map(is_sample, names)) >= len(names) > 0 or sum(map(is_sample, names)) > 2


def read_matrix(table: Table, is_sample: Callable[[str], bool]) -> Findings:
    is_transposed = has_samples_in_columns(table.columns, is_sample)
    label_at = 0 if is_transposed else _id_position(table)
    positions = [at for at, name in enumerate(table.columns) if at != label_at and name]
    labels, texts, cells = _read_cells(table, label_at, positions)
    headings = [table.columns[at] for at in positions]
    names, headings, cells = (headings, labels, cells.T) if is_transposed else (labels, headings, cells)

    genes = _genes(headings)
    rows = [at for at, name in enumerate(names) if name and not is_total_as_id(name)]
    if not genes or not rows:
        raise OncohortError(f"{table.name} names no {'sample' if genes else 'gene'}.")
    cells, names, symbols = cells[np.ix_(rows, list(genes))], [names[at] for at in rows], list(genes.values())
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise OncohortError(f"{table.name} has the sample {twice[0]} twice.")

    used = {int(code): _plain(texts[code]) for code in np.unique(cells)}
    is_copy_number = _holds_copy_numbers(set(used.values()), table.name)
    negatives = [code for code, text in used.items() if plain_verdict(text) is Verdict.NEGATIVE]
    blanks = [code for code, text in used.items() if not text]
    # Beside negatives, a blank is a gap. Without them, it may be either, as an absent row of a list is.
    entries = [
        Entry(names[row], gene, text, _reading(text, gene, is_copy_number))
        for row, column in np.argwhere(~np.isin(cells, negatives or blanks)).tolist()
        for gene, text in [(symbols[column], used[cells[row, column]])]
    ]
    others = [name for at, name in enumerate(headings) if at not in genes and name and not is_total(name)]
    detail = f"What is no gene's symbol in {Path(table.name).name} is left out ({some_of(others)})."
    tested = distinct(symbols) if negatives or not blanks else []
    warnings = [Note("not_a_gene", detail)] if others else []
    return Findings(names, distinct(symbols), tested, entries, True, warnings)


def _id_position(table: Table) -> int:
    found = (vocabulary.id_column(field, table.columns) for field in ("sample_id", "patient_id"))
    return next((table.columns.index(name) for name in found if name), 0)


def _read_cells(table: Table, label_at: int, positions: list[int]) -> tuple[list[str], list[str], np.ndarray]:
    """The rows' labels, the distinct texts, and each cell as the position of its text."""
    labels: list[str] = []
    texts: dict[str, int] = {}
    parts = [np.empty((0, len(positions)), np.int32)]
    for batch in batches(table):
        labels += map(str.strip, batch.columns(label_at).to_pylist())
        encoded: pa.DictionaryArray = pc.dictionary_encode(batch.columns(*positions))
        codes = [texts.setdefault(text.strip(), len(texts)) for text in encoded.dictionary.to_pylist()]
        parts.append(np.array(codes, np.int32)[np.asarray(encoded.indices)].reshape(len(batch), -1))
    return labels, list(texts), np.concatenate(parts)


def _genes(headings: list[str]) -> dict[int, str]:
    """By position. Among symbols in capitals, `Diabetes` is no gene, nor is `Sep2`, which was a date."""
    found = {
        at: name for at, name in enumerate(map(gene_of_heading, headings)) if name and not is_total(name)
    }
    in_capitals = {at: name for at, name in found.items() if name.replace("orf", "").isupper()}
    return {at: current_symbol(name) for at, name in (in_capitals or found).items()}


def _plain(text: str) -> str:
    """`1` for `1.0`."""
    return f"{float(text.replace(',', '.')):g}" if _NUMBER.fullmatch(text) else text


def _holds_copy_numbers(texts: set[str], name: str) -> bool:
    """The numbers are judged together: beside -1, a 1 is a gain and not a mutation."""
    numbers = {float(text) for text in texts if _NUMBER.fullmatch(text)}
    if numbers <= {0, 1}:
        return False
    if (-2 in numbers and numbers <= {-2, -1.5, -1, 0, 1, 2}) or {-1, 2} <= numbers <= {-1, 0, 1, 2}:
        return True
    raise OncohortError(
        f"{name} has the numbers {some_of(f'{number:g}' for number in sorted(numbers))}. A matrix of "
        "findings has 1 and 0 for mutated and not, copy numbers from -2 to 2, or the changes in words."
    )


def _reading(text: str, gene: str, is_copy_number: bool) -> Reading:
    if is_copy_number and _NUMBER.fullmatch(text):
        return (CopyNumber(float(text)),)
    reading = read_change(text, gene)
    return Verdict.NO_RESULT if reading is Verdict.RULED_OUT else reading
