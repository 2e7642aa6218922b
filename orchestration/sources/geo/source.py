"""From a series' files to its landing."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.text.wording import counted
from oncohort.orchestration.contracts.landing import Landing
from oncohort.orchestration.formats.expression import Matrix, land_matrix, on_log_scale
from oncohort.orchestration.formats.user_matrix import read_user_matrix
from oncohort.orchestration.runtime.console import warn
from oncohort.orchestration.runtime.files import read_cache, visible_files, write_json
from oncohort.orchestration.sources.base import Source
from oncohort.orchestration.sources.geo.client import GeoClient
from oncohort.orchestration.sources.geo.folder import SeriesFolder
from oncohort.orchestration.sources.geo.platforms import read_probe_map
from oncohort.orchestration.sources.geo.samples import Samples
from oncohort.orchestration.sources.geo.series_matrix import SeriesMatrix
from oncohort.orchestration.sources.geo.settings import GeoStudy

#: What the last download could not fetch, for the landing to report.
_PROBLEMS = "problems.json"


class GeoSource(Source[GeoStudy]):
    @property
    def uses_network(self) -> bool:
        return self.study.path is None

    def download(self) -> None:
        client = GeoClient(self.downloader, self.services, self.study_id, self.raw)
        matrices = client.fetch_matrices()
        if not self.study.expression:
            if any(matrix.is_sequencing for matrix in matrices):
                client.fetch_counts()
            for matrix in matrices:
                if not (matrix.is_sequencing or self.study.platform):
                    client.fetch_annotation(matrix.platform)
        for problem in client.problems:
            warn(f"{self.study_id}: {problem}")
        if client.problems:
            write_json(self.raw / _PROBLEMS, {"problems": client.problems})
        else:
            (self.raw / _PROBLEMS).unlink(missing_ok=True)

    def input_files(self) -> list[Path]:
        study = self.study
        arrays = visible_files(self.local_path(study.cel)) if study.cel else []
        return [
            *self._folder().inputs(),
            *self.local_paths(study.platform, study.expression, study.cdf),
            *arrays,
            *self._problem_files(),
        ]

    def land(self, landing: Landing) -> None:
        folder = self._folder()
        series = [SeriesMatrix(file) for file in folder.matrices]
        self._land_description(series[0], landing)
        for file in self._problem_files():
            for problem in read_cache(file).get("problems", []):
                landing.report("download_failed", problem)
        samples = Samples(series, self.study)
        samples.land(landing)
        _report_channels(series, samples, landing)
        if self.study.expression or self.study.cel:
            self._land_own_values(folder, series[0].platform, samples, landing)
            return
        kept = {sample: sample for sample in samples.kept}
        n_landed = 0
        for part in series:
            matrix = part.values(landing).of_samples(kept)
            if matrix.values.size:
                matrix = on_log_scale(matrix, self.study.log2)
                genes = self._genes(matrix, part.platform, folder.annotations(part.platform))
                land_matrix(matrix, landing, genes, part.platform)
                n_landed += 1
        if n_landed > 1:
            detail = f"The samples are on {n_landed} platforms, whose values cannot be compared as they are."
            landing.report("several_platforms", f"{detail} Choose one.", remedy="--keep platform=PLATFORM")
        elif not n_landed and folder.counts:
            self._land_file(folder.counts[0], folder, "", samples, landing)
        elif not n_landed:
            landing.report(
                "no_expression",
                "The series matrix has no values, as is usual for RNA-seq. Give NCBI's counts or the "
                "submitter's supplementary table with --expression FILE.",
                remedy="--expression FILE",
            )

    def _problem_files(self) -> list[Path]:
        return list(self.raw.glob(_PROBLEMS)) if self.uses_network else []

    def _folder(self) -> SeriesFolder:
        path = (
            self.local_path(self.study.path) if self.study.path else self.downloaded("*matrix.txt.gz").parent
        )
        return SeriesFolder(path, self.study_id)

    def _land_description(self, series: SeriesMatrix, landing: Landing) -> None:
        if (named := series.series("geo_accession")) and named[0] != self.study_id:
            raise OncohortError(f"{series.name} is of {named[0]}, not of {self.study_id}.")
        landing.write_row(
            "study",
            name=" ".join(series.series("title")),
            description=" ".join(series.series("summary")),
            citation=f"Gene Expression Omnibus, {self.study_id}",
            pmid=",".join(series.series("pubmed_id")),
            version=" ".join(series.series("last_update_date")),
            licence="NCBI sets no terms on GEO's data; its submitters may hold rights in it.",
        )

    def _land_own_values(
        self, folder: SeriesFolder, platform: str, samples: Samples, landing: Landing
    ) -> None:
        if self.study.expression:
            self._land_file(self.local_path(self.study.expression), folder, platform, samples, landing)
            return
        from oncohort.orchestration.formats.affymetrix.rma import rma_of_folder

        cels, cdf = self.local_paths(self.study.cel, self.study.cdf)
        matrix = rma_of_folder(cels, cdf, samples.names(), landing)
        land_matrix(matrix, landing, self._genes(matrix, platform, folder.annotations(platform)), platform)

    def _land_file(
        self, file: Path, folder: SeriesFolder, platform: str, samples: Samples, landing: Landing
    ) -> None:
        matrix = read_user_matrix(file, samples.names(), landing)
        if "_raw_counts_" in file.name and self.study.log2 is None:
            per_million = 1e6 * matrix.values / np.maximum(np.nansum(matrix.values, axis=0), 1)
            matrix = replace(matrix, values=np.log2(per_million + 1), scale="log2(counts per million + 1)")
        else:
            matrix = on_log_scale(matrix, self.study.log2)
        maps = [*folder.gene_tables, *(folder.annotations(platform) if platform else [])]
        genes = self._genes(matrix, platform, maps)
        land_matrix(matrix, landing, genes if any(genes) else matrix.features)

    def _genes(self, matrix: Matrix, platform: str, candidates: list[Path]) -> list[str | None]:
        """Each feature's genes, from the user's map or else from the first file that names any."""
        for file in self.local_paths(self.study.platform) or candidates:
            probe_map = read_probe_map(file, platform)
            if any(genes := [probe_map.get(probe) for probe in matrix.features]):
                return genes
        if self.study.platform:
            raise OncohortError(
                f"{self.study.platform} gives a gene symbol for none of the probes of {platform}, "
                f"such as {matrix.features[0]}. Is it of another platform?"
            )
        return [None] * len(matrix.features)


def _report_channels(series: list[SeriesMatrix], samples: Samples, landing: Landing) -> None:
    references = Counter(
        reference
        for part in series
        for sample, reference in part.references.items()
        if sample in samples.kept
    )
    if n_unclear := references.pop(None, 0):
        landing.report(
            "channels_unclear",
            f"Neither channel is a common reference in {counted(n_unclear, 'sample')}, so channel 1 is taken "
            "as the sample. If it is channel 2, map its keys.",
            remedy="--map 'KEY (channel 2)=FIELD'",
        )
    for reference, n_samples in references.items():
        detail = (
            f"Channel {reference} is the reference in {counted(n_samples, 'sample')}, so the other "
            "describes the patient. The values are the submitter's ratios, whichever way up they are."
        )
        landing.report("two_channels", detail, "warning" if len(references) > 1 else "note")
