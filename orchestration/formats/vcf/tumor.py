"""A tumor's VCF as one row per alternate allele."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from oncohort.analytics.errors import OncohortError
from oncohort.orchestration.formats.vcf.alleles import is_bases, minimal
from oncohort.orchestration.formats.vcf.annotation import Annotator
from oncohort.orchestration.formats.vcf.columns import SampleColumns
from oncohort.orchestration.formats.vcf.context import Reference
from oncohort.orchestration.formats.vcf.counts import Counts, read_counts
from oncohort.orchestration.formats.vcf.fields import AnnotationFields
from oncohort.orchestration.formats.vcf.file import VcfFile

_TEXT, _WHOLE, _NUMBER = pa.string(), pa.int64(), pa.float64()
_SCHEMA = pa.schema(
    {
        "record": _WHOLE,
        "allele": _WHOLE,
        "chromosome": _TEXT,
        "start_position": _WHOLE,
        "reference_allele": _TEXT,
        "alternate_allele": _TEXT,
        "filters": _TEXT,
        "depth": _WHOLE,
        "reference_reads": _WHOLE,
        "alternate_reads": _WHOLE,
        "major_reads": _WHOLE,
        "gene": _TEXT,
        "consequence": _TEXT,
        "protein_change": _TEXT,
        "population_frequency": _NUMBER,
        "cosmic_count": _NUMBER,
        "is_in_dbsnp": pa.bool_(),
        "context": _TEXT,
        "normal_depth": _WHOLE,
        "normal_alternate_reads": _WHOLE,
        "somatic_status": _TEXT,
    }
)
_BATCH_ROWS = 2_000
_NO_COUNTS = None, None, None, None


@dataclass(frozen=True)
class TumorCalls:
    rows: pa.Table
    #: Structural variants, reference blocks and other records that spell out no bases.
    n_symbolic: int


def read_tumor(
    vcf: VcfFile, columns: SampleColumns, fields: AnnotationFields, reference: Reference | None
) -> TumorCalls:
    annotator, batches, n_symbolic = Annotator(vcf, fields), [], 0
    rows: list[tuple[Any, ...]] = []
    for number, cells in enumerate(vcf.records(), start=1):
        n_before = len(rows)
        rows += _alleles(number, cells, vcf, columns, annotator, reference)
        n_symbolic += len(rows) == n_before
        if len(rows) >= _BATCH_ROWS:
            batches.append(_as_table(rows))
            rows = []
    table = pa.concat_tables([*batches, _as_table(rows)])
    if table.num_rows and table["depth"].null_count == table.num_rows:
        raise OncohortError(
            f"{vcf.file} has no read counts for {columns.tumor_name}: "
            "no AD, no DP4, no Strelka counts, and no AF with DP."
        )
    if not pc.max(table["population_frequency"]).as_py() and not annotator.has_database:
        # Mutect2 without a germline resource gives every allele its default.
        table = _replace(table, "population_frequency", pa.nulls(table.num_rows, _NUMBER))
    # Where a file has an annotation at all, an allele without it is one that the database lacks.
    for name, absent, is_annotated in (
        ("population_frequency", 0.0, annotator.has_database),
        ("cosmic_count", 0.0, table["cosmic_count"].null_count < table.num_rows),
        ("consequence", "none", table["consequence"].null_count < table.num_rows),
    ):
        if is_annotated:
            table = _replace(table, name, table[name].fill_null(absent))
    return TumorCalls(table, n_symbolic)


def info_of(cell: str) -> dict[str, str]:
    info = {}
    for pair in cell.split(";"):
        key, _, info[key] = pair.partition("=")
    return info


def somatic_status(info: dict[str, str]) -> str | None:
    """A paired caller's verdict: VarScan's and Complete Genomics' SS, or VarDict's STATUS."""
    return info.get("SS") or info.get("STATUS")


def _alleles(
    record: int,
    cells: list[str],
    vcf: VcfFile,
    columns: SampleColumns,
    annotator: Annotator,
    reference: Reference | None,
) -> Iterator[tuple[Any, ...]]:
    chromosome, position, ids, filters = cells[0], int(cells[1]), cells[2], cells[6]
    alleles = f"{cells[3]},{cells[4]}".upper().split(",")
    info = info_of(cells[7])
    counts = _first_counts(cells, columns.tumor, alleles)
    if counts is None and "DP4" in info and len(vcf.samples) < 2:
        # samtools and LoFreq count in INFO, over all samples together.
        counts = read_counts("DP4", info["DP4"], alleles)
    normal = _first_counts(cells, columns.normal, alleles) if columns.normal else None
    if filters == "." and columns.tumor and "FT" in (keys := cells[8].split(":")):
        filters = dict(zip(keys, cells[columns.tumor[0]].split(":"), strict=False)).get("FT", ".")
    of_alleles = _annovar_blocks(cells[7], info) if len(alleles) > 2 else {}
    for number in range(1, len(alleles)):
        if not is_bases(alleles[number]) or alleles[number] == alleles[0]:
            continue
        start, before, after = minimal(position, alleles[0], alleles[number])
        context = None
        if len(before) == 1 == len(after) and "-" not in (before, after):
            context = annotator.context(info, before) if len(alleles[0]) == 1 else None
            if context is None and reference:
                context = reference.context(chromosome, start, before, vcf.file)
        depth, reference_reads, alternate_reads, major_reads = (
            (sum(counts), counts[0], counts[number], max(counts)) if counts else _NO_COUNTS
        )
        gene, consequence, protein_change, frequency, cosmic_count = annotator.annotate(
            of_alleles.get(number, info), ids, alleles, number
        )
        yield (
            record,
            number,
            chromosome,
            start,
            before,
            after,
            filters,
            depth,
            reference_reads,
            alternate_reads,
            major_reads,
            gene,
            consequence,
            protein_change,
            frequency,
            cosmic_count,
            "DB" in info or ids.startswith("rs"),
            context,
            sum(normal) if normal else None,
            normal[number] if normal else None,
            somatic_status(info) if columns.normal else None,
        )


def _annovar_blocks(cell: str, info: dict[str, str]) -> dict[int, dict[str, str]]:
    """ANNOVAR repeats all its keys for each ALT, and ends each run of them with ALLELE_END."""
    blocks = cell.split("ALLELE_END")[:-1]
    return {number: info | info_of(block) for number, block in enumerate(blocks, start=1)}


def _first_counts(cells: list[str], places: list[int], alleles: list[str]) -> Counts | None:
    for at in places:
        if counts := read_counts(cells[8], cells[at], alleles):
            return counts
    return None


def _as_table(rows: list[tuple[Any, ...]]) -> pa.Table:
    if not rows:
        return _SCHEMA.empty_table()
    columns = zip(*rows, strict=True)
    return pa.table(
        [pa.array(cells, field.type) for cells, field in zip(columns, _SCHEMA, strict=True)], _SCHEMA.names
    )


def _replace(table: pa.Table, name: str, cells: pa.Array) -> pa.Table:
    return table.set_column(table.column_names.index(name), name, cells)
