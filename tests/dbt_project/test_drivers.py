"""The driver rule, with the built-in lists alone."""

import pytest

from tests.support.studies import Curated, write_study

UNKNOWN, NOT_UNDERSTOOD = (False, None), (None, None)
COLUMNS = (
    "Hugo_Symbol|Variant_Classification|HGVSp_Short|Start_Position|End_Position|NCBI_Build|cbp_driver|HGVSc"
)

#: A MAF's row, with its reason or its answer.
CALLS = {
    "KRAS|Missense_Mutation|p.Gly12Cys": "hotspot",
    "KRAS|missense_variant&splice_region_variant|p.G12_G13delinsCC": "hotspot",
    "KRAS|Silent|p.G12=": UNKNOWN,
    "KRAS|Nonsense_Mutation|p.Q61*": UNKNOWN,
    "KRAS|Missense_Mutation|": NOT_UNDERSTOOD,
    "KRAS|Weird|p.G12C": NOT_UNDERSTOOD,
    "TTN|Missense_Mutation|": UNKNOWN,
    "TTN|Weird|": NOT_UNDERSTOOD,
    "BRAF|Missense_Mutation|p.V640E": "hotspot",
    # Residue 600 of the GDC's transcript.
    "BRAF|Missense_Mutation|p.A600T": UNKNOWN,
    "EGFR|Missense_Mutation|p.A1000V": UNKNOWN,
    "EGFR|In_Frame_Del|p.ELREA746del": "in-frame region",
    "EGFR|In_Frame_Del|exon 19 deletion": "in-frame region",
    "EGFR|indel|p.D770_N771insSVD": "in-frame region",
    "EGFR|Frame_Shift_Del|p.E746fs": UNKNOWN,
    "ERBB2|In_Frame_Ins|p.Tyr772_Ala775dup": "in-frame region",
    "KIT|In_Frame_Del|p.W557_K558del": "in-frame region",
    "STK11|Frame_Shift_Ins|": "truncated suppressor",
    "STK11|Splice_Site|p.X155_splice": "splice site of a suppressor",
    "STK11|Missense_Mutation|p.F354L": UNKNOWN,
    "STK11|indel|": NOT_UNDERSTOOD,
    "MET|Splice_Site|p.X1010_splice": "MET exon 14",
    "MET|Splice_Site|exon 14 skipping": "MET exon 14",
    "MET|Splice_Site|p.X861_splice": UNKNOWN,
    "MET|Splice_Site|": NOT_UNDERSTOOD,
    "MET|Splice_Region||||||c.3028+3A>T": "MET exon 14",
    "MET|Intron||116411880|116411898|GRCh37": "MET exon 14",
    "MET|Splice_Region||116771992|116771992|GRCh38": "MET exon 14",
    "MET|Intron||116411880|116411880|GRCh37": UNKNOWN,
    "TERT|5'Flank||1295228|1295228|GRCh37": "TERT promoter",
    "TERT|5'Flank||1295113|1295113|GRCh38": "TERT promoter",
    "TERT|5'UTR||1295113|1295113|GRCh37": UNKNOWN,
    "TTN|Missense_Mutation|p.A5V||||Putative_Driver": "study annotation",
    "TTN|Missense_Mutation|p.A5V||||Putative_Passenger": UNKNOWN,
    "TTN|Missense_Mutation|p.A5V||||tier 2": NOT_UNDERSTOOD,
}
SPELLINGS = {
    "p.Gly12Cys": "G12C",
    "g12c": "G12C",
    "P.GLY12CYS": "G12C",
    "P12S": "P12S",
    "ENSP00000256078.4:p.(Gly12Cys)": "G12C",
    "p.R213X": "R213*",
    "p.Arg213Ter": "R213*",
    "p.Pro281ArgfsTer6": "P281Rfs*6",
    "p.Glu746_Ser752delinsVal": "E746_S752delinsV",
    "p.ELREA746del": "E746_A750del",
    "p.E746_A750delELREA": "E746_A750del",
    "e746_a750del": "E746_A750del",
    "E746_S752DELINSDEL": "E746_S752delinsDEL",
    "p.Glu746_Thr751delGluLeuArgGluAlaThrinsAla": "E746_T751delinsA",
    "P281RFS*6": "P281Rfs*6",
    "EX19del": "EX19del",
    "p.X155_splice": "X155_splice",
    "Promoter": "Promoter",
}
#: The reference allele, the alternate allele and the context.
SUBSTITUTIONS = {
    "C|T|TTTTACGTTTT": "A[C>T]G",
    "G|T|cccccaGcccccc": "G[C>A]T",
    "A|C|TAG": "C[T>G]A",
    # On the strand of C already.
    "G|A|ACG": "A[C>T]G",
    "G|A|TTTTACGTTTT": None,
    "C|-|ACG": None,
    "C|T|NCG": None,
    "C|T|ACGT": None,
}
FUSIONS = [
    "Sample_Id|Site1_Hugo_Symbol|Site2_Hugo_Symbol|Event_Info|Site2_Effect_On_Frame|cbp_driver",
    "S0|ALK|EML4|Protein fusion: in frame (EML4-ALK)",
    "S0|ALK|EML4|EML4-ALK fusion",
    "S1|RET||KIF5B-RET fusion",
    "S2|EGFR|EGFR|EGFR-intragenic",
    "S3|SMO||Antisense fusion",
    "S4|MLL3||Deletion of 3 exons|out of frame",
    "S5|TTN||Fusion||Putative_Driver",
]


