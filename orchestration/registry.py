"""Every source of studies and every family of models. A new one is a folder and a line here.

Their modules are loaded on first use, so that a quick command waits for no reader and no learner.
"""

from dataclasses import dataclass
from importlib import import_module
from typing import Any


@dataclass(frozen=True)
class Folder:
    """A package below `oncohort.orchestration`, and by module the class or function that it provides."""

    package: str
    provides: dict[str, str]

    def load(self, module: str) -> Any:
        found = import_module(f"oncohort.orchestration.{self.package}.{module}")
        return getattr(found, self.provides[module])


def _source(folder: str, settings: str, source: str, command: str) -> Folder:
    return Folder(f"sources.{folder}", {"settings": settings, "source": source, "command": command})


def _family(folder: str, settings: str, trainer: str, prediction: str) -> Folder:
    return Folder(f"models.{folder}", {"settings": settings, "trainer": trainer, "prediction": prediction})


#: By the `source` of a study's settings.
SOURCES = {
    "cbioportal": _source("cbioportal", "CBioPortalStudy", "CBioPortalSource", "cbioportal"),
    "tcga": _source("tcga", "TcgaStudy", "TcgaSource", "tcga"),
    "geo": _source("geo", "GeoStudy", "GeoSource", "geo"),
    "table": _source("table", "TableStudy", "TableSource", "table"),
    "tumors": _source("tumors", "TumorStudy", "TumorSource", "tumors"),
    "hgnc": _source("hgnc", "GeneReference", "HgncSource", "hgnc"),
    "reference": Folder("sources.references", {"source": "ReferenceSource", "command": "reference"}),
}
#: What `oncohort add reference` takes.
REFERENCES = ("hotspots", "oncotree", "gene_roles", "pathways", "gene_sets", "domains", "signatures")
FAMILIES = {
    "patient": _family("patient", "PatientModel", "PatientTrainer", "predict_patients"),
    "rules": _family("rules", "RulesModel", "RulesTrainer", "predict_samples"),
    "somatic": _family("somatic", "SomaticModel", "SomaticTrainer", "point_to_classify"),
}
