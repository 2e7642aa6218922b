"""Cancer Hotspots' table, or any list of genes and residues."""

import re
from pathlib import Path

from oncohort.orchestration.formats.references.rows import (
    GENE,
    Rows,
    checked_count,
    checked_symbol,
    open_table,
)

_COLUMNS = {"gene": GENE, "site": ["Residue", "Codon", "Site"], "n_samples": ["Tumor_Count", "n_samples"]}
_SITE = re.compile(r"[A-Z*]\d{1,5}|(\d{1,5})(?:-(\d{1,5}))?", re.ASCII)


def read_hotspots(file: Path) -> Rows:
    table = open_table(file, _COLUMNS["gene"], _COLUMNS["site"])
    columns, selected = table.select(_COLUMNS)
    rows = []
    for gene, cell, *counts in selected:
        site = _SITE.fullmatch(cell.strip().upper())
        if not site or (site[2] and int(site[2]) < int(site[1])):
            raise table.error(f"'{cell[:40]}' is no residue (G12), splice site (X1010) or region (745-759)")
        counts = [checked_count(table, count, "a count of tumors") for count in counts]
        rows.append((checked_symbol(table, gene), site[0], *counts))
    return Rows("hotspots", columns, rows)
