"""The filters, labels and features of tumors, on cases small enough to work out on paper."""

import pytest

from oncohort.analytics.errors import OncohortError
from tests.support.studies import Curated
from tests.support.vcfs import common_snp, missense, vcf_text, write_tumors

PAIR = "TUMOR", "NORMAL"
WORKED = [
    "chr1 100 G A PASS ANN=A|missense_variant|TP53|p.Arg175His;TNC=AGC;COSMIC_CNT=12 AD 30,10",
    "chr1 1100 CAT C PASS ANN=C|frameshift_variant|RB1|;gnomAD_AF=0.004 AD 10,40",
    "chr1 2100 T G germline ANN=G|stop_gained|ATM|;TNC=CTA AD 25,25",
    "chr2 100 C T PASS ANN=T|missense_variant|ALK|;TNC=ACG AD 18,2",
    missense(101, "20,0"),
    missense(9000, "10,10"),
    "chr1 102 C T weak_evidence ANN=T|missense_variant|A| AD 30,3",
    "chr1 103 C T PASS ANN=T|synonymous_variant|A| AD 30,30",
    missense(104, "0,30", info=";gnomAD_AF=0.01"),
    *(common_snp(200 + n, "20,20") for n in range(21)),
    *(common_snp(1200 + n, "28,12") for n in range(3)),
    *(common_snp(2200 + n, "8,32") for n in range(18)),
    common_snp(1300, "1,39"),
    common_snp(1301, "4,4"),
]
SEGMENTS = (
    "chromosome,start,end,log2,cn\n1,0,1000,0,2\n1,1000,2000,0.5,3\n1,2000,3000,0.45,-2\nX,0,900,-1,1\n"
)


def histogram(**counts):
    return [counts.get(f"bin_{number}", 0) for number in range(20)]


@pytest.fixture(scope="module")
def curated(tmp_path_factory):
    root = tmp_path_factory.mktemp("tumors")
    shared_site = {"a": "10,10", "b": "10,10", "c": "20,0"}
    normals = ["40,0", "20,20", "36,4", "5,0"]
    studies = {
        "worked": write_tumors(
            root / "worked",
            ["sample,vcf,segments,target", "t,t.vcf,t.cns,t.bed"],
            t_vcf=vcf_text(WORKED),
            t_cns=SEGMENTS,
            t_bed="1\t0\t5000\n2\t0\t5000\n",
        ),
        "sexes": write_tumors(
            root / "sexes",
            ["sample,vcf,segments,sex", "man,t.vcf,t.cns,M", "woman,t.vcf,t.cns,F"],
            t_vcf=vcf_text([missense(5, "5,5", chromosome="chrX")]),
            t_cns=SEGMENTS,
        ),
        "panel": write_tumors(
            root / "panel",
            ["sample,vcf,normal", *(f"{name},{name}.vcf,NORMAL" for name in shared_site)],
            **{
                f"{name}_vcf": vcf_text([missense(777, "10,10", reads)], PAIR)
                for name, reads in shared_site.items()
            },
        ),
        "labels": write_tumors(
            root / "labels",
            ["sample,patient,vcf,truth", "column,p,t.vcf,NORMAL", "calls,p,t.vcf,s.vcf", "none,p,t.vcf,"],
            t_vcf=vcf_text([missense(n, "30,10", reads) for n, reads in enumerate(normals, 1)], PAIR),
            s_vcf=vcf_text([missense(3, "30,10", chromosome="1")]),
        ),
    }
    return Curated(root, studies)


def test_each_filter_is_counted(curated):
    steps = (
        "n_alleles, n_with_reads, n_on_target, n_passing, n_coding, n_rare, n_candidates, naive_tmb_per_mb"
    )
    assert curated.rows("tumor_samples", "worked", steps) == [(53, 52, 51, 50, 5, 4, 4, 400)]


def test_the_features_of_a_worked_case(curated):
    columns = """gene, vaf, major_allele_fraction, n_candidates, cosmic_count, population_frequency,
        consequence, trinucleotide, substitution, is_indel"""
    assert curated.rows("tumor_features", "worked", columns) == [
        ("ALK", 0.1, 0.9, 4, 0, 0, "missense", "ACG", "C>T", False),
        ("ATM", 0.5, 0.5, 4, 0, 0, "nonsense", "CTA", "T>G", False),
        ("RB1", 0.8, 0.8, 4, 0, 0.004, "frameshift", "none", "none", True),
        ("TP53", 0.25, 0.75, 4, 12, 0, "missense", "GCT", "C>T", False),
    ]


def test_a_segment_with_few_snps_borrows_from_those_of_the_nearest_ratio(curated):
    """The VCF says chr1 and the segments 1. Homozygous and shallow SNPs do not count."""
    assert curated.rows("tumor_features", "worked", "gene, snp_vaf_counts") == [
        ("ALK", None),
        ("ATM", histogram(bin_6=3, bin_16=18)),
        ("RB1", histogram(bin_6=3, bin_16=18)),
        ("TP53", histogram(bin_10=21)),
    ]


def test_a_negative_copy_number_is_flagged_and_not_used(curated):
    assert curated.rows("tumor_features", "worked", "copy_state, log2_ratio", "gene = 'ATM'") == [
        (None, 0.45)
    ]
    assert "below 0" in curated.issue("worked", "negative_copy_number")


def test_one_x_is_neutral_in_a_man(curated):
    found = curated.rows("tumor_features", "sexes", "sample_id, copy_state")
    assert found == [("man", "neutral"), ("woman", "loss")]


def test_missing_annotation_is_reported(curated):
    assert curated.rows("tumor_features", "panel", "distinct population_frequency") == [(None,)]
    assert "3 of 3 tumors have no population frequencies" in curated.issue("panel", "tumor_input_missing")


def test_the_panel_of_normals_leaves_out_a_patients_own(curated):
    assert curated.rows("tumor_features", "panel", "sample_id") == [("a",), ("b",)]


def test_labels_come_from_the_normal_or_a_call_set(curated):
    labels = curated.rows(
        "tumor_features", "labels", "sample_id, list(is_somatic order by record)", group=True
    )
    assert dict(labels) == {
        "column": [True, False, None, None],
        "calls": [False, False, True, False],
        "none": [None] * 4,
    }


def test_a_tumor_with_neither_a_normal_nor_scores_has_unknown_genes_and_a_warning(curated):
    assert curated.rows("samples", "labels", "sample_id", "not is_sequenced") == [("none",)]
    assert "their genes are unknown (1: none)" in curated.issue("labels", "tumor_not_called")
    assert curated.issue("panel", "tumor_not_called") == ""


def test_the_normal_reaches_no_feature(curated):
    with_normal, without = (
        curated.rows("tumor_features", "labels", "* exclude (sample_id, is_somatic)", f"sample_id = '{name}'")
        for name in ("column", "none")
    )
    assert with_normal == without != []


@pytest.mark.parametrize(
    ("column", "text"),
    [
        ("segments", "chromosome,start,end,log2\n1,0,249200000,0\n"),
        ("truth", vcf_text([], header=["##contig=<ID=1,length=249250621>"])),
    ],
    ids=["segments", "truth"],
)
def test_two_genome_builds_are_refused(tmp_path, column, text):
    sheet = [f"sample,vcf,{column}", "t,t.vcf,other.vcf"]
    study = write_tumors(tmp_path, sheet, t_vcf=vcf_text([missense(5, "5,5")]), other_vcf=text)
    with pytest.raises(OncohortError, match="genome build"):
        Curated(tmp_path, {"t": study})
