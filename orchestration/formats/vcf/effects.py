"""The effect of an allele, as VEP, SnpEff, Funcotator, ANNOVAR or Oncotator wrote it."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, lru_cache
from urllib.parse import unquote

from Bio.Data.IUPACData import protein_letters_3to1

from oncohort.orchestration.contracts import vocabulary

_AMINO_ACIDS = protein_letters_3to1 | {"Ter": "*"}
_AMINO_ACID = re.compile("|".join(_AMINO_ACIDS))
_NAMES = {
    "consequence": ["Consequence", "Annotation", "Effect", "variantClassification"],
    "gene": ["SYMBOL", "Gene_Name", "hugoSymbol"],
    "protein_change": ["HGVSp", "HGVS.p", "Amino_Acid_change", "Amino_Acid_Change", "proteinChange"],
    "allele": ["Allele", "Genotype"],
    "allele_number": ["ALLELE_NUM", "GenotypeNum", "Genotype_Number"],
    "pick": ["PICK"],
    "canonical": ["CANONICAL"],
}

#: The gene, the most severe consequence, and the protein change in one-letter codes.
Effect = tuple[str | None, str | None, str | None]


class EffectField:
    """An INFO field with an entry per allele and transcript, whose parts the header line names."""

    def __init__(self, key: str, declaration: str) -> None:
        self.key = key
        layout = re.split(r"Format: *|fields are: *|annotations: *(?=')", declaration)[-1]
        self.parts = [part.strip(" '\"[])") for part in layout.replace("(", "|", key == "EFF").split("|")]
        # Funcotator puts its data source's version first, as in Gencode_34_hugoSymbol.
        plain = [re.sub(r"^Gencode_[^_]+_", "", part) for part in self.parts]
        self._at = {
            role: next((plain.index(name) for name in names if name in plain), None)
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
        if self.key == "FUNCOTATION":
            # In the order of the ALTs, each with its transcripts as [first]#[second].
            of_allele = entries[number - 1] if len(entries) == len(alleles) - 1 else "."
            entries = [] if of_allele == "." else of_allele.strip("[]").split("]#[")
        elif len(alleles) > 2:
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

    def describe(self, entry: list[str]) -> Effect:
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


@dataclass(frozen=True)
class EffectKeys:
    """The INFO keys of an annotator that gives each part of an effect a key of its own."""

    gene: str
    consequence: str
    protein_change: str
    #: Stands for the consequence outside exons.
    region: str = ""

    @classmethod
    def among(cls, declared: Collection[str]) -> "EffectKeys | None":
        """ANNOVAR's for its first set of genes, such as refGene, or else Oncotator's."""
        for key in declared:
            if found := re.fullmatch(r"ExonicFunc([._].+)", key):
                return cls(f"Gene{found[1]}", key, f"AAChange{found[1]}", f"Func{found[1]}")
        if "variant_classification" in declared:
            return cls("gene", "variant_classification", "protein_change")
        return None

    def describe(self, info: dict[str, str], n_alternates: int, number: int) -> Effect:
        def value(key: str) -> str:
            text = info.get(key, "").replace(r"\x3b", ";")
            # Oncotator lists the ALTs' values. ANNOVAR's commas are between transcripts.
            if not self.region and text.count(",") == n_alternates - 1:
                text = text.split(",")[number - 1]
            return "" if text == "." else text

        if not (consequences := value(self.consequence) or value(self.region)):
            return None, None, None
        change = value(self.protein_change).partition(",")[0]
        # ANNOVAR lists every gene at the site, and names the one that is changed before its transcript.
        gene = change.partition(":")[0] if self.region and ":" in change else value(self.gene)
        return (
            re.split("[;,]", gene)[0] or None,
            _most_severe(consequences)[1],
            _in_one_letter(change) if "p." in change else None,
        )


def effect_fields(declared: dict[str, str]) -> list[EffectField]:
    """Best first. gnomAD and bcftools name VEP's field `vep`."""
    fields = [
        EffectField(key, declared[key])
        for key in ("CSQ", "vep", "ANN", "EFF", "FUNCOTATION")
        if key in declared
    ]
    return [field for field in fields if field.is_usable]


def _in_one_letter(change: str) -> str:
    return _AMINO_ACID.sub(lambda found: _AMINO_ACIDS[found[0]], unquote(change).rpartition("p.")[2])


@cache
def _ranks() -> dict[str, float]:
    return {row["term"].replace(" ", "_"): int(row["rank"]) for row in vocabulary.seed("variant_classes")}


@lru_cache(maxsize=4096)
def _most_severe(consequences: str) -> tuple[float, str]:
    """A term that is not understood outranks only those that leave the protein as it is."""
    ranks = _ranks()
    harmless = ranks["silent"]
    terms = re.split("[&+;]", consequences.lower().replace(" ", "_"))
    return min((ranks.get(term, harmless - 0.5) if term else harmless + 1, term) for term in terms)
