"""The effect of an allele, from SnpEff's ANN or EFF or from VEP's CSQ."""

import re
from functools import cache, lru_cache
from urllib.parse import unquote

from Bio.Data.IUPACData import protein_letters_3to1

from oncohort.orchestration import vocabulary

_AMINO_ACIDS = protein_letters_3to1 | {"Ter": "*"}
_AMINO_ACID = re.compile("|".join(_AMINO_ACIDS))
_NAMES = {
    "consequence": ["Consequence", "Annotation", "Effect"],
    "gene": ["SYMBOL", "Gene_Name"],
    "protein_change": ["HGVSp", "HGVS.p", "Amino_Acid_change", "Amino_Acid_Change"],
    "allele": ["Allele", "Genotype"],
    "allele_number": ["ALLELE_NUM", "GenotypeNum", "Genotype_Number"],
    "pick": ["PICK"],
    "canonical": ["CANONICAL"],
}


class EffectField:
    """An INFO field with an entry per allele and transcript, whose parts the header line names."""

    def __init__(self, key: str, declaration: str) -> None:
        self.key = key
        layout = re.split(r"Format: *|annotations: *(?=')", declaration)[-1]
        self.parts = [part.strip(" '\"[])") for part in layout.replace("(", "|", key == "EFF").split("|")]
        self._at = {
            role: next((self.parts.index(name) for name in names if name in self.parts), None)
            for role, names in _NAMES.items()
        }
        self._marks = [at for role in ("pick", "canonical") if (at := self._at[role]) is not None]
        self._consequence = self._at["consequence"] or 0

    @property
    def is_usable(self) -> bool:
        return self._at["consequence"] is not None

    def entry(self, value: str, alleles: list[str], number: int) -> list[str] | None:
        """Of those for one ALT: the picked, else the canonical, and among equals the most severe."""
        if self.key == "EFF":
            value = value.replace("(", "|").replace(")", "")
        entries = [entry.split("|") for entry in value.split(",")]
        width = len(self.parts)
        entries = [entry if len(entry) >= width else entry + [""] * width for entry in entries]
        if len(alleles) > 2:
            entries = [entry for entry in entries if self._is_for(entry, alleles, number)]
        for at in self._marks:
            entries = [entry for entry in entries if entry[at]] or entries
        if len(entries) < 2:
            return entries[0] if entries else None
        return min(entries, key=lambda entry: _most_severe(entry[self._consequence]))

    def describe(self, entry: list[str]) -> tuple[str | None, str, str | None]:
        """The gene, the most severe consequence, and the protein change in one-letter codes."""
        gene, change = (
            None if (at := self._at[role]) is None else entry[at] for role in ("gene", "protein_change")
        )
        if change:
            change = _AMINO_ACID.sub(
                lambda found: _AMINO_ACIDS[found[0]], unquote(change).rpartition("p.")[2]
            )
        return gene, _most_severe(entry[self._consequence])[1], change

    def _is_for(self, entry: list[str], alleles: list[str], number: int) -> bool:
        if (at := self._at["allele_number"]) is not None and entry[at].isdigit():
            return int(entry[at]) == number
        if (at := self._at["allele"]) is None:
            return True
        # VEP drops a first base that all alleles share, if any of them is an indel.
        is_cut = (
            "Consequence" in self.parts
            and len({allele[0] for allele in alleles if allele != "*"}) == 1
            and len(set(map(len, alleles))) > 1
        )
        return entry[at] == ((alleles[number][1:] or "-") if is_cut else alleles[number])


def effect_fields(declared: dict[str, str]) -> list[EffectField]:
    """Best first. gnomAD and bcftools name VEP's field `vep`."""
    fields = [EffectField(key, declared[key]) for key in ("CSQ", "vep", "ANN", "EFF") if key in declared]
    return [field for field in fields if field.is_usable]


@cache
def _ranks() -> dict[str, int]:
    terms = [row["term"] for row in vocabulary.seed("tumor_terms") if row["vocabulary"] == "consequence"]
    return {term: rank for rank, term in enumerate(terms)}


@lru_cache(maxsize=4096)
def _most_severe(consequences: str) -> tuple[int, str]:
    ranks = _ranks()
    return min((ranks.get(term, len(ranks)), term) for term in re.split("[&+]", consequences.lower()))
