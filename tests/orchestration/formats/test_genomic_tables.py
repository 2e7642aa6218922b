import pytest

from oncohort.analytics import OncohortError
from oncohort.orchestration.contracts import landing
from oncohort.orchestration.formats import batches
from oncohort.orchestration.formats.matrices import land_copy_number, land_expression
from oncohort.orchestration.formats.variants import land_maf, land_segments, land_structural_variants
from tests.orchestration.landed import Landed, tsv

MAF_HEADER = "Hugo_Symbol | Tumor_Sample_Barcode | Variant_Classification | Tumor_Seq_Allele2"


@pytest.fixture
def land(tmp_path):
    def run(reader, *lines, **options):
        file = tmp_path / "data.txt"
        file.write_text(tsv(*lines), encoding="utf-8")
        return Landed(lambda landing: reader(file, file.name, landing, **options))

    return run


def test_alleles_that_are_all_t_and_a_gene_that_became_a_date_stay_text(land):
    landed = land(land_maf, MAF_HEADER, "TP53 | 001 | Silent | T", "2-Sep | 002 | Silent | T")
    assert landed.rows("mutations", "gene", "sample_id", "tumor_allele_2", "protein_change") == [
        ("TP53", "001", "T", None),
        ("2-Sep", "002", "T", None),
    ]


def test_two_columns_of_one_name_are_refused(land):
    with pytest.raises(OncohortError, match="line 1: two columns are named Tumor_Seq_Allele2"):
        land(land_maf, f"{MAF_HEADER} | Tumor_Seq_Allele2", "TP53 | S1 | Silent | T | A")


def test_a_maf_without_samples_is_refused(land):
    with pytest.raises(OncohortError, match="no column named Tumor_Sample_Barcode"):
        land(land_maf, "Hugo_Symbol | Variant_Classification", "TP53 | Silent")


def test_an_old_maf_lists_its_sequenced_samples(land):
    landed = land(
        land_maf, "#version 2.4", "#sequenced_samples: S1 S2 S3", MAF_HEADER, "TP53 | S1 | Silent | T"
    )
    assert landed.rows("sample_lists", "list_id", "sample_id") == [("file:mutations", f"S{n}") for n in "123"]


def test_a_row_that_names_no_sample_is_counted(land):
    landed = land(land_maf, MAF_HEADER, "TP53 | S1 | Silent | T", "Total |  | 1")
    assert landed.column("mutations", "gene") == ["TP53"]
    assert landed.column("issues", "detail") == ["1 rows of data.txt name no sample and are left out."]


def test_segments_from_a_german_spreadsheet(land):
    lines = ["ID;chrom;loc.start;loc.end;seg.mean", "S1;7;1.000;55.259.515;-0,25"]
    landed = land(land_segments, *lines, genome_build=None)
    assert landed.rows("segments", "start_position", "end_position", "log2_ratio") == [
        ("1000", "55259515", "-0.25")
    ]


@pytest.mark.parametrize(
    "cells",
    [
        "1234.5 | -1.125 | NA",
        "1234,5 | -1,125 | NA",
        "1,234.5 | \N{MINUS SIGN}1.125 | NA",
        "1.234,5 | -1,125 | NA",
        "1\N{NO-BREAK SPACE}234,5 | -1,125 | NA",
    ],
)
def test_numbers_land_in_one_spelling(land, cells):
    landed = land(land_expression, "Hugo_Symbol | S1 | S2 | S3", f"TP53 | {cells}")
    assert landed.column("expression", "value") == ["1234.5", "-1.125", "NA"]


def test_a_comma_that_could_mean_two_things_is_refused(land):
    with pytest.raises(
        OncohortError, match=r"data\.txt: the comma in '1,234' could mark decimals or thousands"
    ):
        land(land_expression, "Hugo_Symbol | S1 | S2", "TP53 | 17 | 1,234")


def test_a_maf_may_have_no_calls(land):
    assert land(land_maf, MAF_HEADER).tables == {}


