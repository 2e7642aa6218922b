import pytest

from oncohort.orchestration.formats.findings.changes import CopyNumber, Fusion, Verdict, read_change

CLASSES = {
    "Missense_Mutation": ["NRAS Q61K", "NRAS p.(Gln61Lys)", "NRAS NRAS-q61k", "EGFR G719X", "RB1 missense"],
    "Nonsense_Mutation": ["RB1 R320*", "RB1 R320X", "RB1 NM_000321.3:c.958C>T (p.Arg320Ter)"],
    "Frame_Shift": ["APC T1556fs*3", "APC p.Thr1556AsnfsTer3"],
    "Frame_Shift_Del": ["BRCA1 c.68_69delAG"],
    "In_Frame_Del": ["EGFR E746_A750del", "EGFR ELREA746del", "EGFR exon 19 deletion", "EGFR Ex19del"],
    "In_Frame_Ins": ["ERBB2 A775_G776insYVMA", "ERBB2 HER2 exon 20 insertion"],
    "Splice_Site": ["RB1 splice site 607+1G>A", "RB1 c.608-2A>G", "RB1 X203_splice", "MET METex14 skipping"],
    "Silent": ["RB1 R320=", "RB1 p.Arg320Arg"],
    "5'Flank": ["TERT C228T", "TERT promoter -124C>T"],
    "Nonsynonymous": ["RB1 mutated", "RB1 1", "RB1 exon 3 deletion"],
}
OTHERS = {
    (CopyNumber(-2),): ["PTEN loss", "PTEN homozygous deletion", "PTEN deletion"],
    (CopyNumber(-1),): ["PTEN single copy loss"],
    (CopyNumber(2),): ["MYC AMP", "MYC amplification (14 copies)"],
    (Fusion("KIF5B", "RET"),): [
        "RET KIF5B-RET",
        "RET KIF5B::RET",
        "RET KIF5B-RET in-frame fusion (K15; R12)",
    ],
    (Fusion("RET"),): ["RET rearrangement"],
    Verdict.NEGATIVE: ["RB1 WT", "RB1 No mutation detected", "RB1 0"],
    Verdict.RULED_OUT: ["EGFR T790M not detected", "RET no fusion", "MYC not amplified"],
    Verdict.NO_RESULT: ["RB1 NA", "RB1 not tested", "RB1 equivocal"],
    Verdict.UNREAD: [
        *("MYC amplification - equivocal", "PTEN loss of expression", "EGFR deletion", "RET positive"),
        *("NRAS c.181C>A", "NRAS Q61K/R", "RET CD74-ROS1 fusion", "RB1 Tier 1A", "RB1 2"),
    ],
}


def read(finding):
    gene, text = finding.split(" ", 1)
    return read_change(text, gene)


@pytest.mark.parametrize("name", CLASSES)
def test_a_mutation_is_classed_by_its_notation_or_its_words(name):
    for finding in CLASSES[name]:
        assert [change.variant_classification for change in read(finding)] == [name], finding


@pytest.mark.parametrize("reading", OTHERS, ids=str)
def test_other_changes_and_texts_that_give_none(reading):
    assert [finding for finding in OTHERS[reading] if read(finding) != reading] == []


def test_one_cell_can_hold_several_changes():
    first, second, third = read("EGFR L858R + T790M; amplification")
    assert (first.protein_change, second.protein_change, third) == ("L858R", "T790M", CopyNumber(2))
