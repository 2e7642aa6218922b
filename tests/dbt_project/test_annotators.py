"""The calls of each annotator's and caller's VCF, from the file to a gene's status."""

import pytest

from oncohort.analytics.errors import OncohortError
from oncohort.orchestration.formats.regions import read_segments
from oncohort.orchestration.sources.filter_counts import filter_counts
from tests.support.studies import Curated
from tests.support.vcfs import vcf_text, write_tumors


def declared(*keys, description=""):
    return [f'##INFO=<ID={key},Number=.,Type=String,Description="{description}">' for key in keys]


def annovar(region, effect, change, frequency):
    return (
        f"Func.refGene={region};Gene.refGene=ALK;ExonicFunc.refGene={effect};AAChange.refGene={change};"
        f"ExAC_ALL={frequency};ALLELE_END"
    )


_PARTS = "Gencode_43_hugoSymbol|Gencode_43_variantClassification|Gencode_43_proteinChange|gnomAD_genome_AF"
_TERMS = {"MET": "splice_acceptor_variant&intron_variant", "STK11": "start_lost", "KEAP1": "stop_lost"}
VCFS = {
    "funcotator": vcf_text(
        ["1 5 C A,T PASS FUNCOTATION=[ALK|SILENT||0.2],[ALK|INTRON||]#[ALK|NONSENSE|p.Q2*|0.001] AD 9,3,4"],
        header=declared("FUNCOTATION", description=f"Funcotation fields are: {_PARTS}"),
    ),
    "annovar": vcf_text(
        [
            f"1 5 C T,A PASS {annovar('exonic', 'stopgain', 'ALK:NM_1:exon1:c.C4T:p.Q2X', 0.001)};"
            f"{annovar('intronic', '.', '.', 0.2)} AD 9,4,3"
        ],
        header=declared("Func.refGene", "Gene.refGene", "ExonicFunc.refGene", "AAChange.refGene", "ExAC_ALL"),
    ),
    "oncotator": vcf_text(
        [
            "1 5 C A,T PASS gene=ALK,ALK;variant_classification=Silent,Nonsense_Mutation;"
            "protein_change=p.Q2Q,p.Q2*;gnomAD_AF=0.2,0.001 AD 9,3,4"
        ],
        header=declared("gene", "variant_classification", "protein_change"),
    ),
    "strands": vcf_text(["1 5 C T PASS . DP4 4,5,1,3", "1 6 C T PASS DP4=1,2,3,4 GT 0/1"]),
}


@pytest.fixture(scope="module")
def curated(tmp_path_factory):
    root = tmp_path_factory.mktemp("annotators")
    studies = {name: write_tumors(root / name, ["sample,vcf", "t,t.vcf"], t_vcf=VCFS[name]) for name in VCFS}
    for name, terms in {"ends": _TERMS, "odd": _TERMS | {"KEAP1": "intron_variant&novel"}}.items():
        records = [
            f"1 {position} C T PASS ANN=T|{term}|{gene}| AD 20,10 30,0"
            for position, (gene, term) in enumerate(terms.items(), 1)
        ]
        sheet = ["sample,vcf,normal,target", "t,t.vcf,NORMAL,30"]
        studies[name] = write_tumors(root / name, sheet, t_vcf=vcf_text(records, ("TUMOR", "NORMAL")))
    return Curated(root, studies)


@pytest.mark.parametrize("annotator", ["funcotator", "annovar", "oncotator"])
def test_each_allele_gets_its_own_annotation(curated, annotator):
    columns = "gene, alternate_allele, consequence, protein_change[:2], population_frequency"
    assert curated.rows("tumor_features", annotator, columns) == [("ALK", "T", "nonsense", "Q2", 0.001)]


def test_reads_are_summed_over_strands(curated):
    assert curated.rows("tumor_features", "strands", "reference_reads, alternate_reads") == [(3, 7), (9, 4)]


def test_splice_start_and_stop_calls_count_as_in_a_maf(curated):
    assert curated.rows("mutations", "ends", "gene, variant_classification", "is_counted") == [
        ("KEAP1", "Nonstop_Mutation"),
        ("MET", "Splice_Site"),
        ("STK11", "Translation_Start_Site"),
    ]
    assert curated.value("samples", "ends", "tmb_per_mb") == 0.1


def test_an_unknown_consequence_leaves_its_gene_and_the_tmb_unknown(curated):
    found = curated.rows("gene_status", "odd", "status", "gene in ('KEAP1', 'MET', 'TP53')")
    assert found == [("mutated",), ("not_profiled",), ("wild_type",)]
    assert curated.value("samples", "odd", "tmb_per_mb") is None
    assert "novel" in curated.issue("odd", "unknown_variant_class")


def test_add_counts_what_each_filter_leaves(curated):
    lines = [line.strip() for line in filter_counts(curated._curation)]
    assert {"14 passing (2 to 3 per tumor)", "11 coding (1 to 3 per tumor)"} <= set(lines)


def test_gatk_segments_below_a_long_header(tmp_path):
    file = tmp_path / "t.modelFinal.seg"
    file.write_text(
        "@HD\tVN:1.6\n@SQ\tSN:chr1\tLN:248956422\n"
        + "@SQ\tSN:decoy\tLN:900\n" * 3400
        + "CONTIG\tSTART\tEND\tNUM_POINTS_COPY_RATIO\tLOG2_COPY_RATIO_POSTERIOR_50\nchr2\t11\t99\t7\t0.4\n"
    )
    assert read_segments(file, ["t"], "GRCh38").iloc[0].tolist()[:5] == ["2", 11, 99, 7, 0.4]
    with pytest.raises(OncohortError, match="genome build GRCh38"):
        read_segments(file, ["t"], "GRCh37")
