"""The analyst's own table, with the MAF and expression matrix that are attached to it."""

from collections import Counter
from pathlib import Path

from oncohort.orchestration.contracts.landing import Landing
from oncohort.orchestration.formats.expression import land_matrix, on_log_scale
from oncohort.orchestration.formats.gene_lists import land_panel
from oncohort.orchestration.formats.user_matrix import SampleNames, read_user_matrix
from oncohort.orchestration.formats.variants import land_maf
from oncohort.orchestration.settings.rules import EXOME
from oncohort.orchestration.sources.base import Source
from oncohort.orchestration.sources.table.own_table import OwnTable
from oncohort.orchestration.sources.table.settings import TableStudy


class TableSource(Source[TableStudy]):
    def input_files(self) -> list[Path]:
        study = self.study
        panel = None if study.panel == EXOME else study.panel
        return self.local_paths(study.path, study.maf, panel, study.expression)

    def land(self, landing: Landing) -> None:
        file = self.local_path(self.study.path)
        table = OwnTable(file, self.study, self.study.sheet)
        landing.write_row("study", description=f"From {file.name}")
        land_records(table, landing)
        sample_ids = [record.sample_id for record in table.records]
        if self.study.maf:
            self._land_calls(self.local_path(self.study.maf), sample_ids, landing)
        if self.study.expression:
            of_patients = {record.patient_id: record.sample_id for record in reversed(table.records)}
            names = SampleNames(dict(zip(sample_ids, sample_ids, strict=True)), of_patients)
            matrix = read_user_matrix(self.local_path(self.study.expression), names, landing)
            land_matrix(on_log_scale(matrix, True) if self.study.log2 else matrix, landing, matrix.features)

    def _land_calls(self, maf: Path, sample_ids: list[str], landing: Landing) -> None:
        named = land_maf(maf, str(maf), landing)
        landing.write_row("profiles", profile="mutations")
        if self.study.sequenced == "in_maf":
            landing.write_sample_list("sequenced", sorted(named))
        if self.study.panel is None:
            landing.report(
                "panel_not_stated",
                f"{maf.name} is taken to cover all genes. Say so with --panel exome, or give --panel FILE.",
            )
        elif self.study.panel != EXOME:
            land_panel(self.local_path(self.study.panel), sample_ids, landing)


def land_records(table: OwnTable, landing: Landing) -> None:
    """Land the IDs and every value. With several rows for a patient, each value belongs to its sample."""
    for kind, detail in table.notes:
        landing.report(kind, detail, "note")
    records = table.records
    landing.write_rows(
        "subjects", ["patient_id", "sample_id"], ((r.patient_id, r.sample_id) for r in records)
    )
    links = ((r.patient_id, *r.origin, r.sample_id) for r in records if r.origin)
    landing.write_rows(
        "patient_links", ["patient_id", "other_study_id", "other_patient_id", "sample_id"], links
    )
    id_positions = {at for field, at in table.ids.items() if field != "study_id"}
    columns = {
        at: name or f"column_{at + 1}" for at, name in enumerate(table.columns) if at not in id_positions
    }
    n_rows = Counter(record.patient_id for record in records)
    values = (
        (
            record.patient_id,
            record.sample_id if n_rows[record.patient_id] > 1 else None,
            name,
            record.cells[at],
        )
        for record in records
        for at, name in columns.items()
        if record.cells[at]
    )
    landing.write_rows("clinical", ["patient_id", "sample_id", "attribute", "value"], values)
