"""Which calls count, and what stays unknown when one is not understood."""

import json
import random

import pytest

from oncohort.analytics.cohorts import Gene
from oncohort.analytics.cohorts.gene_counts import most_mutated
from oncohort.analytics.genomics.matrix import mutation_matrix
from tests.support.studies import Curated

MAF = "Tumor_Sample_Barcode|Hugo_Symbol|Variant_Classification"
HIT, WILD, UNKNOWN = "mutated", "wild_type", "not_profiled"


def study(*rows, columns="", header=MAF, **parts):
    return {"patients": ["PATIENT_ID", "a1", "b2", "c3"], "mutations": [header + columns, *rows], **parts}


TINY = {
    "odd_class": study(
        "a1|TP53|SNP", "b2|TP53|intron_variant&odd", "b2|TP53|Missense_Mutation", "c3|KRAS|stopgain"
    ),
    "no_class": study("a1|TP53|SNP", "b2|KRAS|DEL", "c3|KRAS|Silent"),
    "joined": study(
        "a1|TP53|splice_region_variant&missense_variant",
        "b2|TP53|splice_acceptor_variant,intron_variant",
        "c3|TP53|splice_region_variant+intron_variant",
        "c3|TP53|DE_NOVO_START_OUT_FRAME",
    ),
    "filtered": study(
        "a1|TP53|Missense|PASS",
        "b2|TP53|Missense|clustered_events;germline",
        "c3|TP53|Missense|.",
        columns="|FILTER",
    ),
    "odd_filter": study("a1|TP53|Missense|good", "b2|KRAS|Missense|bad", columns="|FILTER"),
    "repeated": study(
        *("a1|TP53|Silent|17|5|T", "a1|TP53|Missense|chr17|5|T", "a1|WRAP53|Missense|17|5|T"),
        *("b2|TP53|Missense|17|5|T", "b2|TP53|Missense|17|5|T", "b2|TP53|Missense|17|5|G"),
        columns="|Chromosome|Start_Position|Tumor_Seq_Allele2",
    ),
    "unnamed": study("|TP53|Missense", "a1|TP53|Missense", "b2|KRAS|Missense"),
    "stranger": study("a1|TP53|Missense", "b2_tumor|TP53|Missense"),
    "lookalike": study("a1|TP53|Missense", "c3|KRAS|Missense", "B-02|TP53|Missense", sequenced="a1 b2 c3"),
    "strangers": study("x|TP53|Missense", sequenced="a1 b2 c3"),
    "empty": study(),
    "geneless": study("a1||Missense", "b2|Unknown|IGR", "c3|TP53|Missense"),
    "dated": study("a1|9-Sep|Missense", "b2|SEPTIN9|Missense"),
    "oncotator": study(
        "a1|TP53|Missense|7157|1|p.Arg175His|x|x", columns="|Entrez_Gene_Id|entrez_gene_id|HGVS_p|note|note"
    ),
    "annovar": study(
        "a1|WRAP53;TP53|exonic|nonsynonymous SNV|TP53:NM_1:exon5:c.G5A:p.R2H,TP53:NM_2:exon1:c.G8A:p.R3H",
        "b2|TP53|splicing|.|.",
        "c3|TP53|UTR3|.|.",
        header="Sample|Gene.refGene|Func.refGene|ExonicFunc.refGene|AAChange.refGene",
    ),
    "genie": {
        "samples": ["PATIENT_ID|SAMPLE_ID|SEQ_ASSAY_ID", "a|a|DFCI-1", "b|b|UHN-2", "c|c|LOST"],
        "panels": {"DFCI-1": "TP53 KRAS", "UHN-2": "KRAS"},
        "mutations": [MAF, "a|TP53|Missense"],
    },
    "luad_mskcc_2015": {
        "patients": ["PATIENT_ID|SEX", "p|F", "R7495_2|NA"],
        "samples": ["PATIENT_ID|SAMPLE_ID|TMB_NONSYNONYMOUS", "p|R7495|0", "R7495_2|R7495_2|4"],
        "mutations": [MAF, "R7495_2|TP53|Missense"],
    },
}


def rewritten(seed):
    """A study with some of its classes and sample names spoiled, and the mutations that it truly has."""
    draw = random.Random(seed)
    calls = [(sample, gene) for sample in ("a1", "b2", "c3") for gene in GENES if draw.random() < 0.5]
    rows = []
    for sample, gene in calls:
        name = draw.choices([sample, sample.upper(), f"{sample[0]}-0{sample[1]}", ""], [20, 1, 1, 1])[0]
        kind = draw.choices(["Missense_Mutation", "STOP GAINED", "SNP", "not silent", ""], [6, 6, 1, 1, 1])[0]
        rows.append(f"{name}|{gene}|{kind}|C")
    return study(*rows, columns="|Reference_Allele"), set(calls)


GENES = ("TP53", "KRAS", "STK11", "EGFR")
REWRITTEN = {f"rewritten_{seed}": rewritten(seed) for seed in range(12)}
TINY |= {study_id: parts for study_id, (parts, _) in REWRITTEN.items()}


@pytest.fixture(scope="module")
def curated(tmp_path_factory):
    return Curated.of_tiny_studies(tmp_path_factory.mktemp("calls"), TINY)


def statuses(curated, study_id, gene):
    return [row[1] for row in curated.rows("gene_status", study_id, "sample_id, status", f"gene = '{gene}'")]


