import pytest
import tenacity

from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.settings.schema import Settings
from oncohort.orchestration.sources import download
from oncohort.orchestration.sources.base import source_of
from tests.support.server import Server


@pytest.fixture
def service(monkeypatch):
    """A server that the clients may ask, and retries that do not wait."""
    monkeypatch.delenv("ONCOHORT_OFFLINE", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(download, "_BACK_OFF", tenacity.wait_none())
    with Server() as running:
        yield running


@pytest.fixture
def online(service, tmp_path):
    """Makes a source whose services are all that server."""

    def make(study_id, **entry):
        services = dict.fromkeys(["gdc_api", "geo_files", "geo_web"], service.url)
        sections = {"gene_reference": entry} if study_id == "hgnc" else {"studies": {study_id: entry}}
        sections |= {"services": services | {"hgnc": f"{service.url}/hgnc.txt"}, "network": {"retries": 3}}
        return source_of(
            Workspace(tmp_path), Settings.model_validate({"format_version": 1, **sections}), study_id
        )

    return make
