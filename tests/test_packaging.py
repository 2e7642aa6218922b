"""What an installed oncohort holds, and that running it leaves it as it was."""

import subprocess
import sys
import zipfile
from importlib.metadata import requires
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.wheel import FOLDERS, ROOT


def files_of(source):
    found = [file for folder in FOLDERS for file in (source / folder).rglob("*") if file.is_file()]
    return [Path("oncohort", file.relative_to(source)) for file in found]


def test_a_wheel_holds_every_module_the_dbt_project_and_the_template(installed):
    with zipfile.ZipFile(next(installed.glob("*.whl"))) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert held == {file.as_posix() for file in files_of(installed / "source")}
    assert held >= {"oncohort/dbt_project/seeds/fields.csv", "oncohort/orchestration/settings/template.toml"}


def test_the_demo_ran_from_the_wheel_and_wrote_nothing_into_it(installed, demo_workspace):
    where = [sys.executable, "-c", "import oncohort.orchestration as package; print(package.__file__)"]
    found = subprocess.run(where, cwd=demo_workspace.root, capture_output=True, text=True).stdout
    assert found.startswith(str(installed / "site"))
    installed_at = (installed / "installed").stat().st_mtime_ns
    assert [path for path in (installed / "site").rglob("*") if path.stat().st_mtime_ns > installed_at] == []


def test_every_dependency_is_pinned_by_version_alone():
    pins = [Requirement(line) for line in (ROOT / "constraints.txt").read_text(encoding="utf-8").splitlines()]
    assert all(str(pin.specifier).startswith("==") for pin in pins)
    # The Makefile pins TabNet's, whose own dependencies differ from one build of torch to another.
    needed = {
        canonicalize_name(Requirement(line).name) for line in requires("oncohort") if "tabnet" not in line
    }
    assert needed - {pin.name for pin in pins} == set(), "Run `make constraints`."