@pytest.mark.parametrize(
    ("study_id", "tp53", "counts", "finding"),
    [
        ("odd_class", [UNKNOWN, HIT, WILD], [None, None, 1], "unknown_variant_class"),
        ("joined", [HIT, HIT, WILD], [1, 1, 0], None),
        ("filtered", [HIT, WILD, HIT], [1, 0, 1], "call_failed_filter"),
        ("odd_filter", [UNKNOWN] * 3, [None] * 3, "unknown_filter"),
        ("no_class", [UNKNOWN] * 3, [None] * 3, "unknown_variant_class"),
        ("repeated", [HIT, HIT, WILD], [1, 2, 0], "repeated_call"),
        ("unnamed", [UNKNOWN] * 3, [None] * 3, "call_without_sample"),
        ("stranger", [HIT, UNKNOWN, UNKNOWN], [1, None, None], "sample_not_matched"),
        ("lookalike", [HIT, UNKNOWN, WILD], [1, None, 1], "sample_not_matched"),
        ("strangers", [UNKNOWN] * 3, [None] * 3, "sample_not_matched"),
        ("empty", [UNKNOWN] * 3, [None] * 3, "no_calls_at_all"),
        ("geneless", [UNKNOWN, WILD, HIT], [None, 0, 1], "genes_not_read"),
        ("oncotator", [HIT, WILD, WILD], [1, 0, 0], "samples_without_calls"),
        ("annovar", [HIT, HIT, WILD], [1, 1, 0], None),
        ("genie", [HIT, UNKNOWN, UNKNOWN], [1, 0, None], "unknown_panel"),
        ("luad_mskcc_2015", [HIT], [1], "sample_named_twice"),
    ],
)
def test_each_status_and_count_is_right_or_unknown(curated, study_id, tp53, counts, finding):
    assert statuses(curated, study_id, "TP53") == tp53
    assert [n for _, n in curated.rows("samples", study_id, "sample_id, n_nonsynonymous")] == counts
    frequency = curated.rows("gene_frequencies", study_id, "n_mutated, n_profiled", "gene = 'TP53'")
    assert (frequency or [(0, 0)]) == [(tp53.count(HIT), len(tp53) - tp53.count(UNKNOWN))]
    kinds = [kind for (kind,) in curated.rows("data_issues", study_id, "kind")]
    assert finding in kinds if finding else "unknown_variant_class" not in kinds


@pytest.mark.parametrize("study_id", REWRITTEN)
def test_a_spoiled_study_gives_true_values_or_reports_why_not(curated, study_id):
    _, calls = REWRITTEN[study_id]
    found = curated.rows("gene_status", study_id, "sample_id, gene, status", f"gene in {GENES}")
    for sample, gene, status in found:
        assert status in (HIT if (sample, gene) in calls else WILD, UNKNOWN)
    for sample, n_calls in curated.rows("samples", study_id, "sample_id, n_nonsynonymous"):
        assert n_calls in (sum(name == sample for name, _ in calls), None)
    if any(status == UNKNOWN for *_, status in found):
        reasons = ("unknown_variant_class", "call_without_sample", "sample_not_matched")
        assert curated.rows("data_issues", study_id, "kind", f"kind in {reasons}")


def test_a_choice_of_genes_is_made_before_samples_and_genes_are_paired(curated):
    """Otherwise a large warehouse takes minutes to answer."""
    query = f"from {curated._curation.ref('gene_status')} where gene in (select unnest(['TP53', 'KRAS']))"
    ((_, plan),) = curated._curation.connection.execute(f"explain (format json) {query}").fetchall()
    (step,) = json.loads(plan)
    while step["name"] != "CROSS_PRODUCT":
        step = max(step["children"], key=lambda child: "CROSS_PRODUCT" in str(child))
    assert "UNNEST" in str(step)


def test_a_gene_that_became_a_date_leaves_the_likes_of_it_unknown(curated):
    assert statuses(curated, "dated", "SEPTIN9") == [UNKNOWN, HIT, WILD]
    assert statuses(curated, "dated", "TP53") == [WILD] * 3


def test_protein_changes_have_one_form(curated):
    assert curated.value("mutations", "oncotator", "protein_change") == "R175H"
    assert curated.value("mutations", "annovar", "protein_change", "sample_id = 'a1'") == "R2H"


def test_a_sample_with_two_names_is_one_patient(curated):
    assert curated.rows("patient_records", "luad_mskcc_2015", "patient_id, tmb_per_mb") == [("p", 4)]


def test_filters_and_matrices_agree_with_gene_status(curated):
    for table in ("gene_status", "gene_frequencies"):
        curated.rows(table, "odd_class", "gene")
    verdicts = curated.rows("patient_records", "odd_class", f"sample_id, {Gene('TP53').condition()}")
    assert verdicts == [("a1", None), ("b2", True), ("c3", False)]
    connection = curated._curation.connection
    connection.execute("create table chosen as from patient_records where study_id = 'odd_class'")
    expected = [("KRAS", 1, 3), ("TP53", 1, 2)]
    assert most_mutated(connection, "chosen", 2) == expected
    matrix = mutation_matrix(connection, connection.table("chosen").df(), ["KRAS", "TP53"])
    assert list(matrix.frequencies().itertuples(index=False, name=None)) == expected
