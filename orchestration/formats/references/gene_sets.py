"""Sets of genes: a GMT file, or a table with a row per set and gene."""

import math
import re
from collections.abc import Iterator
from pathlib import Path

from oncohort.analytics.errors import OncohortError
from oncohort.orchestration.formats.delimiters import best_split
from oncohort.orchestration.formats.references.rows import GENE, Rows, checked_symbol, is_symbol, open_table
from oncohort.orchestration.formats.text import limited_lines

_SET = ["Pathway", "Gene_Set", "gs_name", "Set", "Signature", "Term"]
#: Enrichr's files can have a weight after each gene.
_WEIGHT = re.compile(r",[\d.]+$")


def read_gene_sets(file: Path) -> Rows:
    members = _from_gmt(file) if ".gmt" in file.name.lower() else _from_table(file)
    return Rows("gene_sets", ["gene_set", "gene"], list(dict.fromkeys(members)))


def odd_members(sets: Rows) -> list[str]:
    return sorted({gene for _, gene in sets.rows if gene and not is_symbol(gene)})


def _from_gmt(file: Path) -> Iterator[tuple[str, str]]:
    names: set[str] = set()
    for number, line in enumerate(limited_lines(file, str(file)), start=1):
        # A description can hold any other delimiter.
        split = best_split(line, lambda split: math.inf if split.delimiter == "\t" else len(split.cells))
        name, *others = (cell.strip() for cell in split.cells)
        if name.startswith("#") or not (name or any(others)):
            continue
        genes = [_WEIGHT.sub("", cell) for cell in others[1:] if cell]
        if problem := _problem_of_set(name, genes, names):
            raise OncohortError(f"{file}, line {number}: {problem}.")
        names.add(name.upper())
        yield from ((name, gene.upper()) for gene in genes)


def _problem_of_set(name: str, genes: list[str], earlier_names: set[str]) -> str | None:
    if not (name and genes):
        return "a line of a GMT file has a name, a description, and then genes, with tabs between them"
    if name.upper() in earlier_names:
        return f"a second set is named {name[:80]}"
    # Published libraries have the odd clone name or date. It stays in its set, as a gene that is never found.
    unread = [gene for gene in genes if not is_symbol(gene)]
    if len(unread) > len(genes) / 2:
        hint = ". Use the file of symbols, not that of Entrez IDs" if unread[0].isdecimal() else ""
        return f"{unread[0][:40]!r} is not a gene symbol{hint}"
    return None


def _from_table(file: Path) -> Iterator[tuple[str, str]]:
    try:
        table = open_table(file, _SET, GENE)
    except OncohortError as error:
        raise OncohortError(f"{error} If it is a GMT file, its name must end in .gmt.") from None
    for name, gene in table.select({"gene_set": _SET, "gene": GENE})[1]:
        if not name.strip():
            raise table.error(f"{gene[:40]} is in no set")
        yield name.strip(), checked_symbol(table, gene)
