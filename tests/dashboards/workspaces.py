"""What a dashboard under test is given to show."""

import shutil

import duckdb

from oncohort.analytics.storage.releases import RECORD_FILE, WAREHOUSE_FILE
from oncohort.analytics.storage.workspace import Workspace
from oncohort.dashboards.app import PAGES

TITLES = [title for pages in PAGES.values() for title, *_ in pages]


def altered(workspace, root, statements):
    """A workspace whose release is a copy of another's, changed by SQL."""
    copy = Workspace(root)
    copy.current.mkdir()
    for name in [RECORD_FILE, WAREHOUSE_FILE]:
        shutil.copyfile(workspace.current / name, copy.current / name)
    with duckdb.connect(copy.current / WAREHOUSE_FILE) as connection:
        connection.execute(statements)
    return copy


def publish(workspace, root):
    """Put a workspace's release and freshness in the place of those that are served from `root`."""
    for name in ["current", "landing", "models", "oncohort.toml"]:
        (root / name).unlink(missing_ok=True)
        (root / name).symlink_to(workspace.root / name)
    # A copy, since a test may save one.
    shutil.rmtree(root / "cohorts", ignore_errors=True)
    if workspace.cohorts.exists():
        shutil.copytree(workspace.cohorts, root / "cohorts")
