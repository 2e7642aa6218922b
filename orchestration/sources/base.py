"""What the pipeline asks of a source."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.contracts.landing import Landing
from oncohort.orchestration.registry import SOURCES
from oncohort.orchestration.settings.base import SourceSettings
from oncohort.orchestration.settings.schema import Settings
from oncohort.orchestration.sources.download import Downloader

StudyT = TypeVar("StudyT", bound=SourceSettings)


class Source(ABC, Generic[StudyT]):
    """One study, and how it gets from where it lives to its landing."""

    #: Whether `land` hands out work through joblib itself, and so is not sent to a worker as a whole.
    distributes_its_work: ClassVar[bool] = False

    def __init__(self, workspace: Workspace, settings: Settings, study_id: str, study: StudyT) -> None:
        self.workspace = workspace
        self.study_id = study_id
        self.study = study
        self.services = settings.services
        self.downloader = Downloader(settings.network)
        self.raw = workspace.raw / study_id

    @property
    def uses_network(self) -> bool:
        """Whether `download` has anything to do."""
        return False

    def download(self) -> None:
        """Bring `self.raw` up to date, fetching nothing that is there already."""

    def choices(self) -> dict[str, Any]:
        """Settings that `add` works out from the files and records, so that they stay as they are."""
        return {}

    @abstractmethod
    def input_files(self) -> list[Path]:
        """Every file that `land` depends on. The study is landed again when one of them changes."""

    @abstractmethod
    def land(self, landing: Landing) -> None:
        """Read the input files, without the network."""

    def local_path(self, stored: str) -> Path:
        """A path from the settings, which must exist."""
        path = self.workspace.root / Path(stored).expanduser()
        if not path.exists():
            raise OncohortError(f"{path} does not exist.")
        return path

    def local_paths(self, *stored: str | None) -> list[Path]:
        """Those of some optional paths that are set."""
        return [self.local_path(path) for path in stored if path is not None]

    def downloaded(self, pattern: str) -> Path:
        """A file of an earlier download. It can be absent only when offline."""
        if file := next(self.raw.glob(pattern), None):
            return file
        raise OncohortError(
            f"'{self.study_id}' has never been downloaded, and oncohort is offline. "
            "Refresh with a network, or add it from files on disk."
        )


def source_of(workspace: Workspace, settings: Settings, study_id: str) -> Source[Any]:
    study = settings.sources[study_id]
    source: Source[Any] = SOURCES[study.source].load("source")(workspace, settings, study_id, study)
    return source
