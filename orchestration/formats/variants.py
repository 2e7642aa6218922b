"""Tables with one row per finding: mutations (MAF), segments (SEG) and structural variants."""

import re
from contextlib import suppress
from pathlib import Path

import pyarrow.compute as pc

from oncohort.analytics.errors import OncohortError
from oncohort.orchestration.contracts.landing import Cell, Landing
from oncohort.orchestration.formats.batches import batches
from oncohort.orchestration.formats.numbers import UnreadNumbers, plain_decimals, plain_integers
from oncohort.orchestration.formats.table import Spellings, Table
from oncohort.orchestration.formats.text import stream_lines


def _of_annovar(field: str) -> list[str]:
    return [f"{field}.{genes}" for genes in ("refGene", "refGeneWithVer", "ensGene", "knownGene")]


MAF: Spellings = {
    "sample_id": ["Tumor_Sample_Barcode", "Sample_Id", "Sample", "Patient"],
    "gene": ["Hugo_Symbol", *_of_annovar("Gene")],
    "entrez_id": ["Entrez_Gene_Id"],
    "genome_build": ["NCBI_Build"],
    "chromosome": ["Chromosome", "Chr"],
    "start_position": ["Start_Position", "Start"],
    "end_position": ["End_Position", "End"],
    "variant_classification": ["Variant_Classification", "Consequence", *_of_annovar("ExonicFunc")],
    "gene_region": _of_annovar("Func"),
    "variant_type": ["Variant_Type"],
    "reference_allele": ["Reference_Allele", "Ref"],
    "tumor_allele_1": ["Tumor_Seq_Allele1"],
    "tumor_allele_2": ["Tumor_Seq_Allele2", "Alt"],
    "protein_change": [
        *("HGVSp_Short", "Amino_Acid_Change", "Protein_Change", "HGVSp", "HGVS_p", "AAChange"),
        *_of_annovar("AAChange"),
    ],
    "mutation_status": ["Mutation_Status"],
    # The second is MuTect's.
    "filters": ["FILTER", "judgement", "i_judgement"],
    "reference_reads": ["t_ref_count"],
    "alternate_reads": ["t_alt_count"],
}
#: A study's own verdict: cBioPortal's column, that of OncoKB's annotator, and plain names.
DRIVER_FLAG: Spellings = {"driver_flag": ["cbp_driver", "ONCOGENIC", "is_driver", "driver"]}
MAF_ANNOTATIONS: Spellings = {
    "coding_change": ["HGVSc", "cDNA_Change", "HGVS_c"],
    "exon": ["Exon_Number", "EXON", "Transcript_Exon"],
    "sift": ["SIFT", "SIFT_pred"],
    "polyphen": ["PolyPhen", "Polyphen2_HDIV_pred"],
    "context": ["CONTEXT", "ref_context", "flanking_bps", "Ref_Tri"],
    "hotspot_flag": ["Hotspot", "is_hotspot", "is-a-hotspot"],
    **DRIVER_FLAG,
}
MAF_NEEDS = [MAF["sample_id"], [*MAF["gene"], *MAF["entrez_id"]], MAF["variant_classification"]]

SEG: Spellings = {
    "sample_id": ["ID", "Sample", "Sample_Id"],
    "chromosome": ["chrom", "Chromosome"],
    "start_position": ["loc.start", "Start"],
    "end_position": ["loc.end", "End"],
    "n_markers": ["num.mark", "Num_Probes"],
    "log2_ratio": ["seg.mean", "Segment_Mean"],
}

# The second spelling of each column is that of older studies' fusion files.
STRUCTURAL_VARIANTS: Spellings = {
    "sample_id": ["Sample_Id", "Tumor_Sample_Barcode"],
    "gene_1": ["Site1_Hugo_Symbol", "Hugo_Symbol"],
    "gene_2": ["Site2_Hugo_Symbol"],
    "chromosome_1": ["Site1_Chromosome"],
    "position_1": ["Site1_Position"],
    "chromosome_2": ["Site2_Chromosome"],
    "position_2": ["Site2_Position"],
    "variant_class": ["Class"],
    "frame_effect": ["Site2_Effect_On_Frame", "Frame"],
    "description": ["Event_Info", "Fusion"],
    "status": ["SV_Status"],
    **DRIVER_FLAG,
}

