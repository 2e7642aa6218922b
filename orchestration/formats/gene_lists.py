"""Lists of genes: typed by hand, saved from a spreadsheet, a cBioPortal panel file, or a GMT file."""

import re
from collections.abc import Iterable
from pathlib import Path

from oncohort.analytics.errors import OncohortError, did_you_mean
from oncohort.orchestration.contracts.landing import Landing
from oncohort.orchestration.contracts.vocabulary import column_key
from oncohort.orchestration.formats.delimiters import COMMENT_STARTS, Split, best_split, split_line
from oncohort.orchestration.formats.sheets import sheets
from oncohort.orchestration.formats.totals import is_total

_HEADERS = {"GENE", "GENES", "SYMBOL", "GENE_SYMBOL", "HUGO_SYMBOL", "GENE_NAME"}


def read_gene_list(file: Path, gene_set: str | None = None) -> list[str]:
    """The genes, each once. Of a GMT file, those of `gene_set`, or else of all its sets."""
    stripped = map(str.strip, next(sheets(file))[1])
    lines = [line for line in stripped if line and not line.startswith(COMMENT_STARTS)]
    if file.suffix.lower() == ".gmt":
        sets = {cells[0]: cells[2:] for cells in (line.split("\t") for line in lines)}
        if gene_set is not None and gene_set not in sets:
            raise OncohortError(f"{file} has no set '{gene_set}'.{did_you_mean(gene_set, sets)}")
        genes = [gene for name, members in sets.items() if gene_set in {None, name} for gene in members]
    elif listed := [line.partition(":")[2] for line in lines if line.lower().startswith("gene_list:")]:
        genes = listed[0].split()
    else:
        column = _column_of_genes(lines)
        genes = re.split(r"[\s,;|\"]+", " ".join(lines)) if column is None else column
    named = (gene for gene in map(str.strip, genes) if gene.strip(":-") and not is_total(gene))
    if not (distinct := list(dict.fromkeys(named))):
        raise OncohortError(f"{file} lists no genes.")
    return distinct


def panel_id_of(file: Path) -> str:
    return file.stem.upper().removeprefix("DATA_GENE_PANEL_")


def land_panel(file: Path, sample_ids: Iterable[str], landing: Landing) -> None:
    """Land a gene list as the panel that these samples were sequenced with."""
    panel_id = panel_id_of(file)
    landing.write_rows("panel_genes", ["gene"], zip(read_gene_list(file)), panel_id=panel_id)
    landing.write_rows("panel_matrix", ["sample_id"], zip(sample_ids), profile="mutations", panel_id=panel_id)


def _column_of_genes(lines: list[str]) -> list[str] | None:
    """The cells below a header such as Gene, if the file has one."""
    for at, line in enumerate(lines):
        header = best_split(line, lambda split: _gene_column(split) is not None)
        if (column := _gene_column(header)) is not None:
            rows = [split_line(row, header.delimiter) for row in lines[at + 1 :]]
            return [cells[column].strip('"') for cells in rows if len(cells) > column]
    return None


def _gene_column(header: Split) -> int | None:
    return next((at for at, cell in enumerate(header.cells) if column_key(cell) in _HEADERS), None)
