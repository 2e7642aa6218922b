"""Oncogenes and tumor suppressors: as IntOGen, the Cancer Gene Census, OncoKB or a user lists them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from oncohort.orchestration.formats.references.rows import GENE, Rows, checked_symbol, open_table
from oncohort.orchestration.formats.table import Table

_ROLE = ["Role", "Role in Cancer", "Gene Type", "OG_TSG"]
_FLAGS = {
    "oncogene": ["Is Oncogene"],
    "suppressor": ["Is Tumor Suppressor Gene", "is_suppressor"],
}
_ROLES_OF_WORD = {
    **dict.fromkeys(["act", "og", "oncogene"], ("oncogene",)),
    **dict.fromkeys(["lof", "tsg", "suppressor", "tumor suppressor", "tumour suppressor"], ("suppressor",)),
    "both": ("oncogene", "suppressor"),
    **dict.fromkeys(["", "na", "unknown", "ambiguous", "neither", "insufficient evidence", "fusion"], ()),
}
_YES, _NO = {"yes", "y", "true", "1"}, {"no", "n", "false", "0", ""}


def read_gene_roles(file: Path) -> Rows:
    """In a table with a row per cohort, most cohorts decide, and a tie gives no role."""
    table = open_table(file, GENE, [*_ROLE, *_FLAGS["oncogene"]], [*_ROLE, *_FLAGS["suppressor"]])
    is_inferred = table.position("Cohort") is not None
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for gene, roles in _from_flags(table) if table.position(*_ROLE) is None else _from_words(table):
        votes[checked_symbol(table, gene)].update(roles)
    rows = []
    for gene, counts in votes.items():
        gain, loss = counts["oncogene"], counts["suppressor"]
        has_roles = (gain > loss, loss > gain) if is_inferred else (gain > 0, loss > 0)
        if any(has_roles):
            rows.append((gene, *map(str, has_roles), str(is_inferred)))
    return Rows("gene_roles", ["gene", "is_oncogene", "is_suppressor", "is_inferred"], rows)


def _from_words(table: Table) -> Iterator[tuple[str, list[str]]]:
    for gene, cell in table.select({"gene": GENE, "role": _ROLE})[1]:
        words = [word.strip() for word in re.split(r"[,;/]| and ", cell.lower().replace("_", " "))]
        if not all(word in _ROLES_OF_WORD for word in words):
            raise table.error(f"the role '{cell[:40]}' is not understood. Write oncogene, suppressor or both")
        yield gene, [role for word in words for role in _ROLES_OF_WORD[word]]


def _from_flags(table: Table) -> Iterator[tuple[str, list[str]]]:
    for gene, *cells in table.select({"gene": GENE, **_FLAGS})[1]:
        flags = [cell.strip().lower() for cell in cells]
        if unread := [flag for flag in flags if flag not in _YES | _NO]:
            raise table.error(f"'{unread[0][:40]}' is neither yes nor no")
        yield gene, [role for role, flag in zip(_FLAGS, flags, strict=True) if flag in _YES]
