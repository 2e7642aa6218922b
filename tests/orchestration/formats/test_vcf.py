import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oncohort.analytics.errors import OncohortError
from oncohort.orchestration.formats.vcf.alleles import minimal
from oncohort.orchestration.formats.vcf.build import build_of_vcf
from oncohort.orchestration.formats.vcf.columns import choose_columns
from oncohort.orchestration.formats.vcf.context import Reference
from oncohort.orchestration.formats.vcf.counts import read_counts
from oncohort.orchestration.formats.vcf.fields import AnnotationFields
from oncohort.orchestration.formats.vcf.file import VcfFile
from oncohort.orchestration.formats.vcf.tumor import read_tumor
from tests.support.vcfs import missense, vcf_text


def alleles_of(file, tumor=None, reference=None, **fields):
    vcf = VcfFile(file)
    columns = choose_columns(vcf, "sample", tumor, None)
    return read_tumor(vcf, columns, AnnotationFields(**fields), reference).rows.to_pylist()


@pytest.fixture
def read(tmp_path):
    def read(records, *columns, samples=("TUMOR",), header=(), **options):
        (tmp_path / "t.vcf").write_text(vcf_text(records, samples, header))
        return [tuple(row[name] for name in columns) for row in alleles_of(tmp_path / "t.vcf", **options)]

    return read


def declared(name, description="x", number="A", kind="Float"):
    return f'##INFO=<ID={name},Number={number},Type={kind},Description="{description}">'


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        pytest.param("C T PASS . AD:DP 30,10:35", (40, 10), id="AD above DP"),
        pytest.param("C T PASS . DP:RD:AD 44:30:10", (40, 10), id="VarScan"),
        pytest.param("C T PASS . DP:AU:CU:GU:TU 41:1,1:30,33:0,0:10,12", (40, 10), id="Strelka SNV"),
        pytest.param("CA C PASS . DP:TAR:TIR 50:30,31:10,14", (40, 10), id="Strelka indel"),
        pytest.param("C T PASS . AF:DP 0.25:40", (40, 10), id="only a fraction"),
    ],
)
def test_each_callers_counts(read, record, expected):
    assert read([f"1 5 {record}"], "depth", "alternate_reads") == [expected]


@pytest.mark.parametrize(
    ("samples", "header"),
    [
        (["TUMOR", "NORMAL"], []),
        (["a", "b"], ["##tumor_sample=a"]),
        (["a", "b"], ["##normal_sample=b"]),
        (["P1-T", "P1-N"], []),
        (["TCGA-05-4244-01A", "TCGA-05-4244-10A"], []),
    ],
)
def test_the_tumor_is_found_by_name_or_header_wherever_it_stands(read, samples, header):
    for order in (1, -1):
        record = missense(5, *["30,10", "40,0"][::order])
        assert read([record], "alternate_reads", samples=samples[::order], header=header) == [(10,)]


def test_columns_that_do_not_say_which_is_the_tumor_are_refused_until_it_is_named(read):
    record = missense(5, "40,0", "30,10")
    with pytest.raises(OncohortError, match="does not say which of its samples is the tumor"):
        read([record], samples=["a", "b"])
    assert read([record], "alternate_reads", samples=["a", "b"], tumor="b") == [(10,)]


def test_each_allele_of_a_record_has_its_own_counts_and_annotation(read):
    info = "ANN=T|stop_gained|A|p.Gln5Ter,CA|frameshift_variant|B|;gnomAD_AF=0.002,0.3"
    columns = "alternate_allele", "alternate_reads", "depth", "gene", "protein_change", "population_frequency"
    assert read([f"1 5 C T,CA,<DEL> PASS {info},0 AD 20,12,8,0"], *columns) == [
        ("T", 12, 40, "A", "Q5*", 0.002),
        ("A", 8, 40, "B", None, 0.3),
    ]


def test_veps_canonical_transcript_and_its_frequencies(read):
    layout = (
        "Consequence annotations from Ensembl VEP. Format: Allele|Consequence|SYMBOL|CANONICAL|gnomADe_AF"
    )
    record = "1 5 C T PASS CSQ=T|stop_gained|A||0.004,T|missense_variant|B|YES|0.004 AD 5,5"
    found = read([record], "gene", "population_frequency", header=[declared("CSQ", layout, ".", "String")])
    assert found == [("B", 0.004)]


def test_missing_annotation_is_unknown_but_absence_from_a_database_is_zero(read):
    columns = "population_frequency", "cosmic_count"
    assert read([missense(5, "5,5")], *columns) == [(None, None)]
    annotated = missense(6, "5,5", info=";gnomAD_AF=0.01;COSMIC_CNT=7")
    assert read([missense(5, "5,5"), annotated], *columns) == [(0, 0), (0.01, 7)]