INTEGERS = {
    "start_position",
    "end_position",
    "position_1",
    "position_2",
    "n_markers",
    "reference_reads",
    "alternate_reads",
}
#: A row with one of these is a call, and no footnote or total.
_OF_A_CALL = {"variant_classification", "gene_region", "reference_allele", "protein_change"}
_DECIMALS = {"log2_ratio", "value"}


def land_maf(file: Path, name: str, landing: Landing) -> set[str]:
    """Land the calls, and give the samples that the file names."""
    table = Table(name, stream_lines(file, name), MAF_NEEDS, may_repeat_columns=True)
    sample_ids = land_findings("mutations", table, maf_spellings(table), landing)
    for comment in table.comments:
        if listed := re.match(r"#\s*sequenced_samples:(.*)", comment):
            landing.write_sample_list("file:mutations", listed[1].split())
            sample_ids |= set(listed[1].split())
    return sample_ids - {""}


def land_segments(file: Path, name: str, landing: Landing, genome_build: str | None) -> None:
    needs = [names for column, names in SEG.items() if column != "n_markers"]
    table = Table(name, stream_lines(file, name), needs)
    land_findings("segments", table, SEG, landing, genome_build=genome_build)


def land_structural_variants(file: Path, name: str, landing: Landing) -> None:
    sites = ("gene_1", "gene_2", "chromosome_1")
    needs = [STRUCTURAL_VARIANTS["sample_id"], [n for site in sites for n in STRUCTURAL_VARIANTS[site]]]
    table = Table(name, stream_lines(file, name), needs)
    land_findings("structural_variants", table, STRUCTURAL_VARIANTS, landing)


def land_findings(
    target: str, table: Table, spellings: Spellings, landing: Landing, **constants: Cell
) -> set[str]:
    """Land the rows that name a sample, and count the others. Gives the samples."""
    n_unnamed, sample_ids = 0, set[str]()
    positions, unread = table.positions(spellings), UnreadNumbers(table.name)
    for rows in batches(table):
        batch = {column: rows.columns(at) for column, at in positions.items()}
        is_named = pc.not_equal(pc.utf8_trim_whitespace(batch["sample_id"]), "")
        # A call that names no sample is kept, since it leaves its gene in doubt in all of them.
        for column in batch.keys() & _OF_A_CALL:
            is_named = pc.or_(is_named, pc.match_substring_regex(batch[column], "[A-Za-z]"))
        n_unnamed += is_named.false_count
        named = {column: cells.filter(is_named) for column, cells in batch.items()}
        named |= {column: plain_integers(named[column]) for column in named.keys() & INTEGERS}
        named |= {column: plain_decimals(named[column], table.name) for column in named.keys() & _DECIMALS}
        for column in sorted(named.keys() & (INTEGERS | _DECIMALS)):
            unread.check(named[column], table.columns[positions[column]])
        landing.write_columns(target, named, **constants)
        sample_ids.update(map(str.strip, pc.unique(named["sample_id"]).to_pylist()))
    unread.report(landing)
    if n_unnamed:
        landing.report(
            "rows_without_sample",
            f"{n_unnamed} rows of {Path(table.name).name} name no sample and are left out.",
        )
    return sample_ids


def maf_spellings(table: Table) -> Spellings:
    """Annotators repeat each other's columns. That costs the annotation, and not the calls."""
    usable = dict(MAF)
    for column, names in MAF_ANNOTATIONS.items():
        with suppress(OncohortError):
            table.position(*names)
            usable[column] = names
    return usable
