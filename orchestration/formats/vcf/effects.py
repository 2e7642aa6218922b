"""The effect of an allele, from SnpEff's ANN or EFF or from VEP's CSQ."""

import re
from functools import cache, lru_cache
from urllib.parse import unquote

from Bio.Data.IUPACData import protein_letters_3to1

from oncohort.orchestration.contracts import vocabulary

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
        self._consequence = self._at["consequence"] or 0
        #: What an entry's rank gains if it lacks the mark.
        penalties = {"pick": 10_000, "canonical": 1_000}
        self._marks = [
            (at, penalty) for role, penalty in penalties.items() if (at := self._at[role]) is not None
        ]
        self._n_ranked = max([self._consequence, *(at for at, _ in self._marks)]) + 1
        self._blank = "|" * len(self.parts)

    @property
    def is_usable(self) -> bool:
        return self._at["consequence"] is not None

    def entry(self, value: str, alleles: list[str], number: int) -> list[str] | None:
        """The best entry for one ALT: the picked, else the canonical, and in a tie the most severe."""
        if self.key == "EFF":
            value = value.replace("(", "|").replace(")", "")
        entries = value.split(",")
        if len(alleles) > 2:
            entries = [entry for entry in entries if self._is_for(self._split(entry), alleles, number)]
        if len(entries) < 2:
            return self._split(entries[0]) if entries else None
        best, lowest, at = "", None, self._consequence
        for entry in entries:
            # For speed: entries are long, and most of them will not be chosen.
            start = (entry + self._blank).split("|", self._n_ranked)
            rank = _most_severe(start[at])[0]
            for mark, penalty in self._marks:
                rank += 0 if start[mark] else penalty
            if lowest is None or rank < lowest:
                best, lowest = entry, rank
        return self._split(best)

    def describe(self, entry: list[str]) -> tuple[str | None, str, str | None]:
        """The gene, the most severe consequence, and the protein change in one-letter codes."""
        gene, change = self._at["gene"], self._at["protein_change"]
        return (
            None if gene is None else entry[gene],
            _most_severe(entry[self._consequence])[1],
            _in_one_letter(entry[change]) if change is not None and entry[change] else None,
        )

    def _split(self, entry: str) -> list[str]:
        parts = entry.split("|")
        return parts if len(parts) >= len(self.parts) else (entry + self._blank).split("|")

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


def _in_one_letter(change: str) -> str:
    return _AMINO_ACID.sub(lambda found: _AMINO_ACIDS[found[0]], unquote(change).rpartition("p.")[2])


@cache
def _ranks() -> dict[str, int]:
    terms = [row["term"] for row in vocabulary.seed("tumor_terms") if row["vocabulary"] == "consequence"]
    return {term: rank for rank, term in enumerate(terms)}


@lru_cache(maxsize=4096)
def _most_severe(consequences: str) -> tuple[int, str]:
    ranks = _ranks()
    return min((ranks.get(term, len(ranks)), term) for term in re.split("[&+]", consequences.lower()))
