"""Fetching a series from GEO: its matrices, what names their genes, and NCBI's counts."""

import re
from collections.abc import Callable
from pathlib import Path

from oncohort.analytics.errors import OncohortError
from oncohort.orchestration.formats.table import Table
from oncohort.orchestration.formats.text import stream_lines
from oncohort.orchestration.runtime.console import warn
from oncohort.orchestration.settings.services import Services
from oncohort.orchestration.sources.download import Downloader, DownloadError, NotFoundError
from oncohort.orchestration.sources.geo.platforms import read_probe_map
from oncohort.orchestration.sources.geo.series_matrix import SeriesMatrix

_GENE_TABLE = "Human.GRCh38.p13.annot.tsv.gz"


class GeoClient:
    def __init__(self, downloader: Downloader, services: Services, accession: str, folder: Path) -> None:
        self._downloader, self._services = downloader, services
        self._accession, self._folder = accession, folder
        self._series = f"{services.geo_files}/series/{_group(accession)}/{accession}"

    def fetch_matrices(self) -> list[SeriesMatrix]:
        """The series' one matrix, or one for each platform. Those that GEO no longer has are deleted."""
        try:
            files = [self._fetch_matrix(f"{self._accession}_series_matrix.txt.gz")]
        except NotFoundError:
            files = [self._fetch_matrix(name) for name in self._listed_matrices()]
        for file in set(self._folder.glob("*_series_matrix.txt.gz")) - set(files):
            file.unlink()
        return [SeriesMatrix(file) for file in files]

    def fetch_annotation(self, platform: str) -> None:
        """GEO's curated annotation or, as most platforms have none, the submitter's table."""
        if not re.fullmatch(r"GPL\d+", platform):
            return
        curated = (
            f"{self._services.geo_files}/platforms/{_group(platform)}/{platform}/annot/{platform}.annot.gz"
        )
        for url in (curated, f"{self._series}/soft/{self._accession}_family.soft.gz"):
            if self._fetch_if_there(url, lambda file, name: _check_soft(file, platform, name)):
                return

    def fetch_counts(self) -> None:
        address = f"{self._services.geo_web}/download/?type=rnaseq_counts"
        name = f"{self._accession}_norm_counts_TPM_GRCh38.p13_NCBI.tsv.gz"
        if not self._fetch_if_there(f"{address}&acc={self._accession}&format=file&file={name}", _check_genes):
            return
        try:
            self._fetch_if_there(f"{address}&format=file&file={_GENE_TABLE}", _check_genes)
        except OncohortError as error:
            warn(f"{self._accession}: NCBI's table of gene symbols could not be fetched. {error}")

    def _fetch_matrix(self, name: str) -> Path:
        url = f"{self._series}/matrix/{name}"
        self._downloader.file(url, self._folder / name, lambda file: SeriesMatrix(file, url).read_to_end())
        return self._folder / name

    def _listed_matrices(self) -> list[str]:
        url = f"{self._series}/matrix/"
        try:
            index = self._downloader.text(url)
        except NotFoundError as error:
            raise OncohortError(f"GEO has no public series {self._accession}: {error}") from None
        if names := sorted(set(re.findall(rf"{self._accession}-GPL\d+_series_matrix\.txt\.gz", index))):
            return names
        raise DownloadError(f"{url} lists no series matrix.")

    def _fetch_if_there(self, url: str, check: Callable[[Path, str], None]) -> bool:
        try:
            target = self._folder / re.split(r"[/=]", url)[-1]
            self._downloader.file(url, target, lambda file: check(file, url))
        except NotFoundError:
            return False
        return True


def _group(accession: str) -> str:
    """The folder that GEO keeps an accession in: GSE19804 is in GSE19nnn, and GPL96 in GPLnnn."""
    return re.sub(r"\d{1,3}$", "nnn", accession)


def _check_soft(file: Path, platform: str, name: str) -> None:
    if not any([line.startswith("^") for line in stream_lines(file, name)]):  # noqa: C419
        raise DownloadError(f"{name} is not a SOFT file.")
    read_probe_map(file, platform, name)


def _check_genes(file: Path, name: str) -> None:
    if not sum(1 for _ in Table(name, stream_lines(file, name), [["GeneID"]]).rows()):
        raise DownloadError(f"{name} lists no genes.")
