"""What the text of a finding says. A text is understood only if every word of it is."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from oncohort.orchestration.contracts.vocabulary import is_null
from oncohort.orchestration.formats.findings import words
from oncohort.orchestration.formats.findings.genes import current_symbol, is_only

_MOST_CHARACTERS = 300
_MAF_CLASSES = {
    "missense": "Missense_Mutation",
    "nonsense": "Nonsense_Mutation",
    "frameshift": "Frame_Shift",
    "inframe": "In_Frame",
    "splice_site": "Splice_Site",
    "start_lost": "Translation_Start_Site",
    "stop_lost": "Nonstop_Mutation",
    "other": "Nonsynonymous",
    "none": "Silent",
    "promoter": "5'Flank",
}
#: In a clinic, being "positive" for one of these can mean a fusion, an amplification or a stain.
_TESTED_IN_SEVERAL_WAYS = {"ALK", "ROS1", "RET", "MET", "ERBB2", "NRG1", "NTRK1", "NTRK2", "NTRK3", "CD274"}
#: Where "exon 19 deletion" means a few codons, and not the whole exon.
_IN_FRAME_EXONS = {("EGFR", "19"), ("EGFR", "20"), ("ERBB2", "20"), ("KIT", "9"), ("KIT", "11")}


class Mutation(NamedTuple):
    variant_classification: str
    protein_change: str | None = None
    coding_change: str | None = None
    exon: str | None = None
    mutation_status: str | None = None


class CopyNumber(NamedTuple):
    #: On cBioPortal's scale, from -2 to 2.
    value: float


class Fusion(NamedTuple):
    gene_1: str
    gene_2: str | None = None


class Verdict(Enum):
    """What a text says when it gives no change."""

    #: The gene was tested, and nothing was found.
    NEGATIVE = auto()
    #: One change was sought and not found, which says nothing of the rest of the gene.
    RULED_OUT = auto()
    NO_RESULT = auto()
    UNREAD = auto()


Change = Mutation | CopyNumber | Fusion
Reading = tuple[Change, ...] | Verdict


def plain_verdict(text: str) -> Verdict | None:
    """Of a text that is nothing but a negative, or a way of saying that there is no result."""
    if words.NEGATIVE.fullmatch(text):
        return Verdict.NEGATIVE
    if is_null(text) or text.lower() == "unknown" or words.NO_RESULT.fullmatch(text):
        return Verdict.NO_RESULT
    return None


@lru_cache(maxsize=65_536)
def read_change(text: str, gene: str) -> Reading:
    """`gene` is a current symbol, which the text may repeat."""
    if len(text) > _MOST_CHARACTERS:
        return Verdict.UNREAD
    text = " ".join(re.sub("[\u2010-\u2015\u2212]", "-", text).split())
    if text.upper().startswith(f"{gene}EX"):
        text = text[len(gene) :]
    has_gene = text.upper().startswith(tuple(gene + mark for mark in " :_-"))
    bare = text[len(gene) :].lstrip(" :_-") if has_gene else text
    if verdict := plain_verdict(bare):
        return verdict
    if words.POSITIVE.fullmatch(bare):
        is_unclear = gene in _TESTED_IN_SEVERAL_WAYS and bare != "1"
        return Verdict.UNREAD if is_unclear else (Mutation(_MAF_CLASSES["other"]),)
    if denial := words.DENIAL.fullmatch(text):
        return Verdict.RULED_OUT if _changes(denial[1] or denial[2], gene) else Verdict.UNREAD
    return _changes(text, gene) or Verdict.UNREAD


class _Text:
    """A text from which each piece is taken as it is understood."""

    def __init__(self, text: str) -> None:
        self.whole = self.rest = words.TRANSCRIPT.sub("", text)

    def take(self, pattern: re.Pattern[str]) -> list[re.Match[str]]:
        found = list(pattern.finditer(self.rest))
        self.rest = pattern.sub(" ", self.rest)
        return found


def _changes(whole: str, gene: str) -> tuple[Change, ...]:
    """None at all if any part is not understood."""
    text = _Text(whole)
    fusions = _fusions(text, gene)
    text.rest = re.sub(
        r"[A-Za-z][A-Za-z0-9]*(-\d+\b)?",
        lambda word: " " if current_symbol(word[0]) == gene else word[0],
        text.rest,
    )
    is_promoter = gene == "TERT" and bool(text.take(words.PROMOTER))
    proteins, codings, exons = text.take(words.PROTEIN), text.take(words.CODING), text.take(words.EXON)
    named = [name for name, pattern in words.consequences() if text.take(pattern)]
    copy_numbers = [CopyNumber(value) for value, pattern in words.COPY_NUMBERS if text.take(pattern)]
    is_of_copies, is_skipping = text.take(words.OF_COPY_NUMBER), text.take(words.SKIPPING)
    glued = {exon["glued"].lower() for exon in exons if exon["glued"]}
    is_deletion = bool(text.take(words.DELETION)) or "del" in glued
    is_insertion = bool(text.take(words.INSERTION)) or "ins" in glued
    is_mutated, is_germline = text.take(words.MUTATED), text.take(words.GERMLINE)
    text.take(words.ASIDE)
    if re.search(r"[\w?<>]", text.rest) or len(copy_numbers) > 1:
        return ()

    exon = exons[0][1] if len(exons) == 1 else None
    coding = codings[0] if len(codings) == 1 else None
    if is_promoter:
        named = ["promoter"]
    elif is_skipping:
        named = ["splice_site"]
    elif fusions:
        # `in-frame` is said of the fusion.
        named = []
    elif (is_deletion or is_insertion) and exon and not is_of_copies:
        named += ["inframe" if (gene, exon) in _IN_FRAME_EXONS else "other"]
    elif is_deletion and not (proteins or codings or named or is_mutated or copy_numbers):
        if not (is_of_copies or is_only("suppressor", gene)):
            return ()
        copy_numbers = [CopyNumber(-2)]
    named += filter(None, map(_consequence_of_bases, codings))
    named += ["other"] if is_mutated else []

    found: list[tuple[str, str | None]] = [_of_protein(protein, gene, named) for protein in proteins]
    if named and not proteins:
        # The words stand for the change, unless they only say that there is one.
        found = [(named[0], text.whole if exons or is_promoter or codings else None)]
    if codings and not found:
        return ()
    mutations = [
        Mutation(
            _maf_class(consequence, change or text.whole),
            None if coding and not (proteins or exons or is_promoter) else change,
            "c." + coding[0].removeprefix("c.").strip() if coding and len(found) == 1 else None,
            exon if len(found) == 1 else None,
            "Germline" if is_germline else None,
        )
        for consequence, change in found
    ]
    return (*mutations, *copy_numbers, *fusions)


def _fusions(text: _Text, gene: str) -> list[Fusion]:
    """Without the word, only `EML4-ALK` or `FGFR3::TACC3` is a fusion: `KRAS-G12C` has that form too."""
    is_said = bool(text.take(words.FUSION))
    fusions = []
    for pair in words.PAIR.finditer(text.rest):
        first, second = current_symbol(pair[1]), current_symbol(pair[2])
        is_plain = "::" in pair[0] or (second == gene and pair[1].isupper() and first != "NON")
        if gene in (first, second) and (is_said or is_plain) and not words.ASIDE.fullmatch(second):
            fusions.append(Fusion(first, second))
            text.rest = text.rest.replace(pair[0], " ")
    return fusions or ([Fusion(gene)] if is_said else [])


def _of_protein(protein: re.Match[str], gene: str, named: list[str]) -> tuple[str, str]:
    """The consequence, and the change as it is landed."""
    change, first, last = protein["change"], (protein["first"] or "").upper(), (protein["last"] or "").upper()
    if "splice_site" in named or protein["splice_site"]:
        return "splice_site", change
    if protein["nonsense"] in {"X", "x"} and is_only("oncogene", gene):
        # In EGFR G719X the X is any residue. Elsewhere it is the old sign for a stop.
        return "missense", change[:-1]
    if last and last in {"=", first}:
        return "none", change
    if protein["stop_lost"] or first in {"*", "TER", "STOP", "X"}:
        return "stop_lost", change
    if protein["frameshift"]:
        return "frameshift", change
    if protein["nonsense"] or change.lower().endswith(("*", "ter")):
        return "nonsense", change
    if protein["inframe"]:
        return "inframe", change
    if protein["at"] == "1":
        return "start_lost", change
    return "other" if last == "?" else "missense", change


def _consequence_of_bases(coding: re.Match[str]) -> str | None:
    """Where the notation alone tells: at a splice site, or for a plain deletion or insertion."""
    start, end, change = coding["start"], coding["end"] or coding["start"], coding["change"].lower()
    if any(re.fullmatch(r"\d+[-+][12]", place) for place in (start, end)):
        return "splice_site"
    if not (start.isdecimal() and end.isdecimal()):
        return None
    if re.fullmatch(r"(del|dup)[acgt]?", change) or (
        coding["end"] and re.fullmatch(r"(del|dup)([acgt]+|\d+)", change)
    ):
        return "frameshift" if (int(end) - int(start) + 1) % 3 else "inframe"
    if re.fullmatch(r"ins[acgt]+", change):
        return "frameshift" if len(change.removeprefix("ins")) % 3 else "inframe"
    return None


def _maf_class(consequence: str, change: str) -> str:
    """With `_Del` or `_Ins` where the change says which."""
    name = _MAF_CLASSES[consequence]
    if consequence in {"frameshift", "inframe"} and (said := re.search("(?<!in)del|ins|dup", change.lower())):
        return f"{name}_Del" if said[0] == "del" else f"{name}_Ins"
    return name
