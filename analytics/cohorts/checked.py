"""Dataclasses that check their own fields, whether those come from a program, a file or a link.

pydantic would do this, and would add a third to the time of `oncohort sql`.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, fields
from numbers import Real
from typing import Any, Literal, get_args, get_origin

from oncohort.analytics.errors import OncohortError


@dataclass(frozen=True)
class Checked:
    def __post_init__(self) -> None:
        for field in fields(self):
            try:
                object.__setattr__(self, field.name, _fitted(getattr(self, field.name), field.type))
            except (ValueError, OverflowError) as error:
                raise OncohortError(f"{type(self).__name__}'s `{field.name}` {error}.") from None


def _fitted(value: Any, annotation: Any) -> Any:
    """The value as the annotation has it. One item stands for a tuple of one, and a number for its text."""
    if get_origin(annotation) is tuple:
        items = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
        return tuple(_fitted(item, get_args(annotation)[0]) for item in items)
    if get_origin(annotation) is Literal:
        is_valid, wanted = value in get_args(annotation), f"one of {', '.join(get_args(annotation))}"
    elif annotation == float | None:
        is_valid = value is None or (isinstance(value, Real) and math.isfinite(value))
        value, wanted = float(value) if is_valid and value is not None else value, "a number"
    elif annotation is str:
        value = str(value).lower() if isinstance(value, Real) else value
        is_valid, wanted = isinstance(value, str) and "\0" not in value, "text"
    else:
        is_valid, wanted = isinstance(value, annotation), f"a {annotation.__name__.lower()}"
    if not is_valid:
        raise ValueError(f"must be {wanted}, not {repr(value)[:60]}")
    return value
