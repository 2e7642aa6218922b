import pandas as pd
import pytest

from oncohort.analytics.models.patient import network
from oncohort.analytics.storage.releases import RECORD_FILE, Release, release_folders
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.models.output import table_file
from oncohort.orchestration.models.train import train_model
from tests.analytics.models.marts import marts, settings_of


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path)


@pytest.fixture
def published_rows(workspace):
    """A model's rows of one table, as its last training left them for the release."""

    def read(table, name="tan_evidence"):
        file = table_file(workspace, name, table)
        return pd.read_parquet(file) if file.exists() else pd.DataFrame()

    return read


@pytest.fixture
def refresh(workspace, monkeypatch):
    """Train a model on some studies, and publish a release record that names the result."""
    monkeypatch.setattr(network, "N_NETWORKS", 10)

    def run(*studies, name="tan_evidence", overlaps=(), connection=None, **changes):
        settings = settings_of(name, **{"n_folds": 2} | changes)
        entry = train_model(workspace, connection or marts(*studies, overlaps=overlaps), name, settings)
        folder = workspace.releases / f"{len(release_folders(workspace)):05d}-20260101"
        folder.mkdir(parents=True)
        release = Release(
            **dict.fromkeys(["release_id", "published_at", "code_version", "fingerprint"], folder.name),
            **dict.fromkeys(["gene_reference", "warehouse_checksum"]),
            **{field: {} for field in ("studies", "landings", "tables")},
            folder=folder,
            models={name: entry},
            changes={"studies": {}, "models": {}},
        )
        (folder / RECORD_FILE).write_text(release.to_json())
        workspace.current.unlink(missing_ok=True)
        workspace.current.symlink_to(folder)
        return entry

    return run