def test_mutect2s_frequency_is_a_negative_logarithm(read):
    records = [missense(5, "5,5", info=";POPAF=2"), missense(6, "5,5", info=";POPAF=7.3")]
    assert read(records, "population_frequency", header=[declared("POPAF")]) == [(0.01,), (0,)]


def test_fields_can_be_named(read):
    record, header = missense(5, "5,5", info=";LAB_FREQ=0.2"), [declared("LAB_FREQ")]
    assert read([record], "population_frequency", header=header, frequency_fields=["LAB_FREQ"]) == [(0.2,)]
    with pytest.raises(OncohortError, match=r"declares no field 'LAB_FREG'.*LAB_FREQ"):
        read([record], header=header, frequency_fields=["LAB_FREG"])


def test_context_comes_from_a_fasta_of_the_same_build(read, tmp_path):
    (tmp_path / "genome.fa").write_text(">1\nAAAgCtAAAA\n")
    reference = Reference(tmp_path / "genome.fa")
    assert read([missense(5, "5,5")], "context", reference=reference) == [("GCT",)]
    with pytest.raises(OncohortError, match="different genome builds"):
        read([missense(8, "5,5")], reference=reference)
    reference.close()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"gene,count\n", "does not start with a ##fileformat"),
        (gzip.compress(vcf_text([missense(n + 1, "5,5") for n in range(9_000)]).encode())[:-900], "cut off"),
        (vcf_text(["1 5 C T PASS . GT 0/1"]).encode(), "no read counts"),
    ],
    ids=["empty", "a table", "truncated", "genotypes only"],
)
def test_a_file_that_cannot_serve_is_refused_with_its_cause(tmp_path, content, cause):
    (file := tmp_path / ("t.vcf.gz" if cause == "cut off" else "t.vcf")).write_bytes(content)
    with pytest.raises(OncohortError, match=rf"t\.vcf.*{cause}"):
        alleles_of(file)


_BASES = st.text("ACGT", max_size=4)


@given(_BASES, _BASES, _BASES, _BASES)
def test_a_trimmed_allele_makes_the_same_sequence(left, before, after, right):
    reference, alternate = f"A{left}{before}{right}", f"A{left}{after}{right}"
    if reference != alternate:
        start, removed, added = minimal(1, reference, alternate)
        # As in a MAF, an insertion follows its position.
        at = start if removed == "-" else start - 1
        assert reference[:at] + added.strip("-") + reference[at + len(removed.strip("-")) :] == alternate


@given(
    st.lists(st.sampled_from(["GT", "AD", "RD", "DP", "AF", "CU", "AU", "TAR", "TIR", "VD"]), unique=True),
    st.text("0123456789,.:-e", max_size=25),
)
def test_any_cell_gives_a_count_for_each_allele_or_none(layout, cell):
    counts = read_counts(":".join(layout), cell, ["C", "A"])
    assert counts is None or (len(counts) == 2 and min(counts) >= 0)


@pytest.mark.parametrize(
    ("name", "tumor", "build", "n_alleles", "position", "expected"),
    [
        ("hcc1187/chr7-sub", None, "GRCh37", 1227, 55493545, (128, 127, None)),
        ("hcc1395/SEQCII_50pc-ensemble-annotated", None, "GRCh38", 7129, 54070588, (67, 32, "FTO")),
        ("hcc1395/annotated.expression", None, "GRCh38", 1470, 48743018, (179, 59, "WDFY4")),
        ("samples_of_formats/hcc1395_chr22_merged_callers", None, "GRCh38", 2646, 48605350, (28, 3)),
        ("samples_of_formats/mutect2_old_POP_AF", None, "GRCh38", 11, 182903, (19, 7)),
        ("slgfsk/SLGFSK.ann", None, None, 757, 5200220, (19, 11, "ADAMTS16")),
        ("purecn_example/example_vcf", "LIB-02240e4", "GRCh37", 2331, 5221123, (392, 153)),
    ],
)
def test_real_files(shared, name, tumor, build, n_alleles, position, expected):
    file = shared / "data" / "tumors" / f"{name}.vcf.gz"
    rows = alleles_of(file, tumor)
    row = next(row for row in rows if row["start_position"] == position)
    assert (build_of_vcf(VcfFile(file)), len(rows)) == (build, n_alleles)
    assert (row["depth"], row["alternate_reads"], row["gene"])[: len(expected)] == expected


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("population/1000g_phase1_chr22_subset.vcf.gz", "does not say which of its samples is the tumor"),
        ("samples_of_formats/snpsift_dbnsfp_j.db.vcf", "has no sample column"),
        ("samples_of_formats/snpsift_EFF_dbnsfp_test46.vcf", "does not start with a ##fileformat"),
    ],
)
def test_real_files_that_hold_no_tumor(shared, name, cause):
    with pytest.raises(OncohortError, match=cause):
        alleles_of(shared / "data" / "tumors" / name)
