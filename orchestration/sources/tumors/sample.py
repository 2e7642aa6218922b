"""Landing one tumor. Each has a folder of its own, so that any worker can write it."""

from collections.abc import Iterator
from contextlib import closing, nullcontext
from pathlib import Path

import pandas as pd
import pyarrow as pa

from oncohort.analytics.text.wording import counted
from oncohort.orchestration.contracts.landing import Landing
from oncohort.orchestration.formats import builds
from oncohort.orchestration.formats.regions import Targets, read_segments
from oncohort.orchestration.formats.vcf import sites
from oncohort.orchestration.formats.vcf.build import build_of_vcf
from oncohort.orchestration.formats.vcf.columns import choose_columns
from oncohort.orchestration.formats.vcf.context import Reference
from oncohort.orchestration.formats.vcf.fields import AnnotationFields
from oncohort.orchestration.formats.vcf.file import VcfFile
from oncohort.orchestration.formats.vcf.tumor import read_tumor
from oncohort.orchestration.sources.tumors.sample_sheet import Tumor

_BATCH_ROWS = 100_000


def land_tumor(tumor: Tumor, fields: AnnotationFields, fasta: Path | None, landing: Landing) -> None:
    vcf = VcfFile(tumor.vcf)
    build = build_of_vcf(vcf)
    builds.refuse_other_build(Path(f"The sheet's {tumor.sample_id}"), tumor.genome_build, build)
    build = build or tumor.genome_build
    columns = choose_columns(vcf, tumor.sample_id, tumor.tumor_column, tumor.normal_column)
    names = [tumor.sample_id, columns.tumor_name]
    segments = read_segments(tumor.segments, names, build, landing) if tumor.segments else None
    targets = Targets(tumor.bed, build) if tumor.bed else None
    with closing(Reference(fasta)) if fasta else nullcontext() as reference:
        calls = read_tumor(vcf, columns, fields, reference)

    rows = calls.rows
    if targets:
        is_covered = targets.cover(rows["chromosome"].to_pandas(), rows["start_position"].to_numpy())
        rows = rows.append_column("is_on_target", pa.array(is_covered))
    land_typed(landing, "tumor_variants", rows, sample_id=tumor.sample_id)
    if segments is not None:
        land_typed(landing, "tumor_segments", segments, sample_id=tumor.sample_id)
        for_marts = segments.drop(columns="copy_number")
        land_typed(landing, "segments", for_marts, sample_id=tumor.sample_id, genome_build=build)
    for role, found in _site_lists(tumor, build):
        landing.write_rows("tumor_sites", sites.SITE_COLUMNS, found, sample_id=tumor.sample_id, role=role)

    megabases = tumor.megabases or (targets.megabases if targets else None)
    landing.write_row(
        "tumor_samples",
        sample_id=tumor.sample_id,
        patient_id=tumor.patient_id,
        tumor_column=columns.tumor_name,
        genome_build=build,
        truth_source="call_set" if tumor.truth else "normal_column" if columns.normal else None,
        megabases=str(megabases or ""),
        purity=str(tumor.purity or ""),
        split=tumor.split,
        sex=tumor.sex,
    )
    if calls.n_symbolic:
        detail = f"{counted(calls.n_symbolic, 'record')} of {tumor.vcf.name} with no ALT bases, left out."
        landing.report("records_without_bases", detail, "note")
    if columns.unused_normal and not tumor.truth:
        landing.report(
            "normal_not_named",
            f"{tumor.vcf.name} has a column {columns.unused_normal}, which is not read. "
            "Name it in the sheet's normal column to use it as the truth.",
            "note",
        )


def land_typed(landing: Landing, table: str, rows: pa.Table | pd.DataFrame, **constants: str | None) -> None:
    rows = pa.Table.from_pandas(rows, preserve_index=False) if isinstance(rows, pd.DataFrame) else rows
    for batch in rows.combine_chunks().to_batches(_BATCH_ROWS):
        texts = {name: batch[name].cast(pa.string()) for name in batch.column_names}
        landing.write_columns(table, texts, **constants)


def _site_lists(tumor: Tumor, build: str | None) -> Iterator[tuple[str, Iterator[sites.Site]]]:
    if tumor.truth:
        yield "truth", sites.truth_sites(tumor.truth, tumor.sample_id, build)
    if tumor.normal_vcf:
        yield "normal", sites.normal_sites(tumor.normal_vcf, build)
    if tumor.purecn:
        yield "purecn", sites.purecn_sites(tumor.purecn)
