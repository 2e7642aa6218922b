"""Fetching a series from GEO: its matrices, what names their genes, and NCBI's counts."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from oncohort.analytics.errors import OncohortError
from oncohort.orchestration.formats.table import Table
from oncohort.orchestration.formats.text import stream_lines
from oncohort.orchestration.settings.services import Services
from oncohort.orchestration.sources.download import Downloader, DownloadError, ForbiddenError, NotFoundError
from oncohort.orchestration.sources.geo.platforms import read_probe_map
from oncohort.orchestration.sources.geo.series_matrix import SeriesMatrix

_GENE_TABLE = "Human.GRCh38.p13.annot.tsv.gz"


class GeoClient:
    def __init__(self, downloader: Downloader, services: Services, accession: str, folder: Path) -> None:
        self._downloader, self._services = downloader, services
        self._accession, self._folder = accession, folder
        self._series = f"{services.geo_files}/series/{_group(accession)}/{accession}"
        self._has_new_matrix = False
        #: A sentence for each annotation or counts file that GEO did not send.
        self.problems: list[str] = []

    def fetch_matrices(self) -> list[SeriesMatrix]:
        """The series' one matrix, or one for each platform. Those that GEO no longer has are deleted."""
        try:
            files = [self._fetch_matrix(f"{self._accession}_series_matrix.txt.gz")]
        except (ForbiddenError, NotFoundError) as error:
            files = [self._fetch_matrix(name) for name in self._listed_matrices(error)]
        for file in set(self._folder.glob("*_series_matrix.txt.gz")) - set(files):
            file.unlink()
        return [SeriesMatrix(file) for file in files]

    def fetch_annotation(self, platform: str) -> None:
        """GEO's curated annotation or, as most platforms have none, the submitter's table."""
        if not re.fullmatch(r"GPL\d+", platform):
            return
        check = partial(_check_soft, platform)
        curated, table = f"{platform}.annot.gz", f"{platform}.soft"
        home = f"{self._services.geo_files}/platforms/{_group(platform)}/{platform}"
        if self._fetch_optional(f"{home}/annot/{curated}", curated, check):
            return
        # The platform's family file would hold every sample that was ever run on it.
        url = f"{self._services.geo_web}/query/acc.cgi?targ=self&acc={platform}&form=text&view=data"
        # This page is made on request, so it cannot say that it is unchanged.
        if self._has_new_matrix or not self._downloader.has(url, self._folder / table):
            self._fetch_optional(url, table, check)

    def fetch_counts(self) -> None:
        address = f"{self._services.geo_web}/download/?type=rnaseq_counts"
        name = f"{self._accession}_norm_counts_TPM_GRCh38.p13_NCBI.tsv.gz"
        url = f"{address}&acc={self._accession}&format=file&file={name}"
        if self._fetch_optional(url, name, _check_genes):
            self._fetch_optional(f"{address}&format=file&file={_GENE_TABLE}", _GENE_TABLE, _check_genes)

    def _fetch_matrix(self, name: str) -> Path:
        url, target = f"{self._series}/matrix/{name}", self._folder / name
        if self._downloader.file(url, target, lambda file: SeriesMatrix(file, url).read_to_end()):
            self._has_new_matrix = True
        return target

    def _listed_matrices(self, first_answer: DownloadError) -> list[str]:
        """The matrices of a series on several platforms. `first_answer` is why there is no single one."""
        url = f"{self._series}/matrix/"
        try:
            index = self._downloader.text(url)
        except NotFoundError as error:
            if isinstance(first_answer, ForbiddenError):
                raise first_answer from None
            raise OncohortError(f"GEO has no public series {self._accession}: {error}") from None
        if names := sorted(set(re.findall(rf"{self._accession}-GPL\d+_series_matrix\.txt\.gz", index))):
            return names
        if isinstance(first_answer, ForbiddenError):
            raise first_answer
        raise DownloadError(f"{url} lists no series matrix.")

    def _fetch_optional(self, url: str, name: str, check: Callable[[Path, str], None]) -> bool:
        """Fetch a file that the series can load without, and tell whether there is now a good copy."""
        target = self._folder / name
        try:
            self._downloader.file(url, target, lambda file: check(file, url))
        except OncohortError as error:
            if not (is_kept := self._downloader.has(url, target)):
                target.unlink(missing_ok=True)
            if not isinstance(error, NotFoundError):
                outcome = "the earlier copy is used" if is_kept else "the series is loaded without it"
                self.problems.append(f"{name} could not be fetched, so {outcome}. {error}")
            return is_kept
        return True


def _group(accession: str) -> str:
    """The folder that GEO keeps an accession in: GSE19804 is in GSE19nnn, and GPL96 in GPLnnn."""
    return re.sub(r"\d{1,3}$", "nnn", accession)


def _check_soft(platform: str, file: Path, name: str) -> None:
    markers = [line.strip() for line in stream_lines(file, name) if line.startswith(("^", "!platform_table"))]
    if not any(marker.startswith("^") for marker in markers):
        raise DownloadError(f"{name} is not a SOFT file.")
    if markers[-1] == "!platform_table_begin":
        raise DownloadError(f"{name} is cut off.")
    read_probe_map(file, platform, name)


def _check_genes(file: Path, name: str) -> None:
    if not sum(1 for _ in Table(name, stream_lines(file, name), [["GeneID"]]).rows()):
        raise DownloadError(f"{name} lists no genes.")
