import json

import pytest

from oncohort.analytics.models.patient import network
from oncohort.analytics.storage.releases import RECORD_FILE, kept_releases
from oncohort.analytics.storage.workspace import FORMAT_VERSION, Workspace
from oncohort.orchestration.models.train import train_model
from tests.analytics.models.marts import marts, settings_of


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path)


@pytest.fixture
def refresh(workspace, monkeypatch):
    """Train a model on some studies, and publish a release record that names the result."""
    monkeypatch.setattr(network, "N_NETWORKS", 10)

    def run(*studies, name="tan_evidence", overlaps=(), connection=None, **changes):
        settings = settings_of(name, **{"n_folds": 2} | changes)
        entry = train_model(workspace, connection or marts(*studies, overlaps=overlaps), name, settings)
        folder = workspace.releases / str(len(kept_releases(workspace)))
        folder.mkdir(parents=True)
        record = dict.fromkeys(["release_id", "published_at", "code_version", "fingerprint"], folder.name)
        record |= {"studies": {}, "gene_reference": None, "changes": {}, "models": {name: entry}}
        (folder / RECORD_FILE).write_text(json.dumps(record | {"format_version": FORMAT_VERSION}))
        workspace.current.unlink(missing_ok=True)
        workspace.current.symlink_to(folder)
        return entry

    return run
