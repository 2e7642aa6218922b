"""The genes that each sample of a table was tested for."""

from pathlib import Path
from typing import NamedTuple

from oncohort.analytics.errors import OncohortError
from oncohort.orchestration.contracts import vocabulary
from oncohort.orchestration.contracts.landing import Landing
from oncohort.orchestration.contracts.vocabulary import column_key
from oncohort.orchestration.formats.gene_lists import panel_id_of, read_gene_list
from oncohort.orchestration.settings.rules import StudyRules
from oncohort.orchestration.sources.table.own_table import OwnTable

#: A gene list, a folder of them, one of `PANEL_WORDS`, or nothing.
StatedPanel = Path | str | None


class Panel(NamedTuple):
    panel_id: str
    #: None for an exome, and empty if they are unknown.
    genes: tuple[str, ...] | None


def panel_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return sorted(file for file in path.iterdir() if file.is_file() and not file.name.startswith("."))


def named_panels(table: OwnTable, rules: StudyRules) -> list[str]:
    """For each sample, the panel that the table names, or ''."""
    mapped = rules.columns.get("gene_panel")
    for at, name in enumerate(table.columns):
        is_usual = any(row["field"] == "gene_panel" for row in vocabulary.fields_of(name))
        if is_usual if mapped is None else column_key(name) == column_key(mapped):
            return ["" if vocabulary.is_null(cell) else cell.upper() for cell in table.column(at)]
    return [""] * len(table.sample_ids)


def panels_from(path: Path, table: OwnTable, rules: StudyRules) -> dict[str, Panel]:
    """By sample. In a folder, a panel's file has the name that the table gives it."""
    if not path.is_dir():
        return dict.fromkeys(table.sample_ids, Panel(panel_id_of(path), tuple(read_gene_list(path))))
    names, files = named_panels(table, rules), {column_key(panel_id_of(f)): f for f in panel_files(path)}
    if not any(names):
        raise OncohortError(
            f"{path} is a folder, but no column names each sample's panel. Give one with --map COLUMN=panel."
        )
    exomes = {row["term"].upper() for row in vocabulary.seed("exome_terms")}
    panels = {name: Panel(name or "NOT_STATED", None if name in exomes else ()) for name in set(names)}
    for name in panels.keys() - exomes:
        if file := files.get(column_key(name)):
            panels[name] = Panel(name, tuple(read_gene_list(file)))
    return {sample_id: panels[name] for sample_id, name in zip(table.sample_ids, names, strict=True)}


def land_panels(panels: dict[str, Panel], landing: Landing) -> None:
    """`panels` are by sample."""
    for panel in {panel.panel_id: panel for panel in panels.values()}.values():
        landing.write_rows("panel_genes", ["gene"], zip(panel.genes or ()), panel_id=panel.panel_id)
    rows = ((sample_id, panel.panel_id) for sample_id, panel in panels.items())
    landing.write_rows("panel_matrix", ["sample_id", "panel_id"], rows, profile="mutations")
