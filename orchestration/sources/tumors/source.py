"""A sheet of tumors as a study."""

from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq
from joblib import Parallel, cpu_count, delayed, effective_n_jobs

from oncohort.orchestration.contracts.landing import Landing
from oncohort.orchestration.contracts.tables import landing_tables
from oncohort.orchestration.formats.gene_lists import land_panel
from oncohort.orchestration.formats.vcf.fields import AnnotationFields
from oncohort.orchestration.runtime import files
from oncohort.orchestration.settings.rules import EXOME
from oncohort.orchestration.sources.base import Source
from oncohort.orchestration.sources.table.source import land_records
from oncohort.orchestration.sources.tumors.sample_sheet import SampleSheet, Tumor, sheet_file
from oncohort.orchestration.sources.tumors.settings import TumorStudy

#: A smaller target is a panel, on which a gene with no call may never have been sequenced.
_SMALLEST_EXOME_MEGABASES = 20
#: Below this many bytes of VCFs, starting the workers takes longer than the reading.
_BYTES_WORTH_WORKERS = 20_000_000
_MOST_WORKERS = 4


class TumorSource(Source[TumorStudy]):
    distributes_its_work = True

    @cached_property
    def _sheet(self) -> SampleSheet:
        return SampleSheet(self.local_path(self.study.path), self.study)

    def input_files(self) -> list[Path]:
        panel = None if self.study.panel == EXOME else self.study.panel
        of_tumors = [file for tumor in self._sheet.tumors for file in tumor.files]
        return list(dict.fromkeys(self.local_paths(self.study.path, self.study.reference, panel) + of_tumors))

    def choices(self) -> dict[str, Any]:
        file = sheet_file(self.local_path(self.study.path), self.study)
        return {"sheet": file.sheet_to_record(self.study.sheet)}

    def land(self, landing: Landing) -> None:
        landing.write_row("study", description=f"From {Path(self.study.path).name}")
        land_records(self._sheet.table, landing)
        landing.write_row("profiles", profile="mutations")
        landing.write_sample_list("sequenced", [tumor.sample_id for tumor in self._sheet.tumors])
        targeted = []
        for folder in self._landed_tumors():
            for part in sorted(folder.glob("*.parquet")):
                with pq.ParquetFile(part) as stored:
                    for batch in stored.iter_batches():
                        columns = {name: batch[name] for name in batch.column_names if name != "study_id"}
                        landing.write_columns(part.stem, columns)
                    if part.stem == "tumor_samples":
                        (sample,) = stored.read().to_pylist()
            if float(sample["megabases"] or "inf") < _SMALLEST_EXOME_MEGABASES:
                targeted.append(sample["sample_id"])
        self._land_panel(targeted, landing)

    def _landed_tumors(self) -> list[Path]:
        """A folder of Parquet files for each tumor. Only those whose files have changed are read."""
        home = self.workspace.scratch / "tumors" / self.study_id
        fields = AnnotationFields(**self.study.model_dump(include=set(AnnotationFields.model_fields)))
        fasta = self.local_path(self.study.reference) if self.study.reference else None
        folders = {home / _fingerprint(tumor, fields, fasta): tumor for tumor in self._sheet.tumors}
        for folder in set(home.glob("*/")) - folders.keys():
            files.remove_tree(folder)
        missing = {folder: tumor for folder, tumor in folders.items() if not folder.exists()}
        is_large = sum(tumor.vcf.stat().st_size for tumor in missing.values()) > _BYTES_WORTH_WORKERS
        Parallel(n_jobs=worker_count(is_large))(
            delayed(_land_into)(folder, self.study_id, tumor, fields, fasta)
            for folder, tumor in missing.items()
        )
        return list(folders)

    def _land_panel(self, targeted: list[str], landing: Landing) -> None:
        if not self.study.panel:
            panel = {"profile": "mutations", "panel_id": "TARGETED"}
            landing.write_rows("panel_matrix", ["sample_id"], zip(targeted), **panel)
        elif self.study.panel != EXOME:
            sample_ids = [tumor.sample_id for tumor in self._sheet.tumors]
            land_panel(self.local_path(self.study.panel), sample_ids, landing)


def worker_count(is_large: bool) -> int | None:
    """joblib's `n_jobs`. With None it uses the configured cluster, or else only this process."""
    return min(cpu_count(), _MOST_WORKERS) if is_large and effective_n_jobs(None) == 1 else None


def _fingerprint(tumor: Tumor, fields: AnnotationFields, fasta: Path | None) -> str:
    statuses = [file.stat() for file in [*tumor.files, *filter(None, [fasta])]]
    return files.fingerprint(
        repr(tumor),
        fields.model_dump(),
        [(status.st_size, status.st_mtime_ns, status.st_ctime_ns) for status in statuses],
        files.code_fingerprint("oncohort.orchestration.formats", "oncohort.orchestration.sources"),
        landing_tables(),
    )


def _land_into(
    folder: Path, study_id: str, tumor: Tumor, fields: AnnotationFields, fasta: Path | None
) -> None:
    # Here, so that a workspace without tumors never loads htslib.
    from oncohort.orchestration.sources.tumors.sample import land_tumor

    with files.temporary_folder(folder.with_suffix(".partial")) as draft:
        with closing(Landing(draft, study_id)) as landing:
            land_tumor(tumor, fields, fasta, landing)
        draft.rename(folder)
