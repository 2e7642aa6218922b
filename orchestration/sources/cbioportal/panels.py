"""Gene panels: which ones a study names, and their genes from files or from the portal's API."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import quote

from oncohort.analytics.errors import did_you_mean
from oncohort.orchestration.contracts import vocabulary
from oncohort.orchestration.contracts.landing import Landing
from oncohort.orchestration.runtime.files import write_text
from oncohort.orchestration.sources.cbioportal.clinical import SAMPLE_ID, open_table
from oncohort.orchestration.sources.cbioportal.folder import StudyFolder, read_properties, split_list
from oncohort.orchestration.sources.download import Downloader, DownloadError


def read_panels(files: Iterable[Path]) -> dict[str, list[str]]:
    """The genes of each panel among these files, by its ID in upper case. A later file wins."""
    panels = {}
    for file in files:
        properties = read_properties(file, str(file))
        if _is_panel(properties):
            panels[properties["stable_id"].upper()] = split_list(properties["gene_list"])
    return panels


def own_panel_files(study: StudyFolder) -> list[Path]:
    named = {data.path for data in study.data_files}
    candidates = [
        file for file in study.files if "panel" in file.name.lower() and file.suffix.lower() == ".txt"
    ]
    return [
        file
        for file in candidates
        if file not in named and _is_panel(read_properties(file, study.name_of(file)))
    ]


def named_panels(study: StudyFolder) -> set[str]:
    """The IDs of the panels that the study's samples were sequenced with."""
    names = {panel for _, _, panel in _assignments(study)}
    names |= set(_sample_column(study, "GENE_PANEL")) | set(_sample_column(study, "SEQ_ASSAY_ID"))
    not_panels = {row["term"] for name in ("null_terms", "exome_terms") for row in vocabulary.seed(name)}
    return {name.strip() for name in names if name.strip().lower() not in {"", "null", *not_panels}}


def land_panels(study: StudyFolder, landing: Landing, extra_files: list[Path]) -> None:
    landing.write_rows("panel_matrix", ["sample_id", "profile", "panel_id"], _assignments(study))
    _report_unknown_profiles(study, landing)
    panels = read_panels([*extra_files, *own_panel_files(study)])
    for panel_id in sorted(set(map(str.upper, named_panels(study))) & panels.keys()):
        genes = panels[panel_id]
        if genes and all(gene.isdecimal() for gene in genes):
            landing.report(
                "panel_not_loaded", f"The panel {panel_id} lists Entrez IDs. Supply it with symbols."
            )
        else:
            landing.write_rows("panel_genes", ["gene"], zip(genes), panel_id=panel_id)


def downloaded_panel_file(folder: Path, panel_id: str) -> Path:
    return folder / f"data_gene_panel_{quote(panel_id, safe='')}.txt"


def download_panel(downloader: Downloader, api: str, panel_id: str, folder: Path) -> None:
    """Keep the API's answer as a panel file, like any other."""
    url = f"{api}/gene-panels/{quote(panel_id, safe='')}"
    reply = downloader.json(url)
    try:
        genes = "\t".join(gene["hugoGeneSymbol"] for gene in reply["genes"])
    except (KeyError, TypeError):
        genes = ""
    if not genes:
        raise DownloadError(f"{url} lists no genes.")
    write_text(downloaded_panel_file(folder, panel_id), f"stable_id: {panel_id}\ngene_list: {genes}\n")


def _report_unknown_profiles(study: StudyFolder, landing: Landing) -> None:
    """A misnamed column would otherwise turn panel samples into exomes without a word."""
    known = {"", "mutations", *(data.stable_id.lower() for data in study.data_files)}
    for data in study.present("panel_matrix"):
        table = open_table(data, SAMPLE_ID)
        for at, name in enumerate(table.columns):
            if at != table.position(*SAMPLE_ID) and name.lower() not in known:
                detail = f"The column {name} of {data.path.name} is not the stable_id of any meta file."
                landing.report("panel_not_loaded", detail + did_you_mean(name, known))


def _is_panel(properties: dict[str, str]) -> bool:
    return "stable_id" in properties and "gene_list" in properties


def _assignments(study: StudyFolder) -> list[tuple[str, str, str]]:
    """Sample, kind of data and panel: from the matrix, else from the `gene_panel` of the meta file."""
    cells = list(_matrix_cells(study))
    in_matrix = {(sample_id, kind) for sample_id, kind, _ in cells}
    for kind in ("mutations", "copy_number", "structural_variants"):
        if panel := next(filter(None, (data.meta.get("gene_panel") for data in study.present(kind))), None):
            others = [sample_id for sample_id in _sample_ids(study) if (sample_id, kind) not in in_matrix]
            cells += [(sample_id, kind, panel) for sample_id in others]
    return cells


def _sample_ids(study: StudyFolder) -> list[str]:
    return list(dict.fromkeys(_sample_column(study, *SAMPLE_ID)))


def _sample_column(study: StudyFolder, *names: str) -> Iterator[str]:
    for data in study.present("samples"):
        table = open_table(data, SAMPLE_ID)
        if (position := table.position(*names)) is not None:
            yield from (cells[position].strip() for cells in table.rows())


def _matrix_cells(study: StudyFolder) -> Iterator[tuple[str, str, str]]:
    """The matrix has a column for the `stable_id` of each profile."""
    kinds = {data.stable_id.lower(): data.kind for data in study.data_files if data.kind and data.stable_id}
    kinds.setdefault("mutations", "mutations")
    for data in study.present("panel_matrix"):
        table = open_table(data, SAMPLE_ID)
        sample_at = table.position(*SAMPLE_ID) or 0
        profiles = {at: kinds[name.lower()] for at, name in enumerate(table.columns) if name.lower() in kinds}
        for cells in table.rows():
            yield from ((cells[sample_at].strip(), kind, cells[at]) for at, kind in profiles.items())
