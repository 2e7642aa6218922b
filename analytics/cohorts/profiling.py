"""SQL for whether a gene was profiled, from the macros that the marts are built with.

`sample` names a relation with `study_id`, `panel_id` and `is_sequenced`, and `gene` is SQL for a symbol.
"""

from functools import cache
from importlib.resources import files
from typing import Any


def is_profiled(sample: str, gene: str) -> str:
    """Whether a mutation of the gene would have been seen in the sample, which must have a `sample_id`."""
    return str(_macros("profiling").is_profiled(sample, gene, "panel_genes", "unread_genes"))


def is_assayed(sample: str, gene: str) -> str:
    """For counting by assay: the samples profiled are those assayed, less the rows of `unread_genes`."""
    return str(_macros("profiling").is_assayed(sample, gene, "panel_genes"))


def is_profiled_for(kind: str, sample: str, gene: str) -> str:
    """Whether the gene's 'copy_number' or 'fusion' would have been seen in the sample."""
    return str(_macros("profiling").is_profiled_for(kind, sample, gene, "panel_genes", "profiled_samples"))


def assay_covers(sample: str, gene: str) -> str:
    """Whether the sample's assay includes the gene, even if the sample has no mutation data."""
    return str(_macros("profiling").assay_covers(sample, gene, "panel_genes"))


def one_letter_protein_change(text: str) -> str:
    """SQL that spells a protein change as `mutations` does."""
    return str(_macros("proteins").one_letter_protein_change(text))


@cache
def _macros(name: str) -> Any:
    import jinja2  # Here, because `connect()` imports this module and must be quick.

    file = files("oncohort.dbt_project") / "macros" / f"{name}.sql"
    return jinja2.Template(file.read_text(encoding="utf-8")).module
