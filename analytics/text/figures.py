"""Statistics as a paper prints them."""

import math


def small_p(p: float) -> str:
    """A p- or q-value for a table's cell; empty if there was no test."""
    return "" if math.isnan(p) else "< 0.001" if p < 0.001 else f"{p:.{3 if p < 0.1 else 2}f}"


def ranged(value: float, lower: float, upper: float, form: str = ".2f") -> str:
    """An estimate with its interval, if it has one; empty if there is no estimate."""
    if math.isnan(value):
        return ""
    return f"{value:{form}}" + ("" if math.isnan(lower) else f" ({lower:{form}} to {upper:{form}})")


def ratio(value: float, lower: float, upper: float) -> str:
    """With more digits where the whole interval is close to 1, as it is for a year of age."""
    return ranged(value, lower, upper, ".3f" if upper - lower < 0.1 else ".2f" if upper < 1000 else ".3g")


def share(n: int, of: int) -> str:
    return f"{n:,} of {of:,} ({percent(n / of)})" if of else "none profiled"


def percent(part: float) -> str:
    """In whole percent, but never 0% for some."""
    return "<1%" if 0 < part < 0.01 else f"{part:.0%}"
