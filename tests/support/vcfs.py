"""Tiny annotated VCFs, and sheets that list them."""

_DECLARED = {
    "INFO": {"gnomAD_AF": "A Float", "COSMIC_CNT": "A Integer", "TNC": "1 String", "SS": "1 String"},
    "FORMAT": {"GT": "1 String", "AD": ". Integer", "DP": "1 Integer", "RD": "1 Integer", "AF": "A Float"}
    | dict.fromkeys(["AU", "CU", "GU", "TU", "TAR", "TIR"], "2 Integer"),
}
_ANN = "Functional annotations: 'Allele | Annotation | Gene_Name | HGVS.p'"


def vcf_text(records, samples=("TUMOR",), header=("##reference=GRCh38",)):
    """A record is its cells from CHROM on, without ID and QUAL, and with spaces between them."""
    lines = ["##fileformat=VCFv4.2", *header]
    lines.append(f'##INFO=<ID=ANN,Number=.,Type=String,Description="{_ANN}">')
    for kind, fields in _DECLARED.items():
        for name, shape in fields.items():
            number, type_name = shape.split()
            lines.append(f'##{kind}=<ID={name},Number={number},Type={type_name},Description="{name}">')
    lines.append(
        "\t".join(["#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO", "FORMAT", *samples])
    )
    for record in records:
        chromosome, position, reference, alternate, *rest = record.split()
        lines.append("\t".join([chromosome, position, ".", reference, alternate, ".", *rest]))
    return "\n".join(lines) + "\n"


def missense(position, *reads, chromosome="chr1", info="", change="TP53|p.Arg175His"):
    """A rare C>T that passes. `reads` are the AD of each sample."""
    annotation = f"ANN=T|missense_variant|{change}{info}"
    return f"{chromosome} {position} C T PASS {annotation} AD {' '.join(reads)}"


def common_snp(position, reads, chromosome="chr1"):
    return f"{chromosome} {position} A G PASS ANN=G|intron_variant|X|;gnomAD_AF=0.3 AD {reads}"


def write_tumors(folder, sheet, **files):
    """The settings of a study. `sheet` is a list of lines, and `a_vcf="..."` writes the file a.vcf."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / ".".join(name.rsplit("_", 1))).write_text(text)
    (folder / "sheet.csv").write_text("\n".join(sheet) + "\n")
    return {"source": "tumors", "path": str(folder / "sheet.csv")}
