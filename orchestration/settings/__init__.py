"""What `oncohort.toml` may hold."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field

from oncohort.orchestration.settings.base import GENE_REFERENCE, Section, SourceSettings, StudyId
from oncohort.orchestration.settings.cbioportal import CBioPortalStudy
from oncohort.orchestration.settings.compute import Compute
from oncohort.orchestration.settings.geo import GeoStudy
from oncohort.orchestration.settings.hgnc import GeneReference
from oncohort.orchestration.settings.models import Models
from oncohort.orchestration.settings.schedule import Schedule
from oncohort.orchestration.settings.services import Network, Services
from oncohort.orchestration.settings.table import TableStudy
from oncohort.orchestration.settings.tcga import TcgaStudy
from oncohort.orchestration.settings.tumors import TumorStudy


def _check_patient(patient: str) -> str:
    if not re.fullmatch(r"[^:]+:.+", patient):
        raise ValueError(f"'{patient}' should read STUDY_ID:PATIENT_ID.")
    return patient


Patient = Annotated[str, AfterValidator(_check_patient)]
Study = Annotated[
    CBioPortalStudy | GeoStudy | TableStudy | TcgaStudy | TumorStudy, Field(discriminator="source")
]


class Persons(Section):
    link_suspected_duplicates: bool = False
    links: list[Annotated[list[Patient], Field(min_length=2)]] = []


class Warehouse(Section):
    #: The one before the current stays for readers who were just opening it.
    keep_releases: int = Field(default=5, ge=2)


class Settings(Section):
    format_version: int = Field(ge=1)
    studies: dict[StudyId, Study] = {}
    gene_reference: GeneReference | None = None
    models: Models
    schedule: Schedule = Schedule()
    persons: Persons = Persons()
    services: Services = Services()
    compute: Compute = Compute()
    network: Network = Network()
    warehouse: Warehouse = Warehouse()

    @property
    def sources(self) -> dict[str, SourceSettings]:
        """All that is landed: the studies, and the gene reference if there is one."""
        return {**self.studies, **({GENE_REFERENCE: self.gene_reference} if self.gene_reference else {})}
