"""What loaded references change, beside the built-in lists."""

import pytest

from tests.support.references import write_references
from tests.support.studies import MAF, Curated, write_study

CALLS = [
    "A|TTN|Missense_Mutation|p.A5V",
    "A|KMT2C|In_Frame_Del|p.K12del",
    "A|KRAS|Missense_Mutation|p.G12C",
    "A|MUC16|Nonsense_Mutation|p.Q9*",
    "A|KEAP1|Nonsense_Mutation|p.Q9*",
    "A|TTN|Nonsense_Mutation|p.Q9*",
]


@pytest.fixture(scope="module")
def curated(tmp_path_factory):
    root = tmp_path_factory.mktemp("references")
    write_study(root / "a", patients=["PATIENT_ID", "A"], mutations=[MAF, *CALLS])
    return Curated(root, {"a": {"source": "cbioportal", "path": "a"}}, references=write_references(root))


def test_loaded_hotspots_and_roles_add_to_the_built_in_ones(curated):
    assert curated.rows("mutations", "a", "gene, protein_change, driver_reason") == [
        # The built-in role outranks the cohorts' vote.
        ("KEAP1", "Q9*", "truncated suppressor"),
        ("KMT2C", "K12del", "in-frame region"),
        ("KRAS", "G12C", "hotspot"),
        ("MUC16", "Q9*", "truncated suppressor"),
        ("TTN", "A5V", "hotspot"),
        ("TTN", "Q9*", None),
    ]


def test_other_references_replace_the_built_in_ones(curated):
    assert curated.query(
        "select collection, gene_set, list(gene order by gene) from {{ ref('gene_sets') }} group by all"
    ) == [
        ("ours", "CHROMATIN", ["EZH2", "KMT2C"]),
        ("ours", "IFN", ["CXCL9", "STAT1"]),
        ("pathways", "NRF2", ["CUL3", "KEAP1"]),
        ("theirs", "IFN", ["IFNG"]),
    ]
    assert curated.query("select ancestor_codes from {{ ref('oncotree') }}") == [
        (["LUAD", "LUNG"],),
        (["LUNG"],),
    ]
    assert curated.query("select gene, length from {{ ref('proteins') }}") == [
        ("A1", 64),
        ("B1", 64),
        ("KRAS", 189),
    ]
    assert curated.query("from {{ ref('protein_domains') }}") == [("KRAS", "Ras", 5, 165)]
    assert curated.query("from {{ ref('mutational_signatures') }} where probability > 0.5") == [
        ("FIRST", "A[C>A]A", 1)
    ]


def test_the_release_says_what_it_rests_on(curated):
    rests_on = "select {} from {{{{ ref('reference_versions') }}}} where origin = '{}'".format
    assert curated.query(rests_on("reference", "built in")) == [("gene_roles",), ("hotspots",)]
    assert curated.query(rests_on("count(distinct checksum), count(licence)", "file")) == [(9, 0)]
