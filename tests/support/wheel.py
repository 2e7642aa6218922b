"""oncohort as a user installs it. An editable install hides any file that the wheel would lack."""

import compileall
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[2]
SETUPTOOLS = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]
FOLDERS = list(SETUPTOOLS["package-dir"].values())
_BY_PRODUCTS = shutil.ignore_patterns(".*", "__pycache__", "target", "logs")


def install_wheel(home):
    """Leaves a clean copy of the tree in source/, its wheel, and that wheel unpacked in site/."""
    (source := home / "source").mkdir(parents=True)
    for name in ["pyproject.toml", "README.md", "LICENSE"]:
        shutil.copy(ROOT / name, source)
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, source / folder, ignore=_BY_PRODUCTS)
    build = "import sys, setuptools.build_meta as backend; backend.build_wheel(sys.argv[1])"
    built = subprocess.run([sys.executable, "-c", build, home], cwd=source, capture_output=True, text=True)
    assert built.returncode == 0, built.stderr
    with zipfile.ZipFile(next(home.glob("*.whl"))) as wheel:
        wheel.extractall(home / "site")
    compileall.compile_dir(home / "site", quiet=1)
    (home / "installed").touch()
