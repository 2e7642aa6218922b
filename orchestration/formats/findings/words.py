"""The notations and words in which laboratories report a change. Each pattern ignores letter case."""

import re
from functools import cache

from oncohort.orchestration.contracts.vocabulary import seed

_RESIDUE = (
    "(?:Ala|Arg|Asn|Asp|Cys|Gln|Glu|Gly|His|Ile|Leu|Lys|Met|Phe|Pro|Ser|Thr|Trp|Tyr|Val|[AC-IK-NP-TVWY])"
)
_STOP = r"(?:\*|Ter|Stop|X)"
_BASE_NUMBER = r"[-*]?\d+(?:[-+]\d+)?"
_BASE_CHANGE = r"[ACGT]+ ?> ?[ACGT]+|(?:del|dup|ins)[ACGT\d]*(?:ins[ACGT\d]+)?"
_FINDINGS = r"(?:mutation|alteration|variant|finding)s?"
_SEEN = r"(?:detected|found|identified|present|seen)"

SYMBOL = r"[A-Za-z][A-Za-z0-9]{1,14}(?:-\d[A-Z\d]{0,3}|-[A-Z]\b)?"


def _piece(pattern: str) -> re.Pattern[str]:
    """A pattern that matches whole words."""
    return re.compile(rf"(?<![A-Z0-9])(?:{pattern})(?![A-Z0-9*])", re.IGNORECASE)


NEGATIVE = _piece(
    r"neg(ative)?|wild[ _-]?type|wt|(not|non?)[ _-]?(mutated|mutant|altered|detected|found)|unmutated|nmd"
    rf"|none( {_SEEN})?|absent|no?|false|0|no ([a-z]+ ){{0,2}}{_FINDINGS}( {_SEEN})?|{_FINDINGS} not {_SEEN}"
)
POSITIVE = _piece(rf"pos(itive)?|{_SEEN}|y(es)?|true|1|x")
NO_RESULT = _piece(
    r"not[ _-]?(tested|done|profiled|assessed|evaluable|evaluated|covered|sequenced|performed|available)"
    r"|untested|nt|nd|qns|insufficient( [a-z]+)?|fail(ed)?|pending|no (call|result|data)"
    r"|equivocal|indeterminate|inconclusive|ambiguous|invalid"
)
#: As in `T790M not detected`. What is denied is in one of the two groups.
DENIAL = re.compile(
    rf"(?:not?|negative for) (.+?)(?: {_SEEN})?|(.+?)[ :,(-]+(?:not {_SEEN}|neg(?:ative)?|absent|wt)\)?",
    re.IGNORECASE,
)

TRANSCRIPT = re.compile(r"\(?\b(N[MP]_|ENS[TP])\d+(\.\d+)?\)?:?", re.IGNORECASE)
PROTEIN = _piece(
    rf"(?<!c\.)(?:p\.? ?\(?)?(?P<change>(?:(?P<first>{_RESIDUE}|{_STOP})|{_RESIDUE}{{2,12}}(?=\d+del))"
    rf"(?P<at>\d+)(?:[_-]{_RESIDUE}?\d+)?(?:"
    rf"(?P<frameshift>{_RESIDUE}?fs{_STOP}?[\d?]*)"
    r"|(?P<splice_site>_splice)"
    rf"|(?P<stop_lost>{_RESIDUE}?ext{_STOP}?[\d?]*)"
    rf"|(?P<inframe>(?:del|ins|dup|>)[A-Z\d]*\*?)"
    rf"|(?P<nonsense>{_STOP})"
    rf"|(?P<last>{_RESIDUE}|[=?])))"
)
CODING = _piece(
    rf"(?:c\. ?)?(?P<start>{_BASE_NUMBER})(?:_(?P<end>{_BASE_NUMBER}))?(?P<change>{_BASE_CHANGE})"
)
EXON = _piece(r"ex(?:ons?)?[ _]?(\d+)(?: ?- ?\d+)?(?:(?=del|ins)(?P<glued>del|ins))?")
FUSION = _piece(r"fusions?|rearrange(ment|d)|translocat(ion|ed)")
PAIR = re.compile(rf"(?<![\w-])({SYMBOL})(?: ?(?:::|--?|/) ?|_)({SYMBOL})(?![A-Za-z0-9])")
#: The longer phrases come first, as each is taken out of the text in turn.
COPY_NUMBERS = [
    (-1, _piece(r"hetloss|(shallow|heterozygous|hemizygous|monoallelic|single[ -]copy)[ _](loss|deletion)")),
    (-2, _piece(r"homdel|(deep|homozygous|biallelic|(whole[ -])?gene)[ _]?del(etion)?|loss")),
    (1, _piece(r"low[ -]level amplification|gain")),
    (2, _piece(r"(high[ -]level )?(amplification|amplified|amp)")),
]
OF_COPY_NUMBER = _piece(r"cn[av]s?|copy[ _-]number")
DELETION = _piece(r"del(etion|eted)?")
INSERTION = _piece(r"ins(ertion)?|dup(lication)?")
SKIPPING = _piece(r"skip(ping)?")
PROMOTER = _piece(r"promoter|C228T|C250T")
MUTATED = _piece(r"mut(at(ed|ions?)|ant)?|trunc(ation|ating)?|itd")
GERMLINE = _piece("germline")
#: What a report adds to a change without altering what it is.
ASIDE = _piece(
    r"(vaf|af)?[ :=]*[<>]?\d+([.,]\d+)? ?%( vaf)?|(cn|copies)[ :=]*\d+(\.\d+)?|\d+(\.\d+)? copies"
    r"|(codon|intron|variant|v) ?\d+[ab]?|[A-Z]\d+ ?[:;] ?[A-Z]\d+|tier ?[1-4IV]+[A-D]?|c\.|p\.\(?\?"
    rf"|{_FINDINGS}|{_SEEN}|positive|somatic|(sub)?clonal|vus|(likely )?(pathogenic|oncogenic)|activating"
    r"|short|snv|snp|mnv|substitution|point|sequence|structural|gene|site|of|in|and|with"
)


def is_word(text: str) -> bool:
    """Whether it belongs to a change, though it looks like a gene's symbol, as `G12C` and `AMP` do."""
    pieces = [PROTEIN, EXON, FUSION, DELETION, MUTATED, ASIDE, *(pattern for _, pattern in COPY_NUMBERS)]
    return text.upper() == "EXON" or any(piece.fullmatch(text) for piece in pieces)


@cache
def consequences() -> list[tuple[str, re.Pattern[str]]]:
    """Each consequence with its names, from the `variant_classes` seed."""
    terms: dict[str, list[str]] = {"none": ["silent", "synonymous variant", "synonymous"]}
    for row in seed("variant_classes"):
        if row["consequence"] != "none":
            terms.setdefault(row["consequence"], []).append(row["term"])
    terms["splice_site"].append("splice")
    # `none` is last, since `non synonymous` holds one of its names.
    return [
        (name, _piece("|".join(sorted(terms[name], key=len, reverse=True)).replace(" ", "[ _-]?")))
        for name in sorted(terms, key=lambda name: name == "none")
    ]
