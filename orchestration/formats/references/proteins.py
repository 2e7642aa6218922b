"""Pfam's domains of a proteome, and UniProt's table of genes and lengths, which names their proteins."""

import re
from contextlib import closing
from itertools import islice
from pathlib import Path

from oncohort.analytics.errors import OncohortError
from oncohort.orchestration.formats.references.rows import Rows, checked_count, open_table
from oncohort.orchestration.formats.text import limited_lines

_UNIPROT = {
    "accession": ["Entry", "Accession"],
    "length": ["Length"],
    "gene": ["Gene Names (primary)", "Gene"],
}
#: Pfam's columns: the protein, its alignment's range, its envelope's range, the family and its name.
_PFAM_ROW = re.compile(r"(\S+)\s+\d+\s+\d+\s+(\d{1,6})\s+(\d{1,6})\s+PF[\d.]+\s+(\S+)(?:\s+\S+){7}\s*")


def read_domains_or_proteins(file: Path) -> Rows:
    return _read_pfam(file) if is_pfam(file) else _read_uniprot(file)


def is_pfam(file: Path) -> bool:
    with closing(limited_lines(file, str(file))) as lines:
        return any("<seq id>" in line or _PFAM_ROW.fullmatch(line) for line in islice(lines, 50))


def _read_pfam(file: Path) -> Rows:
    rows = []
    for number, line in enumerate(limited_lines(file, str(file)), start=1):
        if line.strip() and not line.startswith("#"):
            if not ((row := _PFAM_ROW.fullmatch(line)) and int(row[2]) <= int(row[3])):
                raise OncohortError(f"{file}, line {number}: this is no row of a Pfam proteome file.")
            rows.append(row.groups())
    return Rows("protein_domains", ["accession", "protein_start", "protein_end", "name"], rows)


def _read_uniprot(file: Path) -> Rows:
    try:
        table = open_table(file, *_UNIPROT.values())
    except OncohortError as error:
        raise OncohortError(f"{error} It is neither UniProt's table nor Pfam's proteome file.") from None
    rows = []
    for accession, cell, genes in table.select(_UNIPROT)[1]:
        length = checked_count(table, cell, "the length of a protein")
        rows += [(accession, length, gene) for gene in genes.split(";") if gene.strip()]
    return Rows("proteins", list(_UNIPROT), rows)
