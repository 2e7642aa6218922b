"""Read counts out of each caller's FORMAT fields."""

import re
from collections.abc import Callable

#: Reads with the reference, then with each ALT.
Counts = list[int]
Fields = dict[str, str]


def read_counts(keys: list[str], cell: str, alleles: list[str]) -> Counts | None:
    """None if the sample has no counts here. DP is the last resort: callers filter it differently."""
    fields = dict(zip(keys, cell.split(":"), strict=False))
    for key, count in _WAYS:
        if key in fields:
            try:
                counts = count(fields, alleles)
            except (KeyError, IndexError, ValueError, OverflowError):
                # A merged file has every caller's fields, and dots in most.
                continue
            if len(counts) == len(alleles) and min(counts) >= 0:
                return counts
    return None


def _numbers(value: str) -> Counts:
    return [int(part) if part.isdigit() else round(float(part)) for part in value.split(",")]


def _by_genotype(fields: Fields, alleles: list[str]) -> Counts:
    """Complete Genomics orders AD as the genotype is."""
    counts = [int(fields["CGA_RDP"])] + [0] * (len(alleles) - 1)
    for allele, reads in zip(re.split("[|/]", fields["GT"]), fields["AD"].split(","), strict=False):
        if allele not in {".", "0"}:
            counts[int(allele)] = int(reads)
    return counts


def _by_allele(fields: Fields, alleles: list[str]) -> Counts:
    """Mutect2, TNscope, DRAGEN and VarDict."""
    return [] if "CGA_RDP" in fields else _numbers(fields["AD"])


def _varscan(fields: Fields, alleles: list[str]) -> Counts:
    """Its one AD is for the first ALT."""
    return [int(fields["RD"]), int(fields["AD"])] + [0] * (len(alleles) - 2)


def _strelka_snv(fields: Fields, alleles: list[str]) -> Counts:
    """Tier 1 comes first."""
    return [_numbers(fields[f"{allele}U"])[0] for allele in alleles]


def _strelka_indel(fields: Fields, alleles: list[str]) -> Counts:
    return [_numbers(fields["TAR"])[0], _numbers(fields["TIR"])[0]]


def _freebayes(fields: Fields, alleles: list[str]) -> Counts:
    return _numbers(f"{fields['RO']},{fields['AO']}")


def _variant_depth(fields: Fields, alleles: list[str]) -> Counts:
    return [int(fields["DP"]) - int(fields["VD"]), int(fields["VD"])]


def _from_fraction(fields: Fields, alleles: list[str]) -> Counts:
    depth = int(fields["DP"])
    reads = [round(float(fraction) * depth) for fraction in fields["AF"].split(",")]
    return [depth - sum(reads), *reads]


_WAYS: list[tuple[str, Callable[[Fields, list[str]], Counts]]] = [
    ("AD", _by_allele),
    ("RD", _varscan),
    ("AU", _strelka_snv),
    ("TIR", _strelka_indel),
    ("CGA_RDP", _by_genotype),
    ("AO", _freebayes),
    ("VD", _variant_depth),
    ("AF", _from_fraction),
]
