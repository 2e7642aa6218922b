"""What `oncohort.toml` may hold."""

import re
from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from oncohort.analytics.errors import did_you_mean
from oncohort.orchestration import vocabulary


def check_study_id(study_id: str) -> str:
    """A study ID names a folder and is part of an address, so it is kept plain."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.+-]{0,127}", study_id):
        raise ValueError(f"'{study_id}' is not a study ID: use letters, digits, '_', '-' and '.'.")
    return study_id


def _check_address(address: str) -> str:
    if not re.fullmatch(r"https?://[^\s/]+\S*", address):
        raise ValueError(f"'{address}' is not an http or https address.")
    return address.rstrip("/")


def _check_patient(patient: str) -> str:
    if not re.fullmatch(r"[^:]+:.+", patient):
        raise ValueError(f"'{patient}' should read STUDY_ID:PATIENT_ID.")
    return patient


StudyId = Annotated[str, AfterValidator(check_study_id)]
Address = Annotated[str, AfterValidator(_check_address)]
FieldName = Annotated[str, AfterValidator(vocabulary.check_field)]
Patient = Annotated[str, AfterValidator(_check_patient)]


class Section(BaseModel):
    """A table of the settings file, in which an unknown key is a typo."""

    model_config = ConfigDict(frozen=True, strict=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, table: Any) -> Any:
        for key in table if isinstance(table, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f"'{key}' is not a setting.{did_you_mean(key, cls.model_fields)}")
        return table


class StudyRules(Section):
    """What the user knows about a study. Each outranks the same rule in the `study_rules` seed."""

    immunotherapy: bool | None = None
    tmb_assay: str | None = None
    overlaps: list[StudyId] = []
    columns: dict[FieldName, str] = {}
    values: dict[FieldName, dict[str, str]] = {}
    time_origins: dict[str, str] = {}

    @model_validator(mode="after")
    def _check_meanings(self) -> Self:
        for field, terms in self.values.items():
            allowed = vocabulary.meanings(field)
            for meaning in terms.values():
                if allowed and meaning and meaning not in allowed:
                    raise ValueError(f"'{meaning}' is not a value of {field}: use {', '.join(allowed)}.")
        return self

    def rule_rows(self) -> Iterator[dict[str, str]]:
        """These rules in the columns of the seed."""
        if self.immunotherapy is not None:
            yield {"rule": "immunotherapy", "value": str(self.immunotherapy).lower()}
        if self.tmb_assay:
            yield {"rule": "tmb_assay", "value": self.tmb_assay}
        for other in self.overlaps:
            yield {"rule": "overlaps", "term": other}
        for field, column in self.columns.items():
            yield {"rule": "column", "field": field, "value": column}
        for field, terms in self.values.items():
            for term, meaning in terms.items():
                yield {"rule": "value", "field": field, "term": term, "value": meaning}
        for endpoint, origin in self.time_origins.items():
            yield {"rule": "time_origin", "field": endpoint.lower(), "value": origin}


class CBioPortalStudy(StudyRules):
    source: Literal["cbioportal"]
    #: A folder or a tarball. Without it the study is downloaded by its ID.
    path: str | None = None
    panels: str | None = None
    download_panels: bool = False


Study = CBioPortalStudy


class Persons(Section):
    link_suspected_duplicates: bool = False
    links: list[Annotated[list[Patient], Field(min_length=2)]] = []


class Services(Section):
    cbioportal_datahub: Address = "https://datahub.assets.cbioportal.org"
    cbioportal_api: Address = "https://www.cbioportal.org/api"


class Network(Section):
    timeout_seconds: float = Field(default=60, gt=0, le=3600)
    retries: int = Field(default=4, ge=0)


class Warehouse(Section):
    keep_releases: int = Field(default=5, ge=1)


class Settings(Section):
    format_version: int = Field(ge=1)
    studies: dict[StudyId, Study] = {}
    persons: Persons = Persons()
    services: Services = Services()
    network: Network = Network()
    warehouse: Warehouse = Warehouse()
