"""Filters that compare a number with limits."""

from dataclasses import dataclass

from oncohort.analytics.cohorts.logic import Filter

#: By the field that holds the limit: its operator, and its words.
COMPARISONS = {
    "at_least": (">=", "at least"),
    "above": (">", "above"),
    "at_most": ("<=", "at most"),
    "below": ("<", "below"),
}


@dataclass(frozen=True, kw_only=True)
class Limited(Filter):
    at_least: float | None = None
    above: float | None = None
    at_most: float | None = None
    below: float | None = None

    @property
    def limits(self) -> dict[str, float]:
        return {name: limit for name in COMPARISONS if (limit := getattr(self, name)) is not None}

    def within_limits(self, number: str, bound: str | None = None) -> str:
        """`bound` is the column that marks a number as only a bound, as in >89."""
        tests = [_compared(number, COMPARISONS[name][0], limit, bound) for name, limit in self.limits.items()]
        return f"({' and '.join(tests)})" if len(tests) > 1 else tests[0]

    def _limits_in_words(self) -> str:
        return " and ".join(f"{COMPARISONS[name][1]} {limit:,.10g}" for name, limit in self.limits.items())


def _compared(number: str, operator: str, limit: float, bound: str | None) -> str:
    if bound is None:
        return f"{number} {operator} {limit!r}"
    # >89 is known to be above 65 and not below 65, and is neither known to be above 95 nor below it.
    same, opposite = (">", "<") if operator.startswith(">") else ("<", ">")
    nudged = f"{number} + case {bound} when '>' then 1e-9 when '<' then -1e-9 else 0 end"
    return (
        f"case when {nudged} {operator} {limit!r}\n"
        f"    then if({bound} like '{opposite}%', null, true)\n"
        f"    when {number} is not null then if({bound} like '{same}%', null, false) end"
    )
