"""An analyst's expression matrix, with samples in its columns or in its rows."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.text.wording import some_of
from oncohort.orchestration.contracts.landing import Landing
from oncohort.orchestration.contracts.vocabulary import column_key
from oncohort.orchestration.formats.expression import Matrix, read_values
from oncohort.orchestration.formats.numbers import UnreadNumbers
from oncohort.orchestration.formats.sheets import LooseTable
from oncohort.orchestration.formats.text import stream_lines
from oncohort.orchestration.formats.totals import is_total, report_totals
from oncohort.orchestration.formats.workbooks import WORKBOOK_SUFFIXES, workbook_sheets

_SYMBOL_COLUMNS = ["Hugo_Symbol", "Gene_Symbol", "Symbol", "gene_name", "Gene"]
_NOT_VALUES = r"(ENTREZ|ENSEMBL|GENE)(_GENE)?_?ID|(GENE_)?LENGTH|CHR|START|END|STRAND"


class SampleNames:
    """What a file may call a study's samples.

    Args:
        names: Mappings from a name to a sample's ID, the surest first.
    """

    def __init__(self, *names: Mapping[str, str]) -> None:
        self._exact = {name: sample for group in reversed(names) for name, sample in group.items()}
        self._loose = {column_key(name): sample for name, sample in self._exact.items()}

    def find(self, name: str) -> str | None:
        """The sample with this name, even in R's spelling (`X17`) or with a suffix (`Pt1.baseline`)."""
        key = column_key(name)
        spellings = [key, key.removeprefix("X"), key[:15] if key.startswith("TCGA_") else key]
        stem = column_key(re.split(r"[._]", name)[0])
        return self._exact.get(name) or next(filter(None, map(self._loose.get, [*spellings, stem])), None)

    def match(self, names: Iterable[str]) -> dict[str, str]:
        """The sample of each name that has one. Of two for one sample, the exact or first is kept."""
        by_sample: dict[str, str] = {}
        for name in sorted(names, key=lambda name: name not in self._exact):
            if sample := self.find(name):
                by_sample.setdefault(sample, name)
        return {name: sample for sample, name in by_sample.items()}


def read_user_matrix(file: Path, samples: SampleNames, landing: Landing, prefix: str | None = None) -> Matrix:
    """The values of the study's samples. Their names show whether they are rows or columns.

    With a prefix, the samples are rows, and only the columns whose names start with it are genes.
    """
    is_workbook = file.suffix.lower() in WORKBOOK_SUFFIXES
    name, lines = next(workbook_sheets(file)) if is_workbook else ("", stream_lines(file, str(file)))
    table = LooseTable(f"{file} {name}".strip(), lines, _above_numbers, "header above rows of numbers")
    label_at = 0 if prefix else table.position(*_SYMBOL_COLUMNS) or 0
    positions = [
        at
        for at, column in enumerate(table.columns)
        if at != label_at and column and not re.fullmatch(_NOT_VALUES, column_key(column))
    ]
    if prefix:
        positions = [at for at in positions if table.columns[at].upper().startswith(prefix.upper())]
        if not positions:
            raise OncohortError(f"No column of {file} starts with '{prefix}': {some_of(table.columns)}.")
    unread = UnreadNumbers(table.name)
    matrix = read_values(table, label_at, positions, unread, skip_text_columns=True)
    unread.report(landing)
    numeric = np.flatnonzero(np.isfinite(matrix.values).any(axis=0))
    matrix = Matrix(matrix.features, [matrix.samples[at] for at in numeric], matrix.values[:, numeric])
    if prefix:
        matrix = Matrix(
            [column[len(prefix) :] for column in matrix.samples], matrix.features, matrix.values.T
        )
    elif _share_known(matrix.features, samples) > _share_known(matrix.samples, samples):
        matrix = Matrix(matrix.samples, matrix.features, matrix.values.T)
    matched = samples.match(matrix.samples)
    if not matched:
        raise OncohortError(
            f"{file} names none of the study's samples, in its columns ({some_of(matrix.samples)}) "
            f"or in its rows ({some_of(matrix.features)})."
        )
    if twice := [name for name, count in Counter(matrix.samples).items() if count > 1 and name in matched]:
        raise OncohortError(f"{file} has the sample {twice[0]} twice.")
    if others := [name for name in matrix.samples if name not in matched]:
        detail = f"{len(others)} samples of {file.name} match none of the study's, and are left out"
        landing.report("unknown_sample", f"{detail} ({some_of(others)}).")
    if totals := list(filter(is_total, matrix.features)):
        report_totals(totals, file.name, landing)
        genes = [at for at, feature in enumerate(matrix.features) if feature not in totals]
        matrix = Matrix([matrix.features[at] for at in genes], matrix.samples, matrix.values[genes])
    return matrix.of_samples(matched)


def _share_known(names: Sequence[str], samples: SampleNames) -> float:
    return len(samples.match(names)) / max(1, len(names))


def _above_numbers(cells: list[str], below: list[str]) -> float:
    is_aligned = len(below) - len(cells) in {0, 1}
    has_numbers = any(re.fullmatch(r"\s*[-+\u2212]?[\d.,]+([eE][-+]?\d+)?\s*", cell) for cell in below[1:])
    # The names of samples can be numbers too, so it is the first such line that is the header.
    return is_aligned and has_numbers and 2 * sum(bool(cell.strip()) for cell in cells[1:]) >= len(cells) - 1
