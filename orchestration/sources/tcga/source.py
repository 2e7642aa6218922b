"""Where a TCGA project's files are, how they are kept up to date, and the order they are landed in."""

from pathlib import Path

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.text.wording import counted, some_of
from oncohort.orchestration.contracts.landing import Landing
from oncohort.orchestration.formats.table import Table
from oncohort.orchestration.formats.text import stream_lines
from oncohort.orchestration.runtime import files
from oncohort.orchestration.sources.base import Source
from oncohort.orchestration.sources.download import DownloadError
from oncohort.orchestration.sources.tcga.client import GdcClient, path_of
from oncohort.orchestration.sources.tcga.clinical import Cases
from oncohort.orchestration.sources.tcga.folder import GdcFolder, plain_name
from oncohort.orchestration.sources.tcga.genomics import Genomics
from oncohort.orchestration.sources.tcga.settings import TcgaStudy

_MAFS, _SEGMENTS = "Masked Somatic Mutation", "Masked Copy Number Segment"
_STAR_COUNTS = "Gene Expression Quantification"
_LISTING = "files.json"


class TcgaSource(Source[TcgaStudy]):
    @property
    def uses_network(self) -> bool:
        return self.study.path is None

    def download(self) -> None:
        client = GdcClient(self.downloader, self.services.gdc_api)
        release, cases = client.data_release(), client.cases(self.study_id)
        if not cases:
            raise DownloadError(f"The GDC lists no cases of '{self.study_id}'. Projects read like TCGA-LUAD.")
        data_types = [_MAFS, _SEGMENTS, *([_STAR_COUNTS] if self.study.star_counts else [])]
        if not (hits := client.open_files(self.study_id, data_types)):
            raise DownloadError(f"The GDC lists no open files of {self.study_id}.")
        refused = client.fetch(hits, self.raw / "files")
        # Written last, so that a download that stopped is never landed.
        kept = [hit for hit in hits if hit not in refused]
        listing = {
            "data": {"hits": kept},
            "release": release,
            "refused": [hit["file_name"] for hit in refused],
        }
        files.write_json(self.raw / "cases.json", cases)
        files.write_json(self.raw / _LISTING, listing)
        for folder in set(self.raw.glob("files/*/")) - {self.raw / "files" / hit["file_id"] for hit in kept}:
            files.remove_tree(folder)

    def input_files(self) -> list[Path]:
        return [*self._gdc_files(), *self.local_paths(self.study.cdr, self.study.purity)]

    def land(self, landing: Landing) -> None:
        with files.temporary_folder(self.workspace.scratch / "unpacked" / self.study_id) as scratch:
            folder = GdcFolder(self._gdc_files(), scratch)
            cases = self._read_cases(folder, landing)
            genomics = Genomics(folder, cases.records.keys(), landing)
            genomics.land_calls()
            genomics.land_segments()
            genomics.land_expression()
            for file in (self.local_paths(self.study.purity) or folder.files["purity"])[:1]:
                genomics.land_purity(file)
            genomics.land_samples()
            cases.land(landing)
            _report_left_out(folder, landing)
        self._land_description(landing)

    def _gdc_files(self) -> list[Path]:
        if self.study.path is not None:
            path = self.local_path(self.study.path)
            return files.visible_files(path) if path.is_dir() else [path]
        listing = self.downloaded(_LISTING)
        hits = files.read_cache(listing).get("data", {}).get("hits", [])
        return [listing, self.raw / "cases.json", *(path_of(hit, self.raw / "files") for hit in hits)]

    def _read_cases(self, folder: GdcFolder, landing: Landing) -> Cases:
        cases = Cases(self.study_id)
        for case in folder.cases:
            cases.add_json(case)
        for file in folder.files["clinical"]:
            cases.add_table(file)
        if cases.other_projects and not cases.records:
            found = some_of(sorted(cases.other_projects))
            raise OncohortError(f"{self.study.path} has cases of {found}, but none of {self.study_id}.")
        if not (cases.records or folder.files["maf"] or folder.files["segments"] or folder.files["star"]):
            raise OncohortError(f"{self.study.path} holds no clinical export, MAF or other file of the GDC.")
        if not cases.records:
            detail = "There is no clinical data. Put the portal's clinical export in the folder."
            landing.report("missing_file", detail)
        for file in (self.local_paths(self.study.cdr) or folder.files["cdr"])[:1]:
            n_found = cases.add_curated_endpoints(file)
            detail = f"TCGA-CDR has {n_found} of the patients, and its overall survival outranks the GDC's."
            landing.report("curated_endpoints", detail, "note" if n_found else "warning")
        return cases

    def _land_description(self, landing: Landing) -> None:
        listing = {} if self.study.path else files.read_cache(self.raw / _LISTING)
        landing.write_row(
            "study",
            name=self.study_id,
            description="A project of The Cancer Genome Atlas, from the Genomic Data Commons.",
            cancer_type=self.study_id.removeprefix("TCGA-"),
            citation="The TCGA Research Network, https://www.cancer.gov/tcga",
            licence="Open access under the NIH Genomic Data Sharing Policy.",
            version=listing.get("release"),
        )
        origins = [(endpoint, "diagnosis") for endpoint in ("os", "dss", "dfi", "pfi")]
        landing.write_rows("rules", ["field", "value"], origins, rule="time_origin")
        if refused := listing.get("refused"):
            detail = f"The GDC refuses {counted(len(refused), 'file')}, perhaps as controlled"
            landing.report("controlled_file", f"{detail} ({some_of(refused, 2)}). The rest is loaded.")


def _report_left_out(folder: GdcFolder, landing: Landing) -> None:
    if others := [file.name for file in folder.files["other"]]:
        detail = f"{len(others)} files are of a type that is not loaded ({some_of(others, 3)})."
        landing.report("file_not_loaded", detail, "note")
    present = {plain_name(file.name) for kind in folder.files.values() for file in kind}
    absent = {file.stem for file in folder.files["partial"]}
    for file in folder.files["manifest"]:
        table = Table(str(file), stream_lines(file, str(file)), [["filename"]])
        absent |= {Path(cells[table.position("filename") or 0]).name for cells in table.rows()}
    if absent := {name for name in absent if plain_name(name) not in present}:
        detail = (
            f"{len(absent)} files of the manifest are absent or unfinished ({some_of(sorted(absent), 2)})."
        )
        landing.report("missing_file", detail)
