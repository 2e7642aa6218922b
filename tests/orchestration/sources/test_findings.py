import pytest

from oncohort.analytics import OncohortError
from oncohort.orchestration.demo.files import write_folder
from oncohort.orchestration.models.patient.given_genes import found_status
from oncohort.orchestration.settings.rules import StudyRules
from oncohort.orchestration.sources.table.findings import TableFindings
from oncohort.orchestration.sources.table.table_file import TableFile
from tests.orchestration.landed import Landed
from tests.orchestration.sources.test_own_tables import workbook
from tests.support.studies import Curated

RULES = StudyRules(source="table")
FILES = {
    "t.csv": "Case ID,Age\na,60\nb,61\nc,62\nd,63\n",
    "panel.txt": "KRAS\nLKB1\nRET\nMYC\nTP53\n",
    "list.csv": "Case ID,Gene,Alteration,VAF (%)\na,KRAS,p.Gly12Asp,25\na,STK11,loss,\n"
    "b,RET,KIF5B-RET fusion,\nb,TP53,see comment,\nc,TMB,high,\nc,MYC,amplification,\n",
    "matrix.csv": "Case ID,KRAS,TP53_mut,Age\na,1,0,60\nb,0,,61\nc,0,1,62\n",
    "panels.csv": "Sample ID,Gene panel\na,small\nb,small\nc,large\n",
    "panels/small.txt": "KRAS\n",
    "panels/large.txt": "KRAS\nTP53\nRET\n",
}


@pytest.fixture(scope="module")
def curated(tmp_path_factory):
    table = {"source": "table", "path": "t.csv"}
    entries = {
        "listed": table | {"findings": "list.csv", "panel": "panel.txt"},
        "unstated": table | {"findings": "list.csv"},
        "exome": table | {"findings": "list.csv", "panel": "exome", "sequenced": "in_file"},
        "matrix": table | {"findings": "matrix.csv"},
        "panels": {"source": "table", "path": "panels.csv", "findings": "matrix.csv", "panel": "panels"},
    }
    return Curated(write_folder(tmp_path_factory.mktemp("findings"), FILES), entries)


def statuses(curated, study, gene):
    """A letter per sample: mutated, wild type or not profiled."""
    return "".join(
        row[1][0] for row in curated.rows("gene_status", study, "sample_id, status", f"gene = '{gene}'")
    )


def test_each_kind_of_finding_is_an_alteration(curated):
    assert curated.rows("alterations", "listed", "sample_id, gene, kind, is_driver", "gene != 'KIF5B'") == [
        ("a", "KRAS", "mutation", True),
        ("a", "STK11", "deletion", True),
        ("b", "RET", "fusion", True),
        ("c", "MYC", "amplification", True),
    ]
    assert curated.rows("mutations", "listed", "protein_change, allele_fraction") == [("G12D", 0.25)]


def test_what_cannot_be_classed_leaves_its_gene_unknown(curated):
    assert statuses(curated, "listed", "TP53") == "wnww"
    assert curated.rows("unread_genes", "listed", "sample_id, gene, reason") == [
        ("b", "TP53", "unread_finding")
    ]
    assert curated.rows("copy_number", "listed", "sample_id, value", "gene = 'TP53'") == [("b", None)]
    assert "TP53 'see comment'" in curated.issue("listed", "unread_finding")


def test_only_genes_and_samples_that_are_said_to_be_tested_are_wild_type(curated):
    assert [statuses(curated, "listed", gene) for gene in ("KRAS", "EGFR")] == ["mwww", "nnnn"]
    assert [statuses(curated, "exome", gene) for gene in ("KRAS", "EGFR")] == ["mwwn", "wwwn"]
    assert statuses(curated, "unstated", "KRAS") == "nnnn"
    assert curated.value("data_issues", "unstated", "remedy", "kind = 'panel_not_stated'") == "--panel FILE"
    assert [statuses(curated, "matrix", gene) for gene in ("KRAS", "TP53", "RET")] == ["mwwn", "wnmn", "nnnn"]
    assert [statuses(curated, "panels", gene) for gene in ("KRAS", "TP53", "RET")] == ["mww", "nnm", "nnn"]


def test_a_query_of_any_kind_is_unknown_where_a_finding_is_unread(curated):
    records = curated._curation.query("from {{ ref('patient_records') }} where study_id = 'listed'").df()
    for query in ["TP53: FUSION", "TP53: HOMDEL"]:
        status = found_status(curated._curation, records, query)
        assert records["patient_id"][status.isna()].tolist() == ["b"]