@pytest.fixture(scope="module")
def curated(tmp_path_factory):
    root = tmp_path_factory.mktemp("drivers")
    patients = ["PATIENT_ID", *(f"S{at}" for at in range(len(CALLS)))]
    write_study(
        root / "a",
        patients=patients,
        mutations=[f"Tumor_Sample_Barcode|{COLUMNS}", *(f"S{at}|{call}" for at, call in enumerate(CALLS))],
        cna=["Hugo_Symbol|S0|S1|S2", "ERBB2|2|-2|1", "CDKN2A|2|-2|-1", "TTN|2|2|0"],
        sv=FUSIONS,
    )
    (root / "a" / "verdicts.txt").write_text(
        "SAMPLE_ID\tHugo_Symbol\tcbp_driver\nS1\tTTN\tPutative_Driver\nS2\tTTN\tPutative_Driver\n"
    )
    with (root / "a" / "meta_cna.txt").open("a") as meta:
        meta.write("pd_annotations_filename: verdicts.txt\n")
    header = "Tumor_Sample_Barcode|Hugo_Symbol|Variant_Classification|HGVSp_Short|Mutation_Status"
    write_study(
        root / "b",
        patients=patients,
        mutations=[
            f"{header}|Exon_Number|SIFT|PolyPhen|CONTEXT|hotspot|HGVSc|HGVSc",
            *(f"S{at}|GENE|Missense_Mutation|{text}" for at, text in enumerate(SPELLINGS)),
            "S0|TTN|Missense_Mutation|p.A5V|Somatic|2/4|tolerated(0.3)|benign(0)|TAGACTTTCGG|Y|c.1|c.2",
            "S0|KRAS|Missense_Mutation|p.G12C|UNCALLED",
        ],
    )
    header = (
        "Tumor_Sample_Barcode|Hugo_Symbol|Variant_Classification|Reference_Allele|Tumor_Seq_Allele2|CONTEXT"
    )
    calls = [f"S{at}|TTN|Silent|{cells}" for at, cells in enumerate(SUBSTITUTIONS)]
    write_study(root / "c", patients=patients, mutations=[header, *calls])
    return Curated(root, {name: {"source": "cbioportal", "path": name} for name in "abc"})


@pytest.mark.parametrize(("at", "call"), list(enumerate(CALLS)))
def test_a_call_has_its_reason(curated, at, call):
    expected = (True, CALLS[call]) if isinstance(CALLS[call], str) else CALLS[call]
    assert curated.rows("mutations", "a", "is_driver, driver_reason", f"sample_id = 'S{at}'") == [expected]


def test_protein_changes_get_one_spelling_and_keep_the_source(curated):
    spelled = curated.rows("mutations", "b", "source_protein_change, protein_change", "gene = 'GENE'")
    assert dict(spelled) == SPELLINGS


def test_a_change_has_its_first_and_last_residue(curated):
    assert curated.rows("alterations", "a", "protein_start, protein_end", "variant_class = 'inframe'") == [
        *[(557, 558), (746, 750), (770, 771), (772, 775), (None, None)]
    ]


def test_annotations_are_kept_unless_their_column_is_there_twice(curated):
    columns = "exon, sift, polyphen, context, source_is_hotspot, is_hotspot, coding_change"
    assert curated.rows("mutations", "b", columns, "gene = 'TTN'") == [
        ("2/4", "tolerated(0.3)", "benign(0)", "TAGACTTTCGG", True, True, None)
    ]


def test_a_substitution_has_one_of_the_96_classes_if_its_context_fits(curated):
    rows = curated.rows("mutations", "c", "sample_id, trinucleotide_change")
    assert [change for _, change in rows] == list(SUBSTITUTIONS.values())


def test_a_hotspot_on_a_longer_transcript_is_an_alteration_under_its_usual_number(curated):
    assert curated.rows("alterations", "a", "description, protein_start", "gene = 'BRAF'") == [
        ("A600T", 600),
        ("V600E", 600),
    ]
    assert curated.rows("mutations", "a", "protein_change", "gene = 'BRAF'") == [("A600T",), ("V640E",)]


def test_a_rejected_call_is_no_driver(curated):
    assert curated.rows("mutations", "b", "is_hotspot, is_driver", "gene = 'KRAS'") == [(True, False)]
    assert curated.rows("alterations", "b", "gene", "gene = 'KRAS'") == []


def test_a_promoter_call_is_an_alteration_and_leaves_the_gene_wild_type(curated):
    assert curated.rows("alterations", "a", "variant_class", "gene = 'TERT'") == [("promoter",)] * 2
    assert curated.value("gene_status", "a", "count(*)", "gene = 'TERT' and status = 'mutated'") == 0


def test_copy_number_drives_by_the_gene_s_role(curated):
    rows = curated.rows("alterations", "a", "gene, kind, driver_reason", "kind not in ('mutation', 'fusion')")
    assert rows == [
        ("CDKN2A", "amplification", None),
        ("CDKN2A", "deletion", "deleted suppressor"),
        ("ERBB2", "amplification", "amplified oncogene"),
        ("ERBB2", "deletion", None),
        ("TTN", "amplification", "study annotation"),
        ("TTN", "amplification", None),
    ]
    assert curated.rows("copy_number", "a", "sample_id", "gene = 'TTN'") == [("S0",), ("S1",)]


def test_a_fusion_has_a_row_for_each_partner(curated):
    assert curated.rows(
        "alterations", "a", "gene, partner, description, driver_reason", "kind = 'fusion'"
    ) == [
        ("ALK", "EML4", "EML4-ALK", "oncogene fusion"),
        ("EGFR", None, "EGFR intragenic", None),
        ("EML4", "ALK", "EML4-ALK", None),
        ("KMT2C", None, "KMT2C intragenic", "truncated suppressor"),
        ("RET", "KIF5B", "KIF5B-RET", "oncogene fusion"),
        ("SMO", None, "SMO fusion", None),
        ("TTN", None, "TTN fusion", "study annotation"),
    ]
