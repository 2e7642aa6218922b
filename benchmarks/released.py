"""Release 0.1.0, as a baseline."""

import subprocess
from pathlib import Path

RELEASED_COMMIT = "8485ff4"


def released_code(folder: Path) -> dict[str, str]:
    """The environment in which `oncohort` is the released commit."""
    packages = ["analytics", "dashboards", "dbt_project", "orchestration"]
    command = ["git", "archive", "--prefix=oncohort/", RELEASED_COMMIT, *packages]
    folder.mkdir()
    subprocess.run(["tar", "-x", "-C", folder], input=subprocess.check_output(command), check=True)
    return {"PYTHONPATH": str(folder)}
