"""What the simulator plants, and so what a sound analysis of its studies should find.

The directions follow the field; the sizes are invented. A key names a trait of a patient: a gene is 1 when
it has a driver mutation, and the other traits are defined in `population._traits`.
"""

#: Log odds of a driver mutation. Genes are drawn in this order, so each can depend on those above it.
DRIVER_LOG_ODDS: dict[str, dict[str, dict[str, float]]] = {
    "nsclc": {
        "KRAS": {"baseline": -2.0, "smoker": 1.6, "squamous": -2.5},
        "EGFR": {"baseline": -0.1, "smoker": -1.9, "squamous": -2.0, "KRAS": -5.0},
        "TP53": {"baseline": -0.2, "smoker": 0.5, "squamous": 1.2, "KRAS": -0.6},
        "STK11": {"baseline": -2.6, "smoker": 0.9, "squamous": -1.5, "KRAS": 1.2, "EGFR": -2.0},
        "KEAP1": {"baseline": -2.7, "smoker": 0.6, "STK11": 2.2},
        "SMARCA4": {"baseline": -3.0, "KEAP1": 1.2},
        "PIK3CA": {"baseline": -3.2, "squamous": 1.0},
        "BRAF": {"baseline": -3.0, "KRAS": -2.0, "EGFR": -2.0},
    },
    "melanoma": {
        "BRAF": {"baseline": 0.0},
        "NRAS": {"baseline": 0.1, "BRAF": -4.0},
        "NF1": {"baseline": -0.7, "BRAF": -2.0, "NRAS": -1.5},
        "TP53": {"baseline": -1.8},
    },
}

#: Natural log of mutations per megabase.
LOG_TMB = {
    "nsclc": {"baseline": 1.1, "smoker": 0.85, "TP53": 0.25, "EGFR": -0.35},
    "melanoma": {"baseline": 2.3, "NF1": 0.9},
}

#: Log odds of durable benefit from immunotherapy. Benefit is progression-free survival past six months.
BENEFIT_LOG_ODDS = {
    "baseline": -1.0,
    "tmb_doublings": 0.55,
    "pdl1_fraction": 1.6,
    "smoker": 0.5,
    "STK11": -1.2,
    "KEAP1": -0.7,
    "EGFR": -1.1,
    "albumin_above_usual": 0.8,
    "nlr_doublings": -0.4,
}

#: Log hazard of death, per month, once the disease has progressed.
DEATH_LOG_HAZARD = {
    "baseline": -2.6,
    "STK11": 0.35,
    "KEAP1": 0.45,
    "albumin_above_usual": -0.6,
    "nlr_doublings": 0.3,
    "decades_over_65": 0.15,
}

#: Shift in log2 expression of the genes that mark an inflamed tumor.
INFLAMMATION = {"baseline": 0.0, "pdl1_fraction": 2.5, "STK11": -1.0}
INFLAMMATION_GENES = ("CD274", "CXCL9", "GZMA", "IFNG", "STAT1")

BENEFIT_MONTHS = 6.0

#: Shift in log2 expression of a tumor against the normal tissue beside it.
TUMOR_EXPRESSION_SHIFTS = {"EGFR": 1.1, "TERT": 1.3, "SOX2": 1.0, "KDR": -1.3, "PTPRD": -0.9, "CDKN2A": 0.8}
