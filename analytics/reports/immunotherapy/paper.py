"""The figures that Hozumi and Shimizu published (PNAS Nexus, 2023)."""

from typing import NamedTuple

RIZVI, HELLMANN = "nsclc_pd1_msk_2018", "nsclc_mskcc_2018"
N_RECORDS, N_PATIENTS = 315, 290
FREQUENT_GENES = ("TP53", "KRAS", "TTN", "KMT2C", "SMARCA4", "STK11", "KEAP1")
VARIANT_CLASSES = ("deletion", "in-frame deletion", "frameshift deletion", "splice variant", "missense")

AGE, MALE, SMOKER, SQUAMOUS, BENEFIT = "Under 65", "Male", "Smoker", "Squamous", "Benefit"
#: The label of each clinical feature, by the name that the patient models have for it.
CLINICAL = {"age_under_65": AGE, "sex": MALE, "ever_smoked": SMOKER, "squamous": SQUAMOUS}


class Aucs(NamedTuple):
    training: float | None
    test: float
    external: float | None = None


#: By kind of model and gene set, on both studies together.
POOLED_AUCS = {
    ("NB", "frequency"): Aucs(0.686, 0.726),
    ("TAN", "frequency"): Aucs(0.836, 0.728),
    ("NB", "evidence"): Aucs(None, 0.712),
    ("TAN", "evidence"): Aucs(None, 0.823),
}
PERCEPTRON_AUCS = {"frequency": Aucs(0.925, 0.588), "evidence": Aucs(0.857, 0.585)}
#: These learn from Rizvi's cohort, and Hellmann's is external. The TANs take adenocarcinomas alone.
LASSO_AUCS = Aucs(0.611, 0.622, 0.523)
ADENOCARCINOMA_AUCS = {"frequency": Aucs(0.841, 0.732, 0.740), "evidence": Aucs(0.792, 0.770, 0.635)}

#: Figure 5 and its text.
QUERIES = {
    "TP53 and STK11 mutated": ({"TP53": 1, "STK11": 1}, 0.163),
    "A woman under 65; KMT2C mutated; TP53 and STK11 wild type": (
        {AGE: 1, MALE: 0, "KMT2C": 1, "TP53": 0, "STK11": 0},
        0.592,
    ),
}

#: Tables 1 and 2, by gene set and method: two nodes, the edge's strength, and whether the paper's TAN has it.
EDGES = {
    ("frequency", "bootstrap"): [
        (SMOKER, "KRAS", 0.956, True),
        (SMOKER, "KMT2C", 0.874, True),
        ("TP53", "KRAS", 0.990, True),
        ("KRAS", SQUAMOUS, 0.968, True),
        ("TTN", SQUAMOUS, 0.854, False),
        ("STK11", "KEAP1", 1.000, True),
    ],
    ("frequency", "random_starts"): [
        (SQUAMOUS, "KRAS", 1.000, True),
        (SMOKER, AGE, 0.878, True),
        (SMOKER, "TP53", 0.982, False),
        (SMOKER, "KRAS", 0.982, True),
        (SMOKER, "KEAP1", 0.962, True),
        ("KRAS", "TP53", 1.000, True),
        ("TTN", SQUAMOUS, 0.978, False),
        ("TTN", "KMT2C", 0.868, False),
        ("TTN", "SMARCA4", 0.974, False),
        ("STK11", "TP53", 0.978, False),
        ("KEAP1", "SMARCA4", 0.970, False),
        ("KEAP1", "STK11", 1.000, True),
    ],
    ("evidence", "bootstrap"): [
        (SQUAMOUS, "KRAS", 0.978, True),
        (SQUAMOUS, "ROS1", 0.880, False),
        (SMOKER, "TP53", 0.942, False),
        (SMOKER, "EGFR", 0.872, True),
        ("KRAS", "TP53", 1.000, True),
        ("STK11", "TP53", 0.847, True),
        ("ALK", "ROS1", 0.956, True),
    ],
    ("evidence", "random_starts"): [
        (SMOKER, "KRAS", 0.958, True),
        (SMOKER, "STK11", 0.980, False),
        (SMOKER, "TP53", 0.998, False),
        (SMOKER, "EGFR", 0.908, True),
        ("KRAS", SQUAMOUS, 1.000, True),
        ("KRAS", "TP53", 1.000, True),
        ("STK11", "TP53", 1.000, True),
        ("ALK", "EGFR", 0.942, False),
        ("ROS1", SQUAMOUS, 1.000, False),
        ("ROS1", "ALK", 0.970, True),
    ],
}
