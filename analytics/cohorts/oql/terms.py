"""What a query is made of. Each term has a SQL `test` of one finding, which is null if it cannot tell."""

import re
from dataclasses import dataclass
from typing import ClassVar, Literal

from oncohort.analytics.cohorts.logic import literal, literals
from oncohort.analytics.cohorts.profiling import one_letter_protein_change

#: What a sample can be profiled for.
Kind = Literal["mutation", "germline", "promoter", "copy_number", "fusion", "expression"]

#: The values of `alterations.variant_class` behind each word.
CLASSES = {
    "MISSENSE": ("missense",),
    "INFRAME": ("inframe",),
    "NONSENSE": ("nonsense",),
    "FRAMESHIFT": ("frameshift",),
    "SPLICE": ("splice_site", "splice_region"),
    "NONSTART": ("start_lost",),
    "NONSTOP": ("stop_lost",),
    "TRUNC": ("nonsense", "frameshift", "splice_site", "splice_region", "start_lost", "stop_lost"),
    "PROMOTER": ("promoter",),
}
#: The test of `copy_number.value` behind each word, from the fewest copies to the most.
LEVELS = {"HOMDEL": "value < -1", "HETLOSS": "value = -1", "GAIN": "value = 1", "AMP": "value = 2"}
_NOT_CODING = (*CLASSES["SPLICE"], *CLASSES["PROMOTER"])
MODIFIERS = {"DRIVER": "is_driver", "GERMLINE": "is_germline", "SOMATIC": "not is_germline"}


@dataclass(frozen=True)
class Span:
    """Residues of a protein. An end that is None is open."""

    first: int | None
    last: int | None
    #: Whether a change must lie within it, and not only overlap it.
    contains: bool = False

    def test(self) -> str:
        low, high = ("protein_start", "protein_end") if self.contains else ("protein_end", "protein_start")
        ends = [(low, ">=", self.first), (high, "<=", self.last)]
        return " and ".join(f"{column} {sign} {end}" for column, sign, end in ends if end is not None)


@dataclass(frozen=True, kw_only=True)
class Term:
    kind: ClassVar[Kind]
    #: Keys of `MODIFIERS`.
    modifiers: tuple[str, ...] = ()
    #: Whether the query does not name this kind, as `KRAS: DRIVER` does not name fusions.
    is_implied: bool = False

    @property
    def needs(self) -> Kind:
        """What a sample must have been profiled for, to be known not to match."""
        return self.kind

    def test(self) -> str:
        return " and ".join([*self._own_tests(), *(MODIFIERS[word] for word in self.modifiers)]) or "true"

    def _own_tests(self) -> list[str]:
        return []


@dataclass(frozen=True, kw_only=True)
class Mutation(Term):
    kind = "mutation"
    #: A key of `CLASSES`, a protein change, or one residue. None is any mutation.
    what: str | Span | None = None
    spans: tuple[Span, ...] = ()
    is_excluded: bool = False

    @property
    def needs(self) -> Kind:
        if self.what == "PROMOTER" and not self.is_excluded:
            return "promoter"
        return "germline" if "GERMLINE" in self.modifiers and not self._excludes_modifiers else "mutation"

    @property
    def _excludes_modifiers(self) -> bool:
        """As in `MUT != DRIVER`."""
        return self.is_excluded and self.what is None

    def test(self) -> str:
        return f"not ({super().test()})" if self._excludes_modifiers else super().test()

    def _own_tests(self) -> list[str]:
        spans = [span.test() for span in self.spans]
        if self.what is None:
            return spans
        test = self.what.test() if isinstance(self.what, Span) else _named_test(self.what)
        return [f"not ({test})" if self.is_excluded else test, *spans]


def _named_test(name: str) -> str:
    if name in CLASSES:
        return f"nullif(variant_class, 'other') in ({literals(CLASSES[name])})"
    # A call that names no residue may be this change, unless it lies outside the codons.
    is_outside = (
        "false" if name.lower().endswith("_splice") else f"variant_class in ({literals(_NOT_CODING)})"
    )
    recorded = f"if(protein_start is not null or {is_outside}, upper(description), null)"
    if re.search(r"\dfs$", name, re.IGNORECASE):
        # K132fs is HGVS's short form of any frameshift there, such as K132Nfs*38.
        recorded = f"regexp_replace({recorded}, '([0-9])[A-Z*]?FS.*', '\\1FS')"
    return f"{recorded} = upper({one_letter_protein_change(literal(name))})"


@dataclass(frozen=True, kw_only=True)
class CopyNumber(Term):
    kind = "copy_number"
    #: Keys of `LEVELS`.
    levels: tuple[str, ...] = ("HOMDEL", "AMP")

    def _own_tests(self) -> list[str]:
        return [f"({' or '.join(LEVELS[level] for level in self.levels)})"]


@dataclass(frozen=True, kw_only=True)
class Fusion(Term):
    kind = "fusion"
    #: The gene at the other end: a symbol, ANY_GENE or NO_GENE. None is any structural variant.
    partner: str | None = None
    ANY_GENE: ClassVar[str] = ""
    NO_GENE: ClassVar[str] = "-"

    def _own_tests(self) -> list[str]:
        if self.partner is None:
            return []
        if self.partner in (self.ANY_GENE, self.NO_GENE):
            return ["partner is not null" if self.partner == self.ANY_GENE else "partner is null"]
        return [f"upper(partner) is not distinct from {literal(self.partner.upper())}"]


@dataclass(frozen=True, kw_only=True)
class ZScore(Term):
    kind = "expression"
    comparison: Literal["<", "<=", ">", ">="]
    limit: float

    def _own_tests(self) -> list[str]:
        return [f"z_score {self.comparison} {self.limit!r}"]


def any_kind(*modifiers: str) -> tuple[Term, ...]:
    """The terms of a name that stands alone, or with DRIVER alone."""
    return (
        Mutation(modifiers=modifiers),
        CopyNumber(modifiers=modifiers, is_implied=True),
        Fusion(modifiers=modifiers, is_implied=True),
    )


@dataclass(frozen=True)
class Line:
    """A gene or a gene set, and the alterations that count in it. Only the warehouse can tell which it is."""

    name: str
    terms: tuple[Term, ...]
    #: Whether it was written as a set, as it must be if a gene has the same name.
    is_set: bool = False


@dataclass(frozen=True)
class Track:
    """A row of an oncoprint: altered if any of its lines is."""

    label: str
    lines: tuple[Line, ...]
    #: Whether a sample is unaltered if it was profiled for only some of it.
    partial: bool = False

    @property
    def terms(self) -> list[Term]:
        return [term for line in self.lines for term in line.terms]

    @property
    def uses_drivers(self) -> bool:
        return any("DRIVER" in term.modifiers for term in self.terms)
