"""The warehouse's codes and figures in plain words, so that every chart and page says them alike."""

import math
import re
from collections.abc import Iterable
from datetime import datetime

_NAMES = {
    "OS": "Overall survival",
    "PFS": "Progression-free survival",
    "DFS": "Disease-free survival",
    "DSS": "Disease-specific survival",
    "EFS": "Event-free survival",
    "DFI": "Disease-free interval",
    "PFI": "Progression-free interval",
    "RFS": "Relapse-free survival",
    "age_under_65": "Age under 65",
    "cbioportal": "cBioPortal",
    "geo": "GEO",
    "non_squamous": "Non-squamous",
    "nos": "Not otherwise specified",
    "nsclc": "Non-small cell lung cancer",
    "pdl1": "PD-L1",
    "sclc": "Small cell lung cancer",
    "table": "Own table",
    "tcga": "TCGA",
}
_ACRONYMS = {"cns", "id", "nos", "os", "pfs", "tmb"}
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def plain(code: str) -> str:
    """A name for a code: 'ever_smoked' is 'Ever smoked', and a gene's symbol stays as it is."""
    words = (word.upper() if word in _ACRONYMS else word for word in code.split("_"))
    return _NAMES.get(code) or sentence(" ".join(words))


def sentence(text: str) -> str:
    """Capitalise the first letter. Unlike `str.capitalize`, leave the rest as it is."""
    return text[:1].upper() + text[1:]


def mid_sentence(text: str) -> str:
    """Lower the first letter, unless the text starts with a symbol such as TP53 or PD-L1."""
    return text[:1].lower() + text[1:] if text[1:2].islower() else text


def printable(text: str) -> str:
    """With a mark in place of each character that XML cannot hold, and so neither Word nor Excel."""
    return _UNPRINTABLE.sub("\ufffd", text)


def counted(n: int, noun: str, plural: str | None = None) -> str:
    return f"{n:,} {noun if n == 1 else plural or noun + 's'}"


def some_of(names: Iterable[str], most: int = 5) -> str:
    """The first few, for a message."""
    listed = [name[:60] for name in names]
    return ", ".join([*listed[:most], "..."] if len(listed) > most else listed)


def with_interval(
    value: float, lower: float = math.nan, upper: float = math.nan, *, form: str = ".2f"
) -> str:
    """As in '0.61 (0.55 to 0.67)'. An interval or an estimate that is NaN is left out."""
    if math.isnan(value):
        return ""
    return f"{value:{form}}" + ("" if math.isnan(lower) else f" ({lower:{form}} to {upper:{form}})")


def ratio(value: float, lower: float, upper: float) -> str:
    """A ratio and its interval, with more digits if that is narrow, as it is for a year of age."""
    return with_interval(
        value, lower, upper, form=".3f" if upper - lower < 0.1 else ".2f" if upper < 1000 else ".3g"
    )


def share(n: int, of: int) -> str:
    return f"{n:,} of {of:,} ({percent(n / of)})" if of else "none profiled"


def percent(part: float) -> str:
    """A share in whole percent. One that is above zero never shows as 0%."""
    return "<1%" if 0 < part < 0.01 else f"{part:.0%}"


def months_reached(months: float) -> str:
    """A median survival time, or an end of its interval."""
    return "not reached" if math.isnan(months) else f"{months:.1f}"


def small_p(p: float) -> str:
    """A p- or q-value for a table's cell; empty if there was no test."""
    return "" if math.isnan(p) else "< 0.001" if p < 0.001 else f"{p:.{3 if p < 0.1 else 2}f}"


def p_value(p: float) -> str:
    """A p-value for a sentence, as in 'p = 0.032'."""
    return f"p {small_p(p)}" if p < 0.001 else f"p = {small_p(p)}"


def moment(timestamp: object) -> str:
    """A UTC time to the minute, as in '2026-03-01 14:05 UTC'."""
    return f"{datetime.fromisoformat(str(timestamp)):%Y-%m-%d %H:%M} UTC"
