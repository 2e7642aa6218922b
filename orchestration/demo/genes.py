"""The simulator's genome: real symbols and chromosomes, with invented positions and lengths."""

from zlib import crc32

import pandas as pd

_BY_CHROMOSOME = {
    "1": "ARID1A CSF3R DDR2 JAK1 MCL1 MTOR NOTCH2 NRAS NTRK1 RYR2 SPTA1 USH2A",
    "2": "ALK DNMT3A EML4 ERBB4 IDH1 LRP1B MSH2 MSH6 NFE2L2 STAT1 SF3B1 TTN XIRP2",
    "3": "ATR BAP1 CTNNB1 EPHA3 MLH1 PBRM1 PIK3CA SETD2 SOX2 TP63 VHL",
    "4": "CXCL9 EPHA5 FAT1 FBXW7 FGFR3 KDR KIT PDGFRA TET2",
    "5": "APC CD74 FLT4 GZMA MAP3K1 PIK3R1 RICTOR TERT",
    "6": "ARID1B ESR1 NOTCH4 ROS1",
    "7": "BRAF CARD11 CDK6 EGFR HGF KMT2C MET RAC1 SMO",
    "8": "CSMD3 FGFR1 MYC PREX2 ZFHX4",
    "9": "CD274 CDKN2A JAK2 NOTCH1 PTCH1 PTPRD TSC1",
    "10": "FGFR2 KIF5B PTEN RET",
    "11": "ATM CCND1 HRAS KMT2A",
    "12": "ARID2 CDK4 ERBB3 IFNG KMT2D KRAS MDM2 POLE",
    "13": "BRCA2 RB1",
    "14": "AKT1 NKX2-1",
    "15": "B2M MAP2K1 MGA NTRK3",
    "16": "CREBBP GRIN2A TSC2 ZFHX3",
    "17": "BRCA1 ERBB2 NF1 TP53",
    "18": "SMAD4",
    "19": "KEAP1 MUC16 NOTCH3 POLD1 PTPRS SMARCA4 STK11",
    "20": "ASXL1 GNAS PTPRT",
    "21": "U2AF1",
    "22": "EP300 NF2",
    "X": "AMER1 ATRX KDM6A MED12 RBM10",
}
CHROMOSOMES = tuple(_BY_CHROMOSOME)

#: Long genes that collect passengers; only an exome sees them.
_GIANTS = {"TTN": 50_000, "MUC16": 36_000} | dict.fromkeys(
    ["CSMD3", "LRP1B", "RYR2", "SPTA1", "USH2A", "XIRP2", "ZFHX4"], 24_000
)
_CODING_BASES = _GIANTS | {"KMT2C": 14_000, "KMT2D": 14_000}
_NOT_ON_PANELS = {*_GIANTS, "CD74", "CXCL9", "EML4", "GZMA", "IFNG", "KIF5B"}
_ADDED_IN_V2 = {"B2M", "CSF3R", "MGA", "POLD1", "ZFHX3"}
_ADDED_IN_V3 = {"PREX2", "RAC1", "TERT"}

#: Outdated gene symbols, as older pipelines wrote them.
OLD_SYMBOLS = {"KMT2A": "MLL", "KMT2C": "MLL3", "KMT2D": "MLL2", "AMER1": "FAM123B"}

_GENE_SPACING = 5_000_000
CHROMOSOME_BASES = {name: (len(genes.split()) + 1) * _GENE_SPACING for name, genes in _BY_CHROMOSOME.items()}


def genome() -> pd.DataFrame:
    """One row per gene, indexed by symbol: `chromosome`, `start` and `coding_bases`."""
    rows = [
        (gene, chromosome, place * _GENE_SPACING, _CODING_BASES.get(gene, 1500 + crc32(gene.encode()) % 5000))
        for chromosome, genes in _BY_CHROMOSOME.items()
        for place, gene in enumerate(genes.split(), start=1)
    ]
    return pd.DataFrame(rows, columns=["gene", "chromosome", "start", "coding_bases"]).set_index("gene")


def gene_panels() -> dict[str, list[str]]:
    """Three generations of one panel, each holding the one before."""
    newest = set(genome().index) - _NOT_ON_PANELS
    return {
        "SIMPANEL_V1": sorted(newest - _ADDED_IN_V3 - _ADDED_IN_V2),
        "SIMPANEL_V2": sorted(newest - _ADDED_IN_V3),
        "SIMPANEL_V3": sorted(newest),
    }
