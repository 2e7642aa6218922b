"""What an installed oncohort holds. An editable install hides any file that the wheel would lack."""

import shutil
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import requires
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent
SETUPTOOLS = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]
FOLDERS = list(SETUPTOOLS["package-dir"].values())
BY_PRODUCTS = shutil.ignore_patterns(".*", "__pycache__", "target", "logs")


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    copy = tmp_path_factory.mktemp("source")
    for name in ["pyproject.toml", "README.md", "LICENSE"]:
        shutil.copy(ROOT / name, copy)
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, copy / folder, ignore=BY_PRODUCTS)
    return copy


def files_of(source):
    found = [file for folder in FOLDERS for file in (source / folder).rglob("*") if file.is_file()]
    return [Path("oncohort", file.relative_to(source)) for file in found]


def test_the_package_list_equals_the_tree(source):
    packages = {".".join(file.parent.parts) for file in files_of(source) if file.suffix == ".py"}
    assert set(SETUPTOOLS["packages"]) == packages


def test_a_wheel_holds_every_module_the_dbt_project_and_the_template(source, tmp_path):
    build = "import sys, setuptools.build_meta as backend; backend.build_wheel(sys.argv[1])"
    built = subprocess.run(
        [sys.executable, "-c", build, tmp_path], cwd=source, capture_output=True, text=True
    )
    assert built.returncode == 0, built.stderr
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}

    assert held == {file.as_posix() for file in files_of(source)}
    assert held >= {
        "oncohort/dbt_project/dbt_project.yml",
        "oncohort/dbt_project/models/staging/sources.yml",
        "oncohort/dbt_project/seeds/fields.csv",
        "oncohort/orchestration/template.toml",
    }


def test_every_dependency_is_pinned_by_version_alone():
    pins = [Requirement(line) for line in (ROOT / "constraints.txt").read_text(encoding="utf-8").splitlines()]
    assert all(str(pin.specifier).startswith("==") for pin in pins)
    needed = {canonicalize_name(Requirement(line).name) for line in requires("oncohort")}
    assert needed - {pin.name for pin in pins} == set(), "Run `make constraints`."