def test_findings_give_no_tmb(curated):
    assert curated.value("samples", "exome", "count(tmb_per_mb) + count(n_nonsynonymous)") == 0


@pytest.fixture
def land(tmp_path):
    def land(text, table=FILES["t.csv"], panel=None, name="f.csv"):
        write_folder(tmp_path, {"t.csv": table, "f.csv": text})
        own = TableFile(tmp_path / "t.csv", RULES).read()
        return Landed(TableFindings(tmp_path / name, own, RULES, panel).land)

    return land


@pytest.mark.parametrize(
    "text",
    [
        "Title\n\nCase ID;KRAS;TP53\na;G12D;WT\nb;wt;wt\nTotal;1;0\n",
        "Gene,a,b\nKRAS,G12D,0\nTP53,0,0\n",
        "Case ID,Gene,Result\na,KRAS,G12D\na,TP53,negative\nb,KRAS,negative\nb,TP53,negative\n",
        "Case ID,Gene,Variant,Result\na,KRAS,G12D,detected\na,KRAS,G12C,not detected\n"
        + "".join(f"{row},,not detected\n" for row in ("a,TP53", "b,KRAS", "b,TP53")),
    ],
)
def test_every_layout_that_gives_negatives_reads_alike(land, text):
    landed = land(text)
    assert landed.rows("mutations", "sample_id", "gene", "protein_change") == [("a", "KRAS", "G12D")]
    assert sorted(landed.column("panel_genes", "gene")) == ["KRAS", "TP53"]
    assert landed.rows("sample_lists", "list_id", "sample_id") == [("sequenced", "a"), ("sequenced", "b")]
    assert not landed.rows("unread_genes")


def test_a_matrix_of_copy_numbers_says_nothing_of_mutations(land):
    landed = land("ID,MYC,PTEN\na,2,-2\nb,1,0\n")
    assert landed.column("copy_number", "value") == ["2", "-2", "1"]
    assert set(landed.column("sample_lists", "list_id")) == {"cna"}


def test_samples_that_a_finding_may_belong_to_are_unknown(land):
    table = "Patient,Sample\na,a1\na,a2\nb,b1\nc,c1\nd,d1\n"
    landed = land("Patient,Mutation\na,KRAS G12D\nB,KRAS G12V\nc,QNS\nz,KRAS G12C\n", table, "listed")
    assert landed.rows("mutations", "sample_id", "gene") == [("b1", "KRAS")]
    assert landed.column("sample_lists", "sample_id") == ["b1"]


def test_a_cell_can_name_several_genes_and_a_doubt_reaches_each(land):
    landed = land('ID,Mutations\na,"KRAS G12D, G13D; TP53:p.R175H, KIF5B-RET fusion"\nb,KRAS or NRAS\n')
    assert landed.column("mutations", "protein_change") == ["G12D", "G13D", "R175H"]
    assert landed.rows("structural_variants", "gene_1", "gene_2") == [("KIF5B", "RET")]
    assert landed.rows("unread_genes", "sample_id", "gene") == [("b", "KRAS"), ("b", "NRAS")]


def test_a_workbook_can_have_a_sheet_for_each_kind(land, tmp_path):
    sheets = {"Small": [["ID", "Gene", "HGVSp"], ["a", "KRAS", "p.G12D"]], "Notes": [["Read me", "first"]]}
    workbook(tmp_path / "f.xlsx", **sheets, Copies=[["ID", "Gene", "Type"], ["b", "MYC", "Amplification"]])
    landed = land("", name="f.xlsx")
    assert (landed.column("mutations", "gene"), landed.column("copy_number", "gene")) == (["KRAS"], ["MYC"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Gene,Depth\nKRAS,300\n", "no column for the IDs .*, and none for the change"),
        ("ID,Gene,Change\nx,KRAS,G12D\n", "names none of the table's samples"),
        ("ID,Gene,Change\na,KRAS,G12D\n,TP53,R175H\n", "line 3: ID is blank"),
        ("ID,KRAS,TP53\na,1,2\nb,2,1\n", "has the numbers 1, 2"),
        ("ID,KRAS,TP53\na,1,0\na,0,1\n", "the sample a twice"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(land, text, message):
    with pytest.raises(OncohortError, match=message):
        land(text)
