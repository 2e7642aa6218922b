"""Which layout a file of findings has."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.text.wording import some_of
from oncohort.orchestration.formats.findings.changes import Verdict, read_change
from oncohort.orchestration.formats.findings.entries import Findings
from oncohort.orchestration.formats.findings.genes import gene_of_heading
from oncohort.orchestration.formats.findings.long_list import read_lists, roles
from oncohort.orchestration.formats.findings.matrix import has_samples_in_columns, read_matrix
from oncohort.orchestration.formats.sheets import fitting_sheets

_WANTED = "header with an ID, a gene and a change, nor one with genes or the study's samples"
#: The least fit of a list's header, without and with a column of genes. That of a matrix is below both.
_LIST, _LIST_WITH_GENES = 1, 10
#: A wide matrix shows what it is in its first columns.
_COLUMNS_JUDGED = 200


def read_findings(file: Path, is_sample: Callable[[str], bool]) -> Findings:
    """`is_sample` tells whether a name is that of one of the study's samples or patients."""
    is_sample = cache(is_sample)
    fit = partial(_fit, is_sample=is_sample)
    tables = fitting_sheets(file, None, fit, _WANTED, may_repeat_columns=True)
    fits = {name: fit(table.columns, []) for name, table in tables.items()}
    best = max(fits.values())
    if best >= _LIST:
        least = _LIST_WITH_GENES if best >= _LIST_WITH_GENES else _LIST
        return read_lists([tables[name] for name in tables if fits[name] >= least], is_sample)
    if len(likely := [name for name in tables if fits[name] == best]) > 1:
        raise OncohortError(
            f"{file} has several matrices ({some_of(likely)}). Save one as a file of its own."
        )
    return read_matrix(tables[likely[0]], is_sample)


def _fit(cells: list[str], below: list[str], is_sample: Callable[[str], bool]) -> float:
    cells = [cell.strip() for cell in cells[:_COLUMNS_JUDGED]]
    if sum(map(bool, cells)) < 2 - (not cells[0]) or len(cells) < 2 or cells[0].startswith("##"):
        return 0
    if has_samples_in_columns(cells, is_sample) and not is_sample(cells[0]):
        n_names = sum(map(is_sample, set(cells[1:])))
        return n_names / (n_names + 1)
    if is_sample(cells[0]):
        return 0
    genes = {gene for gene in map(gene_of_heading, cells[1:]) if gene}
    # `WT` and `G12C` look like symbols too.
    genes = {gene for gene in genes if read_change(gene, "") is Verdict.UNREAD}
    found = roles(cells)
    if "gene" in found:
        return _LIST_WITH_GENES + len(found)
    if "change" in found and sum(gene.isupper() for gene in genes) < len(cells) / 2:
        return _LIST + len(found)
    return len(genes) / (len(genes) + 1)
