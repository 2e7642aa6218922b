"""Where things live in a workspace."""

import os
from dataclasses import dataclass
from pathlib import Path

WORKSPACE_VARIABLE = "ONCOHORT_WORKSPACE"


@dataclass(frozen=True)
class Workspace:
    """A user's folder of settings, downloads, models and releases."""

    root: Path

    @classmethod
    def locate(cls, folder: str | os.PathLike[str] | None = None) -> "Workspace":
        """The given folder, else the one in ONCOHORT_WORKSPACE, else the current folder."""
        return cls(Path(folder or os.environ.get(WORKSPACE_VARIABLE) or ".").expanduser().resolve())

    @property
    def settings_file(self) -> Path:
        return self.root / "oncohort.toml"

    @property
    def cohorts(self) -> Path:
        return self.root / "cohorts"

    @property
    def analyses(self) -> Path:
        return self.root / "analyses"

    @property
    def raw(self) -> Path:
        return self.root / "raw"

    @property
    def landing(self) -> Path:
        return self.root / "landing"

    @property
    def models(self) -> Path:
        return self.root / "models"

    @property
    def releases(self) -> Path:
        return self.root / "releases"

    @property
    def current(self) -> Path:
        """A relative link to the release that analysts open."""
        return self.root / "current"

    @property
    def scratch(self) -> Path:
        """The private build, logs and run history. Safe to delete between refreshes."""
        return self.root / ".oncohort"

    @property
    def build_file(self) -> Path:
        return self.scratch / "build" / "warehouse.duckdb"

    @property
    def lock_file(self) -> Path:
        """Locked by whichever process is writing the workspace."""
        return self.scratch / "refresh.lock"
