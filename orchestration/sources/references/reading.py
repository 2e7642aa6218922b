"""Which reader a reference has, and how its files stand beside each other."""

import re
from collections.abc import Callable
from pathlib import Path

from oncohort.analytics.errors import OncohortError
from oncohort.orchestration.formats.references.gene_roles import read_gene_roles
from oncohort.orchestration.formats.references.gene_sets import read_gene_sets
from oncohort.orchestration.formats.references.hotspots import read_hotspots
from oncohort.orchestration.formats.references.oncotree import read_oncotree
from oncohort.orchestration.formats.references.proteins import is_pfam, read_domains_or_proteins
from oncohort.orchestration.formats.references.rows import Rows
from oncohort.orchestration.formats.references.signatures import read_signatures

_READERS: dict[str, Callable[[Path], Rows]] = {
    "hotspots": read_hotspots,
    "oncotree": read_oncotree,
    "gene_roles": read_gene_roles,
    "pathways": read_gene_sets,
    "gene_sets": read_gene_sets,
    "domains": read_domains_or_proteins,
    "signatures": read_signatures,
}


def read_file(reference: str, file: Path) -> Rows:
    found = _READERS[reference](file)
    if not found.rows:
        raise OncohortError(f"{file} lists no {found.table.replace('_', ' ')}.")
    return found


def collection_of(reference: str, file: Path) -> str | None:
    """What `gene_sets.collection` says of the file's sets."""
    if reference != "gene_sets":
        return "pathways" if reference == "pathways" else None
    name = re.sub(r"(?i)(\.(gmt|txt|tsv|csv|xlsx|gz))+$", "", file.name)
    return file.name if name.lower() == "pathways" else name


def part_of(reference: str, file: Path) -> str:
    """A reference has one file for each part, so another file of that part replaces it."""
    if reference == "domains":
        return "Pfam" if is_pfam(file) else "UniProt"
    return collection_of(reference, file) or reference
