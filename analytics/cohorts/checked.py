"""Dataclasses that check their own fields, whether those come from a program, a file or a link.

pydantic would do this, and would add a third to the time of `oncohort sql`.
"""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from importlib import import_module
from numbers import Real
from types import NoneType
from typing import Any, Literal, get_args, get_origin

from oncohort.analytics.errors import OncohortError, did_you_mean

#: Each public subclass of `Checked` that has been imported, by its kind.
KINDS: dict[str, type["Checked"]] = {}
#: The packages that export kinds. Each is imported only when a kind is asked for that is not loaded yet.
_PACKAGES = [f"oncohort.analytics.{name}" for name in ("cohorts", "variables", "genomics", "survival")]


def kind_of(cls: type) -> str:
    """A class's name in users' files and links: `AllOf` is all_of."""
    return re.sub(r"(?<=.)(?=[A-Z])", "_", cls.__name__).lower()


def class_of(kind: str) -> type["Checked"]:
    for package in _PACKAGES:
        import_module(package)
        if kind in KINDS:
            return KINDS[kind]
    raise OncohortError(f"there is no kind of filter or variable '{kind}'.{did_you_mean(kind, KINDS)}")


@dataclass(frozen=True)
class Checked:
    """A subclass is stored by its name and its fields' names, so none of those is ever changed."""

    def __init_subclass__(cls) -> None:
        if not cls.__name__.startswith("_"):
            KINDS.setdefault(kind_of(cls), cls)

    def __post_init__(self) -> None:
        for field in fields(self):
            try:
                object.__setattr__(self, field.name, _fitted(getattr(self, field.name), field.type))
            except (ValueError, OverflowError) as error:
                raise OncohortError(f"{type(self).__name__}'s `{field.name}` {error}.") from None

    @classmethod
    def coerce(cls, value: Any) -> Any:
        """What a value stands for in a field of this class."""
        return value

    def given(self) -> dict[str, Any]:
        """The fields that differ from their defaults."""
        values = ((field, getattr(self, field.name)) for field in fields(self))
        return {field.name: value for field, value in values if value != field.default}

    def contents(self) -> Iterator["Checked"]:
        """This and every filter, variable and cohort inside it."""
        yield self
        for value in self.given().values():
            for item in value if isinstance(value, tuple) else [value]:
                if isinstance(item, Checked):
                    yield from item.contents()


def _fitted(value: Any, annotation: Any) -> Any:
    """The value as the annotation has it. One item stands for a tuple of one, and a number for its text."""
    if annotation is str:
        value = str(value).lower() if isinstance(value, Real) else value
        is_valid, wanted = isinstance(value, str) and "\0" not in value, "text"
    elif annotation is float:
        is_valid, wanted = isinstance(value, Real) and math.isfinite(value), "a number"
        value = float(value) if is_valid else value
    elif get_origin(annotation) is tuple:
        items = value.items() if isinstance(value, Mapping) else value
        items = items if isinstance(items, Iterable) and not isinstance(items, str) else [items]
        item_annotation = get_args(annotation)[0]
        return tuple(_fitted(item, item_annotation) for item in items)
    elif get_origin(annotation) is Literal:
        is_valid, wanted = value in get_args(annotation), f"one of {', '.join(get_args(annotation))}"
    elif NoneType in get_args(annotation):
        return None if value is None else _fitted(value, get_args(annotation)[0])
    else:
        value = annotation.coerce(value) if issubclass(annotation, Checked) else value
        is_valid, wanted = isinstance(value, annotation), f"a {annotation.__name__.lower()}"
    if not is_valid:
        raise ValueError(f"must be {wanted}, not {repr(value)[:60]}")
    return value
