"""Read counts out of each caller's FORMAT fields."""

import re
from collections.abc import Callable
from functools import lru_cache

#: Reads with the reference, then with each ALT.
Counts = list[int]
#: Where each FORMAT key is among a sample's values.
Places = dict[str, int]
Way = Callable[[list[str], Places, list[str]], Counts]


def read_counts(layout: str, cell: str, alleles: list[str]) -> Counts | None:
    """None if the sample has no counts here. DP is the last resort: callers filter it differently."""
    values = cell.split(":")
    places, ways = _ways_for(layout)
    for count in ways:
        try:
            counts = count(values, places, alleles)
        except (KeyError, IndexError, ValueError, OverflowError):
            # A merged file has the fields of every caller, and most of them are empty.
            continue
        if len(counts) == len(alleles) and min(counts) >= 0:
            return counts
    return None


@lru_cache(maxsize=1024)
def _ways_for(layout: str) -> tuple[Places, list[Way]]:
    places = {key: at for at, key in enumerate(layout.split(":"))}
    return places, [_by_genotype] if "CGA_RDP" in places else [way for key, way in _WAYS if key in places]


def _numbers(value: str) -> Counts:
    return [*map(int, value.split(","))]


def _by_genotype(values: list[str], at: Places, alleles: list[str]) -> Counts:
    """Complete Genomics orders AD as the genotype is."""
    counts = [int(values[at["CGA_RDP"]])] + [0] * (len(alleles) - 1)
    for allele, reads in zip(re.split("[|/]", values[at["GT"]]), values[at["AD"]].split(","), strict=False):
        if allele not in {".", "0"}:
            counts[int(allele)] = int(reads)
    return counts


def _by_allele(values: list[str], at: Places, alleles: list[str]) -> Counts:
    """Mutect2, TNscope, DRAGEN and VarDict."""
    return _numbers(values[at["AD"]])


def _varscan(values: list[str], at: Places, alleles: list[str]) -> Counts:
    """VarScan gives a single AD, which is for the first ALT."""
    return [int(values[at["RD"]]), int(values[at["AD"]])] + [0] * (len(alleles) - 2)


def _strelka_snv(values: list[str], at: Places, alleles: list[str]) -> Counts:
    """Strelka gives two counts for each base; the first, tier 1, is used."""
    return [_numbers(values[at[f"{allele}U"]])[0] for allele in alleles]


def _strelka_indel(values: list[str], at: Places, alleles: list[str]) -> Counts:
    return [_numbers(values[at["TAR"]])[0], _numbers(values[at["TIR"]])[0]]


def _freebayes(values: list[str], at: Places, alleles: list[str]) -> Counts:
    return _numbers(f"{values[at['RO']]},{values[at['AO']]}")


def _variant_depth(values: list[str], at: Places, alleles: list[str]) -> Counts:
    return [int(values[at["DP"]]) - int(values[at["VD"]]), int(values[at["VD"]])]


def _by_base(values: list[str], at: Places, alleles: list[str]) -> Counts:
    """SomaticSniper counts A, C, G and T, which tells several ALTs apart."""
    counts = dict(zip("ACGT", _numbers(values[at["BCOUNT"]]), strict=True))
    return [counts[allele] for allele in alleles]


def _by_strand(values: list[str], at: Places, alleles: list[str]) -> Counts:
    """DP4 has the reference's forward and reverse reads, then those of all ALTs together."""
    reference_forward, reference_reverse, forward, reverse = _numbers(values[at["DP4"]])
    return [reference_forward + reference_reverse, forward + reverse]


def _from_fraction(values: list[str], at: Places, alleles: list[str]) -> Counts:
    depth = int(values[at["DP"]])
    reads = [round(float(fraction) * depth) for fraction in values[at["AF"]].split(",")]
    return [depth - sum(reads), *reads]


_WAYS: list[tuple[str, Way]] = [
    ("AD", _by_allele),
    ("RD", _varscan),
    ("AU", _strelka_snv),
    ("TIR", _strelka_indel),
    ("AO", _freebayes),
    ("VD", _variant_depth),
    ("DP4", _by_strand),
    ("BCOUNT", _by_base),
    ("AF", _from_fraction),
]