def test_a_stray_byte_in_an_annotation_does_not_stop_a_maf(tmp_path):
    file = tmp_path / "data.txt"
    file.write_bytes(tsv(f"{MAF_HEADER} | Note", "TP53 | S1 | Silent | T | Sjögren").encode("cp1252"))
    assert Landed(lambda landing: land_maf(file, file.name, landing)).column("mutations", "gene") == ["TP53"]


@pytest.mark.parametrize(
    "header",
    [
        "ID | chrom | loc.start | loc.end | num.mark | seg.mean",
        "Sample | Chromosome | Start | End | Num_Probes | Segment_Mean",
    ],
)
def test_segments_under_either_set_of_names(land, header):
    landed = land(land_segments, header, "S1 | X | 10 | 90 | 4 | -0.25", genome_build="hg19")
    assert [tuple(row.values()) for row in landed.tables["segments"]] == [
        ("study", "S1", "X", "10", "90", "4", "-0.25", "hg19")
    ]


@pytest.mark.parametrize(
    "header", ["Sample_Id | Site1_Hugo_Symbol | Event_Info", "Tumor_Sample_Barcode | Hugo_Symbol | Fusion"]
)
def test_structural_variants_and_the_older_fusions(land, header):
    landed = land(land_structural_variants, header, "S1 | ALK | EML4-ALK fusion")
    assert landed.rows("structural_variants", "sample_id", "gene_1", "description") == [
        ("S1", "ALK", "EML4-ALK fusion")
    ]


@pytest.fixture(params=[1_000, 5], ids=["one batch", "many batches"])
def batch_size(request, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_CELLS", request.param)


@pytest.mark.usefixtures("batch_size")
def test_copy_number_keeps_what_is_altered_or_unknown_and_who_was_measured(land):
    landed = land(
        land_copy_number,
        "Hugo_Symbol | Cytoband | S1 | S2 | S3",
        "EGFR | 7p11 | 2 | 0 | 0",
        "KRAS | 12p12 | 0 | 0 | 0",
        "PTEN | 10q23 | NA | -1.5 | 0",
        "MYC | 8q24 |  | 0 | 0",
    )
    assert landed.rows("copy_number", "gene", "sample_id", "value") == [
        ("EGFR", "S1", "2"),
        ("PTEN", "S1", "NA"),
        ("PTEN", "S2", "-1.5"),
        ("MYC", "S1", None),
    ]
    assert landed.column("sample_lists", "sample_id") == ["S1", "S2", "S3"]


def test_copy_number_in_long_form(land):
    landed = land(land_copy_number, "Hugo_Symbol | Sample_Id | Value | cbp_driver", "EGFR | S1 | 2 | yes")
    assert landed.rows("copy_number", "gene", "sample_id", "value") == [("EGFR", "S1", "2")]


@pytest.mark.usefixtures("batch_size")
def test_expression_keeps_a_repeated_gene_as_two_features(land):
    landed = land(
        land_expression,
        "S2 | Entrez_Gene_Id | Hugo_Symbol | S1",
        "1 | 7157 | TP53 | 2",
        "3 | 7157 | TP53 | NA",
    )
    assert landed.rows("expression_features", "feature_id", "gene", "entrez_id") == [
        ("1", "TP53", "7157"),
        ("2", "TP53", "7157"),
    ]
    assert landed.rows("expression", "feature_id", "sample_id", "value") == [
        ("1", "S2", "1"),
        ("1", "S1", "2"),
        ("2", "S2", "3"),
        ("2", "S1", "NA"),
    ]


def test_a_sample_with_two_columns_is_refused(land):
    with pytest.raises(OncohortError, match="two columns are named S1"):
        land(land_expression, "Hugo_Symbol | S1 | S1", "TP53 | 1 | 2")


def test_calls_keep_their_order_across_batches(land, monkeypatch):
    monkeypatch.setattr(landing, "BATCH_CELLS", 12)
    samples = [f"S{number}" for number in range(10)]
    landed = land(land_maf, MAF_HEADER, *(f"TP53 |  {sample}  | Silent | T" for sample in samples))
    assert landed.column("mutations", "sample_id") == samples
