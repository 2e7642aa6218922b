"""What the user can say about a study of any source."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, model_validator

from oncohort.orchestration.contracts import vocabulary
from oncohort.orchestration.contracts.vocabulary import ID_FIELDS
from oncohort.orchestration.settings.base import SourceSettings, StudyId
from oncohort.orchestration.settings.patterns import check_regex, compiled_for_re2, search

#: As a study's `panel`: every gene was sequenced.
EXOME = "exome"


def _check_pattern(pattern: str) -> str:
    """Readers match it in Python and dbt in DuckDB, so it must suit both."""
    if not (compiled := compiled_for_re2(check_regex(pattern))):
        raise ValueError(f"'{pattern}' is not a usable regular expression: RE2's syntax is needed.")
    if compiled.groups != 1:
        raise ValueError(f"'{pattern}' needs one pair of brackets, around the part to keep.")
    return pattern


FieldName = Annotated[str, AfterValidator(vocabulary.check_field)]
Pattern = Annotated[str, AfterValidator(_check_pattern)]


class StudyRules(SourceSettings):
    """What the user knows about a study. Each outranks the same rule in the `study_rules` seed."""

    immunotherapy: bool | None = None
    cancer_type: str | None = None
    tmb_assay: str | None = None
    overlaps: list[StudyId] = []
    columns: dict[FieldName, str] = {}
    #: Of a value that matches, only the part in brackets is read.
    patterns: dict[FieldName, Pattern] = {}
    values: dict[FieldName, dict[str, str]] = {}
    time_origins: dict[str, str] = {}
    date_order: Literal["day_first", "month_first"] | None = None
    #: How several probes of one gene become one value.
    collapse: Literal["largest_iqr", "largest_mean", "mean"] | None = None
    simulated: bool | None = None

    @model_validator(mode="after")
    def _check_meanings(self) -> Self:
        for field, terms in self.values.items():
            allowed = vocabulary.meanings(field)
            for meaning in terms.values():
                if allowed and meaning and meaning not in allowed:
                    raise ValueError(f"'{meaning}' is not a value of {field}: use {', '.join(allowed)}.")
        return self

    def identifier(self, field: str, value: str) -> str:
        """An ID as it is landed: the part of the value that the field's pattern keeps, if it matches."""
        found = search(self.patterns[field], value) if field in self.patterns else None
        return found[1] if found and found[1] else value

    def reader_settings(self) -> dict[str, Any]:
        """A change to any other needs only dbt to run again."""
        of_ids = {field: [self.columns.get(field), self.patterns.get(field)] for field in ID_FIELDS}
        return self.model_dump(exclude=set(StudyRules.model_fields) - {"path"}) | of_ids

    def rule_rows(self) -> Iterator[dict[str, str]]:
        """These rules in the columns of the seed."""
        for rule in ("immunotherapy", "simulated", "cancer_type", "tmb_assay", "date_order", "collapse"):
            if (value := getattr(self, rule)) is not None:
                yield {"rule": rule, "value": str(value).lower() if isinstance(value, bool) else value}
        for other in self.overlaps:
            yield {"rule": "overlaps", "term": other}
        for rule, by_field in (("column", self.columns), ("pattern", self.patterns)):
            for field, value in by_field.items():
                if field not in ID_FIELDS:
                    yield {"rule": rule, "field": field, "value": value}
        for field, terms in self.values.items():
            for term, meaning in terms.items():
                yield {"rule": "value", "field": field, "term": term, "value": meaning}
        for endpoint, origin in self.time_origins.items():
            yield {"rule": "time_origin", "field": endpoint.lower(), "value": origin}
