"""Headers that take two rows: names under a heading that spans them, or units under the names."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from oncohort.orchestration.contracts.vocabulary import ID_FIELDS, column_key, id_column, is_null

_TIME_UNITS = {
    "days": "days?",
    "weeks": "weeks?|wks?",
    "months": "months?|mos?|mths?",
    "years": "years?|yrs?",
}
_UNIT = re.compile(
    rf"(in )?({'|'.join(_TIME_UNITS.values())}|%|percent|kg|[cm]m|[mµ]?g|gy|mb|ratio|score|pack.?years)"
    r"|[\w^*µ×. ]{1,12}/ ?([dmµμu]?l|mb|m\^?[2²]|mm\^?[3³]|kg|day)"  # noqa: RUF001
    r"|[dmy]{2,4}([./-][dmy]{2,4}){2}|y/n|yes/no|m/f|f/m|.*\d *= *\w.*|.*\w *= *\d.*",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"[-+<>=]*\d[\d.,/ -]*%?")
_NOT_AN_ID = re.compile(r"\W*(id|identifier|no|number|code|units?|text|string)?\W*", re.IGNORECASE)

IsKnown = Callable[[str], bool]


def is_unit(cell: str) -> bool:
    """A unit, or a legend such as `1=dead`, with or without brackets."""
    return len(cell) < 200 and _UNIT.fullmatch(cell.strip("()[] ")) is not None


def is_second_header_row(
    header: Sequence[str], rows: Sequence[Sequence[str]], id_at: int | None, is_known: IsKnown
) -> bool:
    """Whether the first of a table's `rows` belongs to its header."""
    first, *others = rows
    filled = [at for at, cell in enumerate(first) if at != id_at and not is_null(cell)]
    if any(_NUMBER.fullmatch(cell) for cell in first):
        return False
    without_heading = [cell for above, cell in zip(header, first, strict=True) if not above]
    if id_at is None and any(id_column(field, without_heading) for field in ID_FIELDS):
        return True
    units = [at for at in filled if is_unit(first[at])]
    above_numbers = [at for at in filled if any(_NUMBER.fullmatch(row[at]) for row in others)]
    if id_at is not None and (is_null(first[id_at]) or _NOT_AN_ID.fullmatch(first[id_at])):
        names = joined(header, first, is_known)
        return bool(units) or sum(map(is_known, names)) > sum(map(is_known, header))
    return 2 * len(units) >= len(filled) and not set(units).isdisjoint(above_numbers)


def joined(upper: Sequence[str], lower: Sequence[str], is_known: IsKnown) -> list[str]:
    """One name for each column. A heading also stands above the blank cells to its right."""
    repeats, names, heading = Counter(map(column_key, lower)), [], ""
    for above, name in zip(upper, lower, strict=True):
        heading = above or (heading if name else "")
        if is_null(name) or column_key(name) == column_key(heading):
            names.append(above or name)
        elif heading and is_unit(name):
            is_said = f"_{column_key(name)}_" in f"_{column_key(heading)}_"
            names.append(heading if is_said else f"{heading} ({name.strip('()[] ')})")
        else:
            both = f"{heading} {name}".strip()
            stands_alone = is_known(name) or not is_known(above)
            if is_known(both) or repeats[column_key(name)] > 1 or not stands_alone:
                names.append(both)
            else:
                names.append(name)
    return names


def time_units(name: str) -> set[str]:
    words = column_key(name).lower().split("_")
    return {unit for unit, forms in _TIME_UNITS.items() if any(re.fullmatch(forms, word) for word in words)}
