"""Where a cBioPortal study's files are, and how they are fetched."""

from contextlib import AbstractContextManager
from pathlib import Path

from oncohort.analytics.errors import OncohortError, did_you_mean
from oncohort.orchestration.contracts.landing import Landing
from oncohort.orchestration.runtime.console import warn
from oncohort.orchestration.runtime.files import read_cache, visible_files, write_json
from oncohort.orchestration.sources.base import Source
from oncohort.orchestration.sources.cbioportal import panels
from oncohort.orchestration.sources.cbioportal.folder import StudyFolder, open_study
from oncohort.orchestration.sources.cbioportal.reader import land_study
from oncohort.orchestration.sources.cbioportal.settings import CBioPortalStudy
from oncohort.orchestration.sources.download import DownloadError, ForbiddenError, NotFoundError


class CBioPortalSource(Source[CBioPortalStudy]):
    @property
    def uses_network(self) -> bool:
        return self.study.path is None or self.study.download_panels

    @property
    def url(self) -> str:
        return f"{self.services.cbioportal_datahub}/{self.study_id}.tar.gz"

    def download(self) -> None:
        # Kept, so that an unchanged tarball is not unpacked just to learn which panels it names.
        wanted_file = self.raw / "wanted_panels.json"

        def note_wanted_panels(path: Path) -> None:
            with self._open(path) as study:
                own = panels.read_panels(panels.own_panel_files(study))
                wanted = [name for name in panels.named_panels(study) if name.upper() not in own]
            write_json(wanted_file, {"panels": sorted(wanted)})

        has_changed = False
        if self.study.path is None:
            try:
                has_changed = self.downloader.file(self.url, self._tarball, check=note_wanted_panels)
            except (ForbiddenError, NotFoundError) as error:
                raise self._explained(error) from None
        if self.study.path is not None or not read_cache(wanted_file):
            note_wanted_panels(self._study_path())
        self._download_panels(read_cache(wanted_file)["panels"], even_if_kept=has_changed)

    def input_files(self) -> list[Path]:
        path = self._study_path()
        return [*(visible_files(path) if path.is_dir() else [path]), *self._panel_files()]

    def land(self, landing: Landing) -> None:
        download = {} if self.study.path else read_cache(self.raw / f"{self._tarball.name}.json")
        version = download.get("conditions", {}).get("If-Modified-Since")
        with self._open(self._study_path()) as study:
            land_study(study, landing, self._panel_files(), version)

    def check_id(self) -> None:
        """Raise a `DownloadError` if the datahub does not send the study, and another if there is none."""
        try:
            self.downloader.probe(self.url)
        except (ForbiddenError, NotFoundError) as error:
            raise self._explained(error) from None

    def _explained(self, error: ForbiddenError | NotFoundError) -> OncohortError:
        """The datahub answers a mistyped ID as it does a refused study, so its list of studies decides."""
        try:
            listed = self.downloader.json(f"{self.services.cbioportal_datahub}/study_list.json")
            known_ids = {study_id for study_id in listed if isinstance(study_id, str)}
        except (DownloadError, TypeError):
            known_ids = set()
        answer = f"{str(error).rstrip('.')}."
        if self.study_id in known_ids:
            return DownloadError(f"cBioPortal lists '{self.study_id}', but did not send it: {answer}")
        if isinstance(error, ForbiddenError) and not known_ids:
            return DownloadError(f"cBioPortal refused '{self.study_id}' and its list of studies: {answer}")
        hint = did_you_mean(self.study_id, known_ids)
        return OncohortError(f"cBioPortal has no study '{self.study_id}': {answer}{hint}")

    @property
    def _tarball(self) -> Path:
        return self.raw / f"{self.study_id}.tar.gz"

    def _study_path(self) -> Path:
        if self.study.path is not None:
            return self.local_path(self.study.path)
        return self.downloaded(self._tarball.name)

    def _open(self, path: Path) -> AbstractContextManager[StudyFolder]:
        name = self.url if self.study.path is None else str(path)
        return open_study(path, self.workspace.scratch / "unpacked" / self.study_id, name)

    def _panel_files(self) -> list[Path]:
        """Downloaded panels, then the user's, which outrank them."""
        downloaded = visible_files(self.raw / "panels") if self.uses_network else []
        return [*downloaded, *self._supplied_panel_files()]

    def _supplied_panel_files(self) -> list[Path]:
        if self.study.panels is None:
            return []
        path = self.local_path(self.study.panels)
        return (
            [file for file in visible_files(path) if file.suffix.lower() == ".txt"]
            if path.is_dir()
            else [path]
        )

    def _download_panels(self, wanted: list[str], even_if_kept: bool) -> None:
        folder = self.raw / "panels"
        supplied = panels.read_panels(self._supplied_panel_files())
        kept = panels.read_panels(visible_files(folder))
        for panel_id in wanted:
            if panel_id.upper() in supplied or (kept.get(panel_id.upper()) and not even_if_kept):
                continue
            try:
                panels.download_panel(self.downloader, self.services.cbioportal_api, panel_id, folder)
            except DownloadError as error:
                warn(f"{self.study_id}: the gene panel {panel_id} could not be fetched. {error}")
