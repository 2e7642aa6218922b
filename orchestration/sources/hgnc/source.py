"""HGNC's table of gene symbols, which is landed like a study and changes the symbols of all."""

from pathlib import Path

from oncohort.analytics.errors import OncohortError
from oncohort.orchestration.contracts.landing import Landing
from oncohort.orchestration.formats.table import Spellings, Table
from oncohort.orchestration.formats.text import stream_lines
from oncohort.orchestration.runtime.files import checksum
from oncohort.orchestration.sources.base import Source
from oncohort.orchestration.sources.hgnc.settings import GeneReference

# The later spellings are those of HGNC's custom downloads and of NCBI's gene_info.
_COLUMNS: Spellings = {
    "symbol": ["symbol", "Approved symbol"],
    "previous_symbols": ["prev_symbol", "Previous symbols"],
    "aliases": ["alias_symbol", "Alias symbols", "synonyms"],
    "entrez_id": ["entrez_id", "NCBI Gene ID", "GeneID"],
    "ensembl_id": ["ensembl_gene_id", "ensembl_id"],
}


class HgncSource(Source[GeneReference]):
    @property
    def uses_network(self) -> bool:
        return self.study.path is None

    def download(self) -> None:
        url = self.services.hgnc
        self.downloader.file(url, self.raw / "hgnc.tsv", check=lambda file: read_reference(file, url))

    def input_files(self) -> list[Path]:
        return self.local_paths(self.study.path) or [self.downloaded("hgnc.tsv")]

    def land(self, landing: Landing) -> None:
        (file,) = self.input_files()
        columns, genes = read_reference(file, str(file))
        landing.write_rows("gene_reference", columns, genes)
        is_download = self.study.path is None
        landing.write_row(
            "reference_files",
            reference="hgnc",
            origin="downloaded" if is_download else "file",
            version="HGNC's complete set" if is_download else file.name,
            licence="CC0 1.0" if is_download else None,
            credit="genenames.org" if is_download else None,
            checksum=checksum(file),
            n_rows=str(len(genes)),
        )


def read_reference(file: Path, name: str) -> tuple[list[str], list[tuple[str, ...]]]:
    lines = (line.removeprefix("#tax_id") for line in stream_lines(file, name))
    table = Table(name, lines, [_COLUMNS["symbol"], [*_COLUMNS["previous_symbols"], *_COLUMNS["aliases"]]])
    columns, rows = table.select(_COLUMNS)
    if not (genes := list(rows)):
        raise OncohortError(f"{name} lists no genes.")
    return columns, genes
