"""Four tiny studies with every kind of alteration and every way of not being profiled, curated in memory."""

from functools import cache

from tests.support.studies import MAF, Curated

_MARTS = [
    *("patient_records", "alterations", "copy_number", "expression", "expression_scales", "panel_genes"),
    *("unread_genes", "profiled_samples", "gene_names", "gene_sets", "reference_versions", "gene_status"),
    *(
        "proteins",
        "protein_domains",
        "study_overlaps",
        "gene_frequencies",
        "genes",
        "study_pairs",
        "clinical_attributes",
    ),
]
_CALLS = """
    a BRAF Missense_Mutation p.V600E; b BRAF Missense_Mutation p.Val600Lys; c BRAF Missense_Mutation p.A33T
    a TP53 Missense_Mutation p.R175H; b TP53 Nonsense_Mutation p.R196*; c TP53 In_Frame_Del p.P191del
    d TP53 Frame_Shift_Del p.K132Nfs*38; e TP53 Splice_Site p.X307_splice; f TP53 Translation_Start_Site p.M1?
    a EGFR Missense_Mutation p.T790M; a EGFR Missense_Mutation p.L858R; b EGFR Missense_Mutation p.T790M
    c EGFR In_Frame_Del p.E709_T710delinsD; d EGFR Missense_Mutation p.A1000V; e EGFR Silent p.Q787Q
    a BRCA1 Nonsense_Mutation p.Q563* Germline; b BRCA1 Missense_Mutation p.A224T Somatic
    c BRCA1 Missense_Mutation p.S157F Germline; d BRCA1 Nonsense_Mutation p.E143* Somatic
    a RB1 Nonstop_Mutation p.*929Wext*3; b TERT 5'Flank c.-124C>T
    a KRAS Missense_Mutation p.G12C; b KRAS Missense_Mutation p.G12C; c KRAS Missense_Mutation p.G12V
    d KRAS Missense_Mutation -; e KRAS Strange p.G12C; b STK11 Nonsense_Mutation p.Q37*
"""
_COPIES = {
    "CCNE1": "2 1 0 -1 -2 NA",
    "CDKN2A": "-2 0 0 0 1 0",
    "CDKN2B": "-2 -2 0 0 0 0",
    "MDM2": "0 0 2 0 0 0",
    "MDM4": "0 0 0 2 0 0",
    "RB1": "0 -2 -1 0 0 0",
    "EGFR": "0 0 0 0 2 0",
    "STK11": "2 0 -2 0 0 0",
}
_FUSIONS = [
    "Sample_Id|Site1_Hugo_Symbol|Site2_Hugo_Symbol|Event_Info|SV_Status",
    "a|ALK|EML4|EML4-ALK fusion|SOMATIC",
    "b|KIF5B|ALK||SOMATIC",
    "c|ALK||ALK-intragenic|SOMATIC",
    "d|EGFR|EGFR|EGFR-intragenic|SOMATIC",
    "f|EGFR|RAD51||SOMATIC",
]


def _maf(calls):
    rows = [call.split() for line in calls.strip().splitlines() for call in line.split(";")]
    return [MAF, *("|".join([*row, ""][:5]).replace("|-|", "||") for row in rows)]


def _matrix(samples, rows):
    return ["|".join(["Hugo_Symbol", *samples]), *("|".join([g, *v.split()]) for g, v in rows.items())]


STUDIES = {
    # Exomes with all kinds of data. The z-scores of CCNE1 are 2.04 for a, and those of CDKN2A -2.04 for d.
    "whole": {
        "patients": ["PATIENT_ID", *"abcdef"],
        "mutations": _maf(_CALLS),
        "cna": _matrix("abcdef", _COPIES),
        "sv": _FUSIONS,
        "expression": _matrix(
            "abcdef",
            {"CCNE1": "9 1 1 1 1 1", "CDKN2A": "5 5 5 0 5 5", "MDM2": "1 2 1 2 1 2", "TP53": "1 2 1 2 NA 2"},
        ),
    },
    # p and q are on a small panel, and only p has copy number. n was not sequenced.
    "panel": {
        "patients": ["PATIENT_ID", *"npq"],
        "mutations": _maf("q KRAS Missense_Mutation p.G12C"),
        "cna": _matrix("p", {"KRAS": "0", "MDM4": "NA"}),
        "matrix": ["SAMPLE_ID|mutations", "p|SMALL", "q|SMALL"],
        "panels": {"SMALL": "KRAS\tSTK11\tMDM2"},
        "sequenced": "p\tq",
    },
    # Exomes with mutations alone.
    "calls": {"patients": ["PATIENT_ID", *"xy"], "mutations": _maf("x KRAS Missense_Mutation p.G12D")},
    "clinical": {"patients": ["PATIENT_ID", "z"]},
}


@cache
def altered_marts(root):
    """A connection. Tests share it, so they must change nothing."""
    return Curated.of_tiny_studies(root / "altered", STUDIES).connection_with(*_MARTS)
