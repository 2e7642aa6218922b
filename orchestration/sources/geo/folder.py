"""A series' files on disk, found by the names that GEO gives them."""

import re
from pathlib import Path

from oncohort.analytics.errors import OncohortError
from oncohort.orchestration.runtime.files import visible_files


class SeriesFolder:
    def __init__(self, path: Path, accession: str) -> None:
        self._files = visible_files(path) if path.is_dir() else [path]
        self.matrices = self._named(rf"{accession}(-GPL\d+)?_series_matrix\.txt")
        if not self.matrices and path.is_file():
            self.matrices = [path]
        if not self.matrices:
            raise OncohortError(f"{path} holds no {accession}_series_matrix.txt.gz.")
        self._families = self._named(rf"{accession}_family\.soft")
        #: NCBI's values for an RNA-seq series, the normalised ones first.
        self.counts = [
            *self._named(rf"{accession}_norm_counts_TPM_.*\.tsv"),
            *self._named(rf"{accession}_raw_counts_.*\.tsv"),
        ]
        self.gene_tables = self._named(r"Human\..*\.annot\.tsv")

    def annotations(self, platform: str = r"GPL\d+") -> list[Path]:
        """The files that may name a platform's genes, the best first."""
        curated = self._named(rf"{platform}\.annot")
        return [*curated, *self._named(rf"{platform}([-_]\w+)?\.(txt|tsv|csv|soft)"), *self._families]

    def inputs(self) -> list[Path]:
        return [*self.matrices, *self.annotations(), *self.counts, *self.gene_tables]

    def _named(self, pattern: str) -> list[Path]:
        """A file that is there both packed and unpacked counts once."""
        by_name = {file.name.lower().removesuffix(".gz"): file for file in self._files}
        return [file for name, file in by_name.items() if re.fullmatch(pattern, name, re.IGNORECASE)]
