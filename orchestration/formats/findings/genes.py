"""The genes that a report names."""

import re
from functools import cache, lru_cache

from oncohort.orchestration.contracts.vocabulary import fields_of, seed
from oncohort.orchestration.formats.findings.words import SYMBOL

#: Reports list these among their genes.
_MARKER = re.compile(
    r"(b?tmb|msi|mss|hrd|g?loh|mmr|tumou?r (mutation\w*|fraction|purity)|microsatellite)\b.*", re.IGNORECASE
)
_SYMBOL = re.compile(rf"{SYMBOL}([-.][A-Za-z0-9]+)*")
_STATUS = re.compile(r"[ _.-]((mut|mutation|mutated|mutant)([ _.-]?status)?|status)$", re.IGNORECASE)


def current_symbol(name: str) -> str:
    """In upper case, and ERBB2 for HER2. Curation does the rest, with HGNC if it is loaded."""
    return _other_names().get(name.upper(), name.upper())


def is_symbol(name: str) -> bool:
    return _SYMBOL.fullmatch(name) is not None


def is_date(name: str) -> bool:
    """As `2-Sep`, which a spreadsheet makes of SEPT2. Curation knows which genes that leaves in doubt."""
    return re.fullmatch(r"\d{1,2}-(Feb|Mar|Apr|Sep|Oct|Nov|Dec)", name, re.IGNORECASE) is not None


def is_marker(name: str) -> bool:
    return _MARKER.fullmatch(name) is not None


@lru_cache(maxsize=65_536)
def gene_of_heading(heading: str) -> str | None:
    """KRAS for `KRAS` or `KRAS_mut`, as it is spelled there, and None for `Age`."""
    name = _STATUS.sub("", heading.strip())
    is_known = current_symbol(name) in _roles() and name.upper() == current_symbol(name)
    return name if is_known or (is_symbol(name) and not is_marker(name) and not fields_of(name)) else None


def cancer_genes_in(text: str) -> list[str]:
    return sorted(_roles().keys() & map(current_symbol, re.findall(r"[A-Z][A-Z0-9]+", text)))


def is_only(role: str, gene: str) -> bool:
    """Whether the gene is known as an `oncogene` or as a `suppressor`, and not as both."""
    return _roles().get(gene) == {role}


@cache
def _roles() -> dict[str, set[str]]:
    return {
        row["gene"]: {role for role in ("oncogene", "suppressor") if row[f"is_{role}"] == "true"}
        for row in seed("known_gene_roles")
    }


@cache
def _other_names() -> dict[str, str]:
    renames = {row["old_symbol"].upper(): row["gene"].upper() for row in seed("gene_renames")}
    return renames | {row["name"]: row["gene"] for row in seed("everyday_gene_names")}
