import pytest

from tests.support.studies import MAF, Curated

TINY = {
    "listed": {
        "patients": ["PATIENT_ID", "a", "b", "c", "d"],
        "sequenced": "a b c",
        "mutations": [
            MAF,
            "a|TP53|Missense_Mutation|p.R175H",
            "a|TP53|Nonsense_Mutation|p.R213*",
            "b|TP53|Splice_Region",
            "b|KRAS|Missense_Mutation|p.G12C|UNCALLED",
            "b|BRCA2|Frame_Shift_Del|p.S1982fs|GERMLINE",
            "b|2-Sep|Missense_Mutation",
            "d|TP53|Missense_Mutation",
            "stranger|TP53|Missense_Mutation",
        ],
    },
    "mixed": {
        "samples": ["PATIENT_ID|SAMPLE_ID|GENE_PANEL", "a|a|SMALL", "b|b", "c|c", "d|d", "e|e"],
        "matrix": ["SAMPLE_ID|mutations", "a|NA", "b|WXS", "c|SMALL", "d|small", "e|LOST"],
        "sequenced": "a b c d e",
        "panels": {"SMALL": "HIST1H1C KMT2C"},
        "mutations": [
            MAF,
            "a|TERT|Missense_Mutation",
            "c|TERT|Missense_Mutation",
            "c|H1-2|Missense_Mutation",
            "d|mll3|Missense_Mutation",
            "e|KMT2C|Missense_Mutation",
        ],
    },
    "no_maf": {"patients": ["PATIENT_ID", "a"], "sequenced": "a"},
    "repeated": {
        "samples": [
            "PATIENT_ID|SAMPLE_ID|SAMPLE_TYPE|BIOPSY_TIME",
            "a|a1|Metastasis",
            "a|a2|Primary",
            "b|b1|Primary|on-treatment",
            "b|b2|Metastasis|pre-treatment",
            "c|c1|Primary",
            "c|c2|Metastasis",
        ],
        "sequenced": "a1 a2 b1 b2 c2",
        "mutations": [
            MAF,
            "a1|TP53|Missense_Mutation",
            "a2|TP53|Missense_Mutation",
            "b1|TP53|Missense_Mutation",
        ],
    },
    "tcga": {
        "samples": ["PATIENT_ID|SAMPLE_ID", "TCGA-AA-0001|TCGA-AA-0001-01"],
        "mutations": [MAF, "TCGA-AA-0001-01A-11D-A10S-08|TP53|Missense_Mutation"],
        "cna": ["Hugo_Symbol|TCGA-AA-0001-01A", "MYCL1|2", "TP53|0", "RB1|NA", "MET|0.7"],
    },
    "expressed": {
        "patients": ["PATIENT_ID", "a", "b"],
        "expression": ["Hugo_Symbol|a|b", "MLL|1|1.5", "KMT2A|1|9", "1-Mar|1|2", "EGFR|NA|3"],
    },
}


@pytest.fixture(scope="module")
def curated(tmp_path_factory):
    return Curated.of_tiny_studies(tmp_path_factory.mktemp("genomic"), TINY)


def statuses(curated, study_id, gene):
    return [
        status for _, status in curated.rows("gene_status", study_id, "sample_id, status", f"gene = '{gene}'")
    ]


def frequency(curated, study_id, gene, columns="n_mutated, n_profiled"):
    return curated.rows("gene_frequencies", study_id, columns, f"gene = '{gene}'")[0]


def test_a_sequenced_sample_with_no_call_is_in_the_denominator(curated):
    assert statuses(curated, "listed", "TP53") == ["mutated", "wild_type", "wild_type", "not_profiled"]
    assert frequency(curated, "listed", "TP53") == (1, 3)
    assert curated.rows(
        "samples", "listed", "sample_id, n_nonsynonymous, tmb_per_mb", "sample_id in ('a', 'c', 'd')"
    ) == [
        ("a", 2, 2 / 30),
        ("c", 0, 0),
        ("d", None, None),
    ]


def test_every_call_is_kept_and_those_not_counted_are_reported(curated):
    assert curated.value("mutations", "listed", "count(*)") == 8
    assert frequency(curated, "listed", "KRAS") == (0, 3)
    assert curated.value("mutations", "listed", "gene", "is_germline") == "BRCA2"
    assert "2-SEP" in curated.issue("listed", "gene_is_a_date")
    assert statuses(curated, "listed", "2-SEP") == []
    assert "stranger" in curated.issue("listed", "unknown_sample")
    assert "1: d" in curated.issue("listed", "call_in_unsequenced_sample")


def test_a_gene_off_the_panel_is_not_profiled_even_with_a_call(curated):
    assert statuses(curated, "mixed", "TERT") == ["mutated", "wild_type", *["not_profiled"] * 3]
    assert frequency(curated, "mixed", "TERT") == (1, 2)
    assert curated.rows("mutations", "mixed", "sample_id, is_profiled", "gene = 'TERT'") == [
        ("a", True),
        ("c", False),
    ]
    assert "TERT" in curated.issue("mixed", "call_outside_panel")


def test_symbols_are_resolved_alike_in_panels_and_calls(curated):
    assert frequency(curated, "mixed", "H1-2") == (1, 4)
    assert frequency(curated, "mixed", "KMT2C") == (1, 4)


def test_a_panel_whose_genes_are_unknown_profiles_nothing(curated):
    assert statuses(curated, "mixed", "KMT2C")[-1] == "not_profiled"
    assert "--panels" in curated.issue("mixed", "unknown_panel")


def test_without_a_maf_nothing_is_profiled(curated):
    assert statuses(curated, "no_maf", "TP53") == ["not_profiled"]


def test_a_patient_counts_once_by_the_index_sample(curated):
    assert curated.rows("samples", "repeated", "sample_id", "is_index_sample") == [("a2",), ("b2",), ("c2",)]
    columns = "n_mutated, n_profiled, n_mutated_samples, n_profiled_samples"
    assert frequency(curated, "repeated", "TP53", columns) == (1, 3, 3, 5)


def test_an_aliquot_stands_for_its_sample(curated):
    assert statuses(curated, "tcga", "TP53") == ["mutated"]
    assert curated.rows("copy_number", "tcga", "sample_id, gene, value") == [
        ("TCGA-AA-0001-01", "MET", None),
        ("TCGA-AA-0001-01", "MYCL", 2),
        ("TCGA-AA-0001-01", "RB1", None),
    ]
    assert curated.issue("tcga", "copy_number_not_discrete")


def test_expression_keeps_the_most_variable_row_of_a_gene(curated):
    assert curated.rows("expression", "expressed", "gene, sample_id, value") == [
        ("EGFR", "b", 3),
        ("KMT2A", "a", 1),
        ("KMT2A", "b", 9),
    ]
    assert "1-MAR" in curated.issue("expressed", "gene_is_a_date")
