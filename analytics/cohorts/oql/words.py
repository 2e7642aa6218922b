"""Reading one alteration, such as `TRUNC_GERMLINE`, `MUT != V600` or `EXP > 2`."""

import operator
import re
from dataclasses import replace
from typing import Any

from oncohort.analytics.cohorts.oql.terms import (
    CLASSES,
    LEVELS,
    MODIFIERS,
    CopyNumber,
    Fusion,
    Mutation,
    Span,
    Term,
    ZScore,
    any_kind,
)
from oncohort.analytics.errors import did_you_mean

KEYWORDS = ("MUT", "FUSION", "CNA", "EXP", *CLASSES, *LEVELS, *MODIFIERS)
#: What other tools and reports call the keywords.
_OTHER_WORDS = {
    **dict.fromkeys(["DEL", "DELETION", "DELETED", "LOSS"], "HOMDEL"),
    **dict.fromkeys(["AMPLIFICATION", "AMPLIFIED"], "AMP"),
    **dict.fromkeys(["MUTATION", "MUTATED", "MUTANT"], "MUT"),
    **dict.fromkeys(["REARRANGEMENT", "SV"], "FUSION"),
    "LOF": "TRUNC",
    "ONCOGENIC": "DRIVER",
}
_COMPARISONS = {"=": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}

_MODIFIER = rf"{'|'.join(MODIFIERS)}|\([^()]*\)"
_SPAN = re.compile(r"\( *([0-9]{1,6})? *- *([0-9]{1,6})? *(\*)? *\)")
_ACID = (
    r"(?:Ala|Arg|Asn|Asp|Cys|Gln|Glu|Gly|His|Ile|Leu|Lys|Met|Phe|Pro|Ser|Thr|Trp|Tyr|Val|Ter"
    r"|[ACDEFGHIKLMNPQRSTVWYX*])"
)
_RESIDUE = re.compile(rf"{_ACID}([0-9]{{1,6}})", re.IGNORECASE)
_CHANGE = re.compile(
    rf"""{_ACID}[0-9]+ (?:_{_ACID}[0-9]+)?
    (?: {_ACID} | \? | _splice | (?:del|dup|ins){_ACID}*+[0-9]*
    | {_ACID}?(?:fs|ext)(?:\*|Ter)?-?[0-9?]* )""",
    re.IGNORECASE | re.VERBOSE,
)


class WordError(ValueError):
    """The message follows the word, as in "'AMPP' is not an alteration"."""


def is_alteration(word: str) -> bool:
    try:
        return bool(read_word(word))
    except WordError:
        return False


def read_word(word: str) -> tuple[Term, ...]:
    """An alteration that has no comparison."""
    core, modifiers, spans = _split(word)
    keyword = core.upper()
    if not core and modifiers == ("DRIVER",) and not spans:
        return any_kind("DRIVER")
    if keyword in ("CNA", *LEVELS):
        return (_copy_number(("HOMDEL", "AMP") if keyword == "CNA" else (keyword,), modifiers, spans),)
    if fusion := re.fullmatch(r"FUSION|FUSION::([A-Z0-9.-]*)|([A-Z0-9.-]*)::FUSION", keyword):
        if spans:
            raise WordError("has a range, which only a mutation can have.")
        return (Fusion(partner=fusion[1] if fusion[2] is None else fusion[2], modifiers=modifiers),)
    if keyword == "EXP":
        raise WordError("needs a z-score to compare with, as in EXP > 2.")
    return (Mutation(what=_mutation(core), modifiers=modifiers, spans=spans),)


def read_comparison(subject: str, sign: Any, value: str) -> Term:
    """An alteration such as `CNA >= GAIN`."""
    keyword = subject.upper()
    _refuse_protein_levels(keyword)
    if keyword == "EXP":
        if sign in ("=", "!=") or not re.fullmatch(r"[-+]?([0-9]{1,6}\.?[0-9]*|\.[0-9]+)", value):
            raise WordError("is not a limit on a z-score, such as EXP > 2 or EXP <= -1.5.")
        return ZScore(comparison=sign, limit=float(value))
    core, modifiers, spans = _split(value)
    if keyword == "MUT" and sign in ("=", "!="):
        term = Mutation(what=_mutation(core), modifiers=modifiers, spans=spans)
        return replace(term, is_excluded=sign == "!=")
    if keyword == "CNA" and sign in _COMPARISONS and core.upper() in LEVELS:
        limit = list(LEVELS).index(core.upper())
        levels = tuple(level for at, level in enumerate(LEVELS) if _COMPARISONS[sign](at, limit))
        return _copy_number(levels, modifiers, spans)
    raise WordError("is not a comparison such as MUT = V600E, MUT != MISSENSE, CNA >= GAIN or EXP > 2.")


def _split(word: str) -> tuple[str, tuple[str, ...], tuple[Span, ...]]:
    """What remains of a word without the modifiers and ranges at its ends, and those."""
    found = []
    while end := re.search(rf"^({_MODIFIER})(?:_(?=.)|$)|(?<=.)_({_MODIFIER})$", word, re.IGNORECASE):
        found.append((end[1] or end[2]).upper())
        word = word[: end.start()] + word[end.end() :]
    if {"GERMLINE", "SOMATIC"} <= set(found):
        raise WordError("can match nothing: no call is both germline and somatic.")
    spans = tuple(_span(text) for text in found if text not in MODIFIERS)
    return word, tuple(name for name in MODIFIERS if name in found), spans


def _span(text: str) -> Span:
    if found := _SPAN.fullmatch(text):
        first, last = (int(end) if end else None for end in found.groups()[:2])
        if (first or last) and (first is None or last is None or first <= last):
            return Span(first, last, contains=bool(found[3]))
    raise WordError("is not a range of residues such as (712-979), (712-), (-979) or (712-979*).")


def _mutation(word: str) -> str | Span | None:
    keyword, change = word.upper(), re.sub(r"^[pP]\.(?:\((.*)\)$)?", r"\1", word)
    _refuse_protein_levels(keyword)
    if keyword in ("", "MUT"):
        return None
    if keyword in CLASSES:
        return keyword
    if residue := _RESIDUE.fullmatch(change):
        return Span(int(residue[1]), int(residue[1]))
    if keyword.endswith("X") and _RESIDUE.fullmatch(site := change[:-1]):
        raise WordError(f"has two meanings. Write {site} for any change there, or {site}* for a stop.")
    if _CHANGE.fullmatch(change):
        return change
    if keyword in ("CNA", "FUSION", "EXP", *LEVELS):
        raise WordError("is not a kind of mutation.")
    other = f" Did you mean '{_OTHER_WORDS[keyword]}'?" if keyword in _OTHER_WORDS else ""
    hint = other or did_you_mean(word, KEYWORDS)
    raise WordError(
        "is neither a keyword nor a protein change such as G12C."
        + (hint or " If it is another gene, put a semicolon before it.")
    )


def _copy_number(levels: tuple[str, ...], modifiers: tuple[str, ...], spans: tuple[Span, ...]) -> Term:
    if spans or set(modifiers) - {"DRIVER"}:
        raise WordError("is about copy number, which takes no modifier but DRIVER.")
    if not levels:
        raise WordError(f"can match nothing: the levels are {', '.join(LEVELS)}.")
    if modifiers and not {"AMP", "HOMDEL"} & set(levels):
        raise WordError("can match nothing: only an amplification or a deep deletion can be a driver.")
    return CopyNumber(levels=levels, modifiers=modifiers)


def _refuse_protein_levels(keyword: str) -> None:
    if keyword == "PROT":
        raise WordError("cannot be answered: the warehouse holds no protein levels.")
