"""Which genes a platform's probes measure: from GEO's annotation, a SOFT file, or the user's table."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile
from pathlib import Path

from oncohort.orchestration.formats import limits
from oncohort.orchestration.formats.sheets import WORKBOOK_SUFFIXES, sheets
from oncohort.orchestration.formats.table import Table
from oncohort.orchestration.formats.text import stream_lines

_PROBE = [
    "ID",
    "ID_REF",
    "probe_id",
    "Probe Set ID",
    "probeset_id",
    "probeid",
    "probe",
    "GeneID",
    "entrez_id",
]
_SYMBOL = [
    "Gene symbol",
    "Symbol",
    "Hugo_Symbol",
    "hgnc_symbol",
    "GeneSymbol",
    "gene_assignment",
    "ILMN_Gene",
]
_GENE_ID = ["ENTREZ_GENE_ID", "Gene ID", "Gene"]


def read_probe_map(file: Path, platform: str, name: str | None = None) -> dict[str, str]:
    """By probe, its symbols (joined by `///`) or its Entrez ID. Empty if the table names no genes."""
    name = name or str(file)
    lines = next(sheets(file))[1] if file.suffix.lower() in WORKBOOK_SUFFIXES else stream_lines(file, name)
    if (table_lines := _platform_table(iter(lines), platform)) is None:
        return {}
    table = Table(name, table_lines, [_PROBE], may_repeat_columns=True)
    probe_at, gene_at = table.position(*_PROBE), table.position(*_SYMBOL, *_GENE_ID)
    if probe_at is None or gene_at is None:
        return {}
    is_assignment = gene_at == table.position("gene_assignment")
    genes: dict[str, dict[str, None]] = {}
    for cells in table.rows():
        # An assignment reads "transcript // symbol // ...", once for each transcript.
        parts = [part.split("//")[1:2] if is_assignment else [part] for part in cells[gene_at].split("///")]
        symbols = [symbol for part in chain(*parts) if (symbol := part.strip()) not in {"", "---", "NA"}]
        genes.setdefault(cells[probe_at].strip(), {}).update(dict.fromkeys(symbols))
    return {probe: "///".join(symbols) for probe, symbols in genes.items() if symbols}


def _platform_table(lines: Iterator[str], platform: str) -> Iterable[str] | None:
    """The lines of this platform's table in a SOFT file, which can hold several platforms."""
    head = list(islice(lines, limits.LINES_ABOVE_HEADER))
    if not any(line.startswith(("^", "!platform_table_begin")) for line in head):
        return chain(head, lines)
    remaining, current = chain(head, lines), platform
    for line in remaining:
        if named := re.match(r"(?:\^PLATFORM|!Annotation_platform)\s*=\s*(\w+)", line):
            current = named[1]
        elif line.startswith("!platform_table_begin") and current == platform:
            return takewhile(lambda row: not row.startswith("!platform_table_end"), remaining)
        elif line.startswith("^SAMPLE"):
            break
    return None
