"""Lists of variants that stand beside a tumor: its matched-normal calls, its normal's, and PureCN's."""

import re
from collections.abc import Iterator
from pathlib import Path

from oncohort.analytics.errors import OncohortError
from oncohort.orchestration.contracts import vocabulary
from oncohort.orchestration.formats.builds import build_named, refuse_other_build
from oncohort.orchestration.formats.table import Spellings, Table
from oncohort.orchestration.formats.text import stream_lines
from oncohort.orchestration.formats.variants import MAF
from oncohort.orchestration.formats.vcf.alleles import is_bases, minimal
from oncohort.orchestration.formats.vcf.build import build_of_vcf
from oncohort.orchestration.formats.vcf.file import VcfFile
from oncohort.orchestration.formats.vcf.tumor import info_of, somatic_status

SITE_COLUMNS = ["chromosome", "start_position", "reference_allele", "alternate_allele", "value"]
Site = tuple[str, str, str, str, str | None]

_PURECN: Spellings = {
    "chromosome": ["chr"],
    "position": ["start"],
    "reference": ["REF"],
    "alternate": ["ALT"],
    "probability": ["POSTERIOR.SOMATIC"],
}


def truth_sites(file: Path, sample_id: str, build: str | None) -> Iterator[Site]:
    """The passing calls of a VCF or a MAF, each with its somatic status if it has one."""
    if ".maf" in file.name.lower() or file.suffix.lower() in {".txt", ".tsv"}:
        return _maf_sites(file, sample_id, build)
    vcf = _open(file, build)
    return (
        (*site, somatic_status(info_of(cells[7]))) for cells in vcf.records() for _, site in _passing(cells)
    )


def normal_sites(file: Path, build: str | None) -> Iterator[Site]:
    """The alleles that a normal sample's own VCF says it carries."""
    vcf = _open(file, build)
    if len(vcf.samples) > 1:
        raise OncohortError(f"{file} has {len(vcf.samples)} samples, and a normal's VCF must have one.")
    for cells in vcf.records():
        has_genotype = len(cells) > 9 and cells[8].startswith("GT")
        carried = cells[9].partition(":")[0].replace("|", "/").split("/") if has_genotype else None
        yield from (
            (*site, None) for number, site in _passing(cells) if not carried or str(number) in carried
        )


def purecn_sites(file: Path) -> Iterator[Site]:
    """From the `_variants.csv` that PureCN writes."""
    table = Table(str(file), stream_lines(file, str(file)), list(_PURECN.values()))
    for chromosome, position, reference, alternate, probability in table.select(_PURECN)[1]:
        if not position.strip().isdigit():
            raise table.error(f"'{position}' is not a position")
        start, before, after = minimal(int(position), reference.strip(), alternate.strip())
        yield chromosome, str(start), before, after, probability.replace(",", ".")


def _open(file: Path, build: str | None) -> VcfFile:
    vcf = VcfFile(file)
    refuse_other_build(file, build_of_vcf(vcf), build)
    return vcf


def _passing(cells: list[str]) -> Iterator[tuple[int, tuple[str, str, str, str]]]:
    for number, allele in enumerate(cells[4].upper().split(","), start=1):
        if cells[6] in {"PASS", "."} and is_bases(allele):
            start, before, after = minimal(int(cells[1]), cells[3].upper(), allele)
            yield number, (cells[0], str(start), before, after)


def _maf_sites(file: Path, sample_id: str, build: str | None) -> Iterator[Site]:
    needs = [MAF[name] for name in ("sample_id", *SITE_COLUMNS[:3], "tumor_allele_2")]
    table = Table(str(file), stream_lines(file, str(file)), needs, may_repeat_columns=True)
    names, rows = table.select(MAF)
    samples = set()
    passing = {row["term"] for row in vocabulary.seed("tumor_terms") if row["vocabulary"] == "maf_filter"}
    for row in (dict(zip(names, map(str.strip, cells), strict=True)) for cells in rows):
        samples.add(row["sample_id"])
        if row["sample_id"] == sample_id:
            refuse_other_build(file, build_named(row.get("genome_build", "")), build)
            status = "germline" if row.get("mutation_status", "").lower() == "germline" else None
            filters = row.get("filters", "").lower()
            if not (vocabulary.is_null(filters) or passing.issuperset(re.findall("[^;, ]+", filters))):
                continue
            yield (
                row["chromosome"],
                row["start_position"],
                row["reference_allele"],
                row["tumor_allele_2"],
                status,
            )
    if samples and sample_id not in samples:
        raise OncohortError(f"{file} has no row whose Tumor_Sample_Barcode is '{sample_id}'.")
