"""Writing what `classify` found, as a VCF or a MAF."""

import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from Bio.bgzf import BgzfWriter

from oncohort.analytics.errors import OncohortError
from oncohort.orchestration.formats.vcf.file import VcfFile
from oncohort.orchestration.models.somatic.classify import Classified

_OURS = re.compile(r"(^|;)SOMATIC_(PROB|CALL)=[^;]*")
_OUR_LINES = ("##INFO=<ID=SOMATIC_PROB,", "##INFO=<ID=SOMATIC_CALL,", "##oncohort_")
_DECLARATIONS = [
    '##INFO=<ID=SOMATIC_PROB,Number=A,Type=Float,Description="Probability that a candidate is somatic">',
    '##INFO=<ID=SOMATIC_CALL,Number=A,Type=String,Description="somatic, germline or uncertain, or why the '
    'allele is no candidate: no_reads, off_target, filtered, not_coding, common or in_normals">',
]
_MAF = {
    "Hugo_Symbol": "gene",
    "NCBI_Build": "genome_build",
    "Chromosome": "chromosome",
    "Start_Position": "start_position",
    "End_Position": "end_position",
    "Variant_Classification": "variant_classification",
    "Variant_Type": "variant_type",
    "Reference_Allele": "reference_allele",
    "Tumor_Seq_Allele1": "reference_allele",
    "Tumor_Seq_Allele2": "alternate_allele",
    "Tumor_Sample_Barcode": "sample_id",
    "Mutation_Status": "status",
    "HGVSp_Short": "protein_change",
    "t_depth": "depth",
    "t_ref_count": "reference_reads",
    "t_alt_count": "alternate_reads",
    "SOMATIC_PROB": "probability",
    "SOMATIC_THRESHOLD": "threshold",
    "SOMATIC_CALL": "verdict",
}


def check_format(output: Path) -> None:
    if not re.search(r"\.(vcf|maf)(\.gz)?$", output.name, re.IGNORECASE):
        raise OncohortError(f"{output} must end in .vcf, .maf, .vcf.gz or .maf.gz, which gives its format.")


def write_classified(file: Path, name: str, vcf: Path, classified: Classified, model: str) -> None:
    """In the format that `name` ends in. A .gz is in blocks, so that tabix can index it."""
    is_maf = name.lower().removesuffix(".gz").endswith(".maf")
    parts = _maf(classified, model) if is_maf else _vcf(VcfFile(vcf), classified, model)
    with BgzfWriter(str(file)) if name.lower().endswith(".gz") else file.open("wb") as stream:
        for part in parts:
            stream.write(part.encode())


def _vcf(vcf: VcfFile, classified: Classified, model: str) -> Iterator[str]:
    verdicts = classified.verdicts
    probabilities = (
        verdicts["probability"].map("{:.4g}".format, na_action="ignore").astype(object).fillna(".")
    )
    keys = zip(verdicts["record"].tolist(), verdicts["allele"].tolist(), strict=True)
    found = dict(
        zip(keys, zip(probabilities.tolist(), verdicts["verdict"].tolist(), strict=True), strict=True)
    )
    # The header is whole only after the records, which can use what it does not declare.
    with tempfile.TemporaryFile("w+", encoding="utf-8") as body:
        for record, cells in enumerate(vcf.records(), start=1):
            alleles = range(1, cells[4].count(",") + 2)
            added = zip(*(found.get((record, allele), (".", ".")) for allele in alleles), strict=True)
            kept = _OURS.sub("", cells[7]).strip(";") if "SOMATIC_" in cells[7] else cells[7]
            info = [] if kept in {"", "."} else [kept]
            for key, values in zip(("SOMATIC_PROB", "SOMATIC_CALL"), added, strict=True):
                info += [f"{key}={','.join(values)}"] if set(values) != {"."} else []
            body.write("\t".join([*cells[:7], ";".join(info) or ".", *cells[8:]]) + "\n")
        *lines, columns = (line for line in vcf.header.splitlines() if not line.startswith(_OUR_LINES))
        ours = [f"##oncohort_model={model}", f"##oncohort_thresholds={classified.thresholds}"]
        yield "\n".join([*lines, *_DECLARATIONS, *ours, columns]) + "\n"
        body.seek(0)
        yield from iter(lambda: body.read(60_000), "")


def _maf(classified: Classified, model: str) -> Iterator[str]:
    calls = classified.calls
    calls = calls.assign(
        gene=calls["gene"].astype("string").fillna("Unknown"),
        status=calls["verdict"].map({"somatic": "Somatic", "germline": "Germline", "uncertain": "Unknown"}),
        protein_change="p." + calls["protein_change"].astype("string"),
        variant_classification=calls["variant_classification"].astype("string").fillna("Targeted_Region"),
    )
    yield f"#version 2.4\n#oncohort_model {model}\n"
    yield calls[list(_MAF.values())].to_csv(
        sep="\t", header=list(_MAF), index=False, float_format="%.4g", lineterminator="\n"
    )
