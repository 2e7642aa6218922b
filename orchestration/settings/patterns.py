"""Users' regular expressions, matched so that none can hang a command."""

from functools import cache
from typing import Any

import re2
import regex

from oncohort.analytics.errors import OncohortError

_MOST_SECONDS = 1


def check_regex(pattern: str) -> str:
    try:
        regex.compile(pattern)
    except regex.error as error:
        raise ValueError(f"'{pattern}' is not a usable regular expression ({error}).") from None
    return pattern


def search(pattern: str, text: str, ignore_case: bool = False) -> Any:
    r"""The first match, or None.

    RE2 takes linear time. But it has no lookahead, and its \w knows no accents: those cases get a time limit.
    """
    if text.isascii() and (linear := compiled_for_re2(pattern, ignore_case)):
        return linear.search(text)
    try:
        return regex.search(pattern, text, regex.IGNORECASE if ignore_case else 0, timeout=_MOST_SECONDS)
    except TimeoutError:
        raise OncohortError(
            f"The pattern '{pattern}' takes over {_MOST_SECONDS} s on '{text[:60]}'. "
            "Write it without a repeat inside a repeat."
        ) from None


@cache
def compiled_for_re2(pattern: str, ignore_case: bool = False) -> Any:
    """None if RE2, which is DuckDB's engine too, cannot run it."""
    options = re2.Options()
    options.log_errors, options.case_sensitive = False, not ignore_case
    try:
        return re2.compile(pattern, options)
    except re2.error:
        return None
