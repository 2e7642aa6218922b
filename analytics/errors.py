"""Errors that are the user's to mend, shown without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class OncohortError(Exception):
    """A problem with input or settings. The message names the file or value, and the cause."""


class MissingLibraryError(OncohortError):
    """A model needs a library that is not installed, so it can neither train nor score."""


def cause_of(error: BaseException) -> str:
    """A failure in words, for a record that outlasts the process."""
    return str(error) if isinstance(error, OncohortError | OSError) else f"unexpected {error!r}"


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the closest choice, to append to a message; empty if none is close."""
    by_lower_case = {choice.lower(): choice for choice in choices}
    closest = get_close_matches(word.lower(), by_lower_case, n=1)
    return f" Did you mean '{by_lower_case[closest[0]]}'?" if closest else ""
