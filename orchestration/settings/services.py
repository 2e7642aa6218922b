"""Where the public services are, and how patiently they are asked."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field

from oncohort.orchestration.settings.base import Section


def _check_address(address: str) -> str:
    if not re.fullmatch(r"https?://[^\s/]+\S*", address):
        raise ValueError(f"'{address}' is not an http or https address.")
    return address.rstrip("/")


Address = Annotated[str, AfterValidator(_check_address)]


class Services(Section):
    cbioportal_datahub: Address = "https://datahub.assets.cbioportal.org"
    cbioportal_api: Address = "https://www.cbioportal.org/api"
    gdc_api: Address = "https://api.gdc.cancer.gov"
    geo_files: Address = "https://ftp.ncbi.nlm.nih.gov/geo"
    geo_web: Address = "https://www.ncbi.nlm.nih.gov/geo"
    hgnc: Address = "https://storage.googleapis.com/public-download-files/hgnc/tsv/tsv/hgnc_complete_set.txt"
    #: A folder with copies of the references' files under their own names, in place of their publishers.
    reference_mirror: Address | None = None


class Network(Section):
    timeout_seconds: float = Field(default=60, gt=0, le=3600)
    retries: int = Field(default=4, ge=0)
