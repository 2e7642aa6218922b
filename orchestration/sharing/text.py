"""Which of a source's own words may be shared, and the random names that stand in for the rest."""

import re
import secrets
from collections.abc import Iterable

from oncohort.orchestration.contracts.vocabulary import seed

#: Words about a patient are shared once the release has them for this many, since a name or a note is rare.
FEWEST_PATIENTS = 5
#: Without digits or vowels, so that a new name holds no old ID, date or word by chance.
_LETTERS = "bcdfghjkmnpqrstvwxz"
_N_LETTERS = 14
#: A shorter ID counts only as a whole word.
_LONG_ID = 6
_MONTH = r"(?<![a-z])(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_YEAR = r"(19|20)\d\d"
_DATE = re.compile(
    rf"(?<!\d)(?<!\bc\.)({_YEAR}[-/._]?[01]\d[-/._]?[0-3]\d|[0-3]\d[01]\d{_YEAR}|[01]\d[0-3]\d{_YEAR}"
    rf"|\d\d?([-/._])\d\d?[-/._](\d\d|{_YEAR})|{_YEAR}([-/.]\d\d?){{1,2}}|\d\d?[-/.]{_YEAR}"
    rf"|\d\d?(st|nd|rd|th)?\W?{_MONTH}\W{{0,2}}\d+|{_MONTH}\W{{0,2}}\d\d?(st|nd|rd|th)?\W{{1,2}}\d+"
    rf"|{_MONTH}\W{{0,2}}{_YEAR})(?!\d)"
)
#: Such as G12C or E746_A750del, which a sample called G12 or E746 does not make private.
_PROTEIN_CHANGE = re.compile(
    r"[A-Z*][1-9]\d{0,4}(_[A-Z*]\d{1,5})?(_splice|(delins|del|ins|dup)[A-Z*]*|[A-Z*?=]?((fs|ext)\*?[\d?]*)?)"
)


def random_name(prefix: str) -> str:
    """From the operating system's randomness: there is no seed or key that would give it again."""
    number = secrets.randbelow(len(_LETTERS) ** _N_LETTERS)
    letters = (_LETTERS[number // len(_LETTERS) ** place % len(_LETTERS)] for place in range(_N_LETTERS))
    return f"{prefix}-{''.join(letters)}"


class TextScreen:
    """Gives each text back, or the one random name that stands for it wherever it is withheld."""

    def __init__(self, ids: Iterable[str]) -> None:
        self._ids = {name.lower() for name in ids if _is_distinctive(name)}
        self._lengths = sorted({len(name) for name in self._ids})
        self._terms = {
            *(row["meaning"] for row in seed("field_terms")),
            *(row["drug"] for row in seed("drugs")),
        }
        self.withheld: dict[str, str] = {}

    def name(self, text: str) -> str:
        lowered = text.lower()
        return self._withhold(text) if _DATE.search(lowered) or self._holds_id(text) else text

    def words(self, text: str, n_patients: int) -> str:
        if text in self._terms:
            return text
        return self.name(text) if n_patients >= FEWEST_PATIENTS else self._withhold(text)

    def _withhold(self, text: str) -> str:
        return self.withheld.setdefault(text, random_name("withheld"))

    def _holds_id(self, text: str) -> bool:
        if text.lower() not in self._ids and _PROTEIN_CHANGE.fullmatch(text):
            return False
        text = text.lower()
        return any(
            length >= _LONG_ID or not any(map(str.isalnum, text[:at][-1:] + text[at + length :][:1]))
            for length in self._lengths
            for at in range(len(text) - length + 1)
            if text[at : at + length] in self._ids
        )


def _is_distinctive(name: str) -> bool:
    """An ID such as 7, 2018 or A also occurs by chance, as a chromosome, a year or a base."""
    if name.isdigit():
        return len(name) > 4
    return len(name) > 3 or (len(name) > 1 and any(map(str.isdigit, name)))
