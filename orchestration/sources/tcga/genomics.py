"""Calls, segments, expression and purity, each landed under the sample that it is of."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.text.wording import some_of
from oncohort.orchestration.contracts.landing import Landing
from oncohort.orchestration.formats.expression import Matrix, land_matrix, read_values
from oncohort.orchestration.formats.numbers import UnreadNumbers
from oncohort.orchestration.formats.sheets import sheets
from oncohort.orchestration.formats.table import Spellings, Table
from oncohort.orchestration.formats.text import stream_lines
from oncohort.orchestration.formats.variants import INTEGERS, MAF, SEG
from oncohort.orchestration.sources.tcga import barcodes
from oncohort.orchestration.sources.tcga.folder import GdcFolder
from oncohort.orchestration.sources.tcga.mafs import read_mafs

_SEGMENTS: Spellings = {
    **SEG,
    "sample_id": ["GDC_Aliquot", "GDC_Aliquot_ID", *SEG["sample_id"]],
    "log2_ratio": [*SEG["log2_ratio"], "value"],
}
_CALLS_AT_ONCE = 200_000


class Genomics:
    """A sequenced aliquot is a sample of its own. Other data joins the best such aliquot of its sample.

    Args:
        patients: Those of the project. If there are none, every patient in the files is taken.
    """

    def __init__(self, folder: GdcFolder, patients: Collection[str], landing: Landing) -> None:
        self._folder, self._patients, self._landing = folder, patients, landing
        self._sequenced: set[str] = set()
        #: By the first 15 characters of a barcode.
        self._sample_ids: dict[str, str] = {}
        self._strangers: set[str] = set()
        self._unnamed: dict[str, list[str]] = defaultdict(list)

    def land_calls(self) -> None:
        pending: list[pa.Table] = []
        repeats = []
        for maf in read_mafs(self._folder.files["maf"]):
            named = pc.unique(maf.calls["sample_id"]).to_pylist()
            if not named:
                known = self._folder.barcodes(maf.file, maf.aliquot_id)
                named = [code for code in known if barcodes.sample_type(code) != "Normal"][:1]
                self._unnamed["MAFs with no calls"] += [] if named else [maf.file.name]
            ours = {code for code in named if self._is_ours(code)}
            repeats += sorted(ours & self._sequenced)
            new = pa.array(ours - self._sequenced, pa.string())
            self._sequenced |= ours
            is_whole = len(new) == len(named)
            unread = UnreadNumbers(str(maf.file))
            for column in sorted(INTEGERS & MAF.keys()):
                unread.check(maf.calls[column].combine_chunks().drop_null(), MAF[column][0])
            unread.report(self._landing)
            pending.append(maf.calls if is_whole else maf.calls.filter(pc.field("sample_id").isin(new)))
            if sum(map(len, pending)) > _CALLS_AT_ONCE:
                self._write_calls(pending)
        self._write_calls(pending)
        if repeats:
            detail = f"Of aliquots that are in two MAFs, only the first is read ({some_of(repeats)})."
            self._landing.report("repeated_aliquot", detail, "note")
        if self._folder.files["maf"]:
            self._landing.write_row("profiles", profile="mutations")
            self._landing.write_sample_list("sequenced", sorted(self._sequenced), "Samples with a MAF")
        for code in barcodes.best_first(self._sequenced):
            self._sample_ids.setdefault(barcodes.sample_of(code), code)

    def land_segments(self) -> None:
        by_aliquot: dict[str, tuple[list[str], list[tuple[str, ...]], str | None]] = {}
        # The files that leave out germline copy-number variants come first.
        for file in sorted(self._folder.files["segments"], key=lambda file: "nocnv" not in file.name):
            table = Table(str(file), stream_lines(file, str(file)), [_SEGMENTS["sample_id"]])
            build = "GRCh38" if table.position("GDC_Aliquot", "GDC_Aliquot_ID") is not None else None
            columns, rows = table.select(_SEGMENTS)
            by_name = defaultdict(list)
            for row in rows:
                by_name[row[0].strip()].append(row[1:])
            unread = UnreadNumbers(table.name)
            for at, column in enumerate(columns[1:]):
                if column != "chromosome":
                    unread.check(
                        pa.array([row[at] for rows in by_name.values() for row in rows], pa.string()), column
                    )
            unread.report(self._landing)
            for name, segments in by_name.items():
                known = [name] if barcodes.is_barcode(name) else self._folder.barcodes(file, name)
                if not known:
                    self._unnamed["Segment files"].append(file.name)
                elif barcodes.sample_type(known[0]) != "Normal":
                    by_aliquot.setdefault(known[0], (columns[1:], segments, build))
        for code, sample_id in self._one_per_sample(by_aliquot).items():
            columns, segments, build = by_aliquot[code]
            self._landing.write_rows("segments", columns, segments, sample_id=sample_id, genome_build=build)

    def land_expression(self) -> None:
        by_aliquot = {}
        for file in self._folder.files["star"]:
            if known := self._folder.barcodes(file):
                by_aliquot[known[0]] = file
            else:
                self._unnamed["Files of STAR counts"].append(file.name)
        chosen = self._one_per_sample(by_aliquot)
        genes: list[str] = []
        columns = []
        for code in chosen:
            counts = _read_star(by_aliquot[code], self._landing)
            if genes and counts.features != genes:
                raise OncohortError(f"{by_aliquot[code]} is cut off, or lists other genes than the rest.")
            genes = counts.features
            columns.append(np.log2(counts.values + 1).astype(np.float32))
        if columns:
            matrix = Matrix(genes, list(chosen.values()), np.hstack(columns), "log2(TPM + 1), from STAR")
            land_matrix(matrix, self._landing, genes)

    def land_purity(self, file: Path) -> None:
        """ABSOLUTE's estimates, for the samples of patients that the project has."""
        table = Table(str(file), next(sheets(file))[1], [["array"], ["purity"]])
        sample_at = table.position("array") or 0
        patients = self._patients or set(map(barcodes.patient_of, self._sample_ids))
        rows = {cells[sample_at]: cells for cells in table.rows() if cells[sample_at][:12] in patients}
        values = (
            (barcodes.patient_of(code), sample_id, f"absolute_{name}", cell)
            for code, sample_id in self._one_per_sample(rows).items()
            for name, cell in zip(table.columns, rows[code], strict=True)
            if name.lower() not in {"array", "sample"}
        )
        self._landing.write_rows("clinical", ["patient_id", "sample_id", "attribute", "value"], values)

    def land_samples(self) -> None:
        """Call this last. A patient with no data gets one sample, in which no gene is profiled."""
        ranked = barcodes.best_first([*self._sequenced, *self._sample_ids.values()])
        rows = [(barcodes.patient_of(code), code, str(rank)) for rank, code in enumerate(ranked)]
        without = sorted(set(self._patients) - {patient for patient, _, _ in rows})
        rows += [(patient, patient, "0") for patient in without]
        self._landing.write_rows("subjects", ["patient_id", "sample_id", "preference"], rows)
        types = ((barcodes.patient_of(code), code, barcodes.sample_type(code)) for code in ranked)
        self._landing.write_rows(
            "clinical", ["patient_id", "sample_id", "value"], types, attribute="sample_type"
        )
        for kind, names in self._unnamed.items():
            if names:
                self._landing.report(
                    "file_names_no_sample",
                    f"{kind} name no sample, and are left out ({len(names)}: {some_of(names, 2)}). "
                    "Put the portal's metadata or sample sheet in the folder.",
                )
        if self._strangers:
            self._landing.report(
                "unknown_sample",
                f"Samples whose patient the project's clinical data does not list are left out "
                f"({len(self._strangers)}: {some_of(sorted(self._strangers))}).",
            )

    def _is_ours(self, code: str) -> bool:
        if barcodes.is_barcode(code) and (not self._patients or barcodes.patient_of(code) in self._patients):
            return True
        self._strangers.add(code)
        return False

    def _one_per_sample(self, codes: Iterable[str]) -> dict[str, str]:
        """The best aliquot of each sample, with the ID that its data is landed under."""
        best: dict[str, str] = {}
        for code in barcodes.best_first(filter(self._is_ours, codes)):
            best.setdefault(barcodes.sample_of(code), code)
        return {code: self._sample_ids.setdefault(sample, sample) for sample, code in best.items()}

    def _write_calls(self, pending: list[pa.Table]) -> None:
        if pending:
            calls = pa.concat_tables(pending).combine_chunks()
            self._landing.write_columns(
                "mutations", dict(zip(calls.column_names, calls.columns, strict=True))
            )
        pending.clear()


def _read_star(file: Path, landing: Landing) -> Matrix:
    """Read STAR's counts, skipping unmapped reads and the Y copies of genes that are also on X."""
    lines = (line for line in stream_lines(file, str(file)) if "_PAR_Y" not in line and line[:2] != "N_")
    table = Table(str(file), lines, [["gene_name"], ["tpm_unstranded"]])
    unread, gene_at, value_at = (
        UnreadNumbers(table.name),
        table.position("gene_name"),
        table.position("tpm_unstranded"),
    )
    matrix = read_values(table, gene_at or 0, [value_at or 0], unread)
    unread.report(landing)
    return matrix
