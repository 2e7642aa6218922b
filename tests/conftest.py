import os
import shutil
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings

from oncohort.analytics.storage.workspace import Workspace
from tests.support import small
from tests.support.cli import succeed
from tests.support.wheel import install_wheel

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

# The workers already fill the cores, and OpenMP's waiting threads spin.
os.environ["OMP_NUM_THREADS"] = "1"

#: The slowest start first. One worker goes through the faults while the other builds the demo.
FIRST_FILES = ["test_faults.py", "test_refresh.py", "test_serve.py"]
REAL_STUDIES = ["nsclc_pd1_msk_2018", "nsclc_mskcc_2018", "lung_msk_mind_2020.tar.gz"]


def pytest_collection_modifyitems(items):
    order = {name: at for at, name in enumerate(FIRST_FILES)}
    items.sort(key=lambda item: order.get(item.path.name, len(order)))


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("needs the real data in ../shared")
    return folder


@pytest.fixture(scope="session")
def home(tmp_path_factory, worker_id):
    """A folder that parallel workers share."""
    base = tmp_path_factory.getbasetemp()
    return base if worker_id == "master" else base.parent


@pytest.fixture(scope="session", autouse=True)
def installed(home):
    """Every command and dashboard that a test starts runs from a freshly built wheel."""
    with FileLock(home / "wheel.lock"):
        if not (home / "wheel").exists():
            install_wheel(home / "wheel")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(home / "wheel" / "site"))
        yield home / "wheel"


@pytest.fixture(scope="session")
def built_once(home):
    """A refresh takes many seconds, so workers share the workspaces that tests only read."""

    def build(name, *commands):
        workspace = Workspace(home / name)
        with FileLock(home / f"{name}.lock"):
            if not workspace.current.exists():
                shutil.rmtree(workspace.root, ignore_errors=True)
                for command in commands:
                    command(workspace) if callable(command) else succeed(workspace, *command)
        return workspace

    return build


@pytest.fixture(scope="session")
def demo_workspace(built_once):
    return built_once("demo", ["demo", "--no-dashboard"])


@pytest.fixture(scope="session")
def empty_workspace(built_once):
    return built_once("empty", ["init"], ["refresh"])


@pytest.fixture(scope="session")
def real_workspace(built_once, shared):
    data = shared / "data" / "cbioportal"
    additions = [
        ["add", "cbioportal", data / name, "--panels", data / "gene_panels"] for name in REAL_STUDIES
    ]
    return built_once("real", ["init"], *additions, ["refresh"])


@pytest.fixture(scope="session")
def small_workspace(built_once):
    return built_once("small", small.set_up, ["refresh"])


def copy_to_change(workspace, tmp_path):
    """That it was moved, to a path such as this, must make no difference."""
    return Workspace(shutil.copytree(workspace.root, tmp_path / "Zoë's lab [2026]", symlinks=True))


@pytest.fixture
def demo_copy(demo_workspace, tmp_path):
    return copy_to_change(demo_workspace, tmp_path)


@pytest.fixture
def small_copy(small_workspace, tmp_path):
    return copy_to_change(small_workspace, tmp_path)
