"""Which studies the demo has, who is in them, and where their files go."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from oncohort.orchestration.demo import gdc, geo, studies, tumor_only
from oncohort.orchestration.demo.cbioportal import panel_file
from oncohort.orchestration.demo.files import write_folder, write_tarball
from oncohort.orchestration.demo.genes import OLD_SYMBOLS, gene_panels
from oncohort.orchestration.demo.population import Population, simulate_population

DEFAULT_SEED = 1


@dataclass(frozen=True)
class DemoStudy:
    """A simulated study on disk, ready to be added as a source."""

    study_id: str
    #: Its table in the settings, with files as paths.
    entry: dict[str, Any]


@dataclass(frozen=True)
class DemoSizes:
    """Patients per study."""

    panel: int = 340
    exome: int = 160
    clinic: int = 260
    melanoma: int = 140
    tcga: int = 80
    geo: int = 50
    vcfs: int = 60
    #: Of the clinic's patients, those who are in the panel study under the same ID.
    shared_by_id: int = 30
    #: Of the exome patients, those who are in the panel study under another ID.
    hidden_duplicates: int = 4


DEFAULT_SIZES = DemoSizes()


def write_demo_studies(
    folder: Path, seed: int = DEFAULT_SEED, sizes: DemoSizes = DEFAULT_SIZES
) -> list[DemoStudy]:
    """Write the simulated studies under `folder`. The same arguments give the same bytes."""
    rng = np.random.default_rng(seed)
    exome_end = sizes.panel + sizes.exome - sizes.hidden_duplicates
    lung = simulate_population(exome_end + sizes.clinic - sizes.shared_by_id, rng)
    persons = list(lung.patients.index)
    in_panel = persons[: sizes.panel]
    shared = in_panel[: sizes.shared_by_id]
    # The last patient is left out: the panel study hides that one's age and calls.
    duplicates = _most_recognizable(lung, in_panel[sizes.shared_by_id : -1], sizes.hidden_duplicates)

    panel = studies.panel_study(lung, in_panel, rng)
    exome = studies.exome_study(lung, persons[sizes.panel : exome_end] + duplicates, rng)
    clinic = studies.clinic_study(lung, shared + persons[exome_end:], rng)
    melanoma = studies.melanoma_study(
        simulate_population(sizes.melanoma, rng, cancer_type="melanoma", immunotherapy=False), rng
    )

    panels = write_folder(folder / "gene_panels", _panel_files())
    tarball = write_tarball(folder / f"{exome.study_id}.tar.gz", exome.study_id, exome.files)
    for study in (panel, clinic, melanoma):
        write_folder(folder / study.study_id, study.files)
    surgical = simulate_population(sizes.tcga, rng, immunotherapy=False)
    project = write_folder(folder / gdc.PROJECT, gdc.project_files(surgical, rng))
    series = write_folder(folder / geo.ACCESSION, geo.series_files(sizes.geo, rng))
    vcfs = write_folder(folder / tumor_only.STUDY_ID, tumor_only.cohort_files(sizes.vcfs, rng))
    treated = {"source": "cbioportal", "immunotherapy": True}
    of_lung = {"simulated": True, "cancer_type": "nsclc"}
    return [
        DemoStudy(panel.study_id, treated | {"path": folder / panel.study_id, "panels": panels}),
        DemoStudy(exome.study_id, treated | {"path": tarball}),
        DemoStudy(clinic.study_id, treated | {"path": folder / clinic.study_id, "panels": panels}),
        DemoStudy(melanoma.study_id, {"source": "cbioportal", "path": folder / melanoma.study_id}),
        DemoStudy(gdc.PROJECT, {"source": "tcga", "path": project} | of_lung),
        DemoStudy(
            geo.ACCESSION, {"source": "geo", "path": series, "columns": {"sample_class": "tissue"}} | of_lung
        ),
        DemoStudy(
            tumor_only.STUDY_ID,
            {"source": "tumors", "path": vcfs / "samples.csv", "simulated": True, "cancer_type": "bladder"},
        ),
    ]


def _most_recognizable(lung: Population, persons: list[int], n: int) -> list[int]:
    """The persons easiest to spot as duplicates: an exact age, and the most calls on every panel."""
    calls = lung.calls[lung.calls["gene"].isin(gene_panels()["SIMPANEL_V1"])]
    n_calls = calls["person"].value_counts().reindex(persons, fill_value=0)
    return list(n_calls[lung.patients.loc[persons, "age_years"] <= 89].nlargest(n).index)


def _panel_files() -> dict[str, str]:
    panels = gene_panels()
    panels["SIMPANEL_V1"] = [OLD_SYMBOLS.get(gene, gene) for gene in panels["SIMPANEL_V1"]]
    return {f"data_gene_panel_{name.lower()}.txt": panel_file(name, genes) for name, genes in panels.items()}
