"""Filters on what is known of the patient."""

from dataclasses import dataclass
from typing import ClassVar

import duckdb

from oncohort.analytics.cohorts.fields import FIELDS, Kind, check_field, column_of, type_of, value_label
from oncohort.analytics.cohorts.limits import Limited
from oncohort.analytics.cohorts.logic import Among, Filter, bracketed, literal, literals
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.bounds import BOUND_COLUMNS
from oncohort.analytics.storage.warehouse import has_table
from oncohort.analytics.text.wording import mid_sentence

#: Each record's values of an attribute: the patient's own, and the index sample's.
ATTRIBUTE_VALUES = """\
select study_id, patient_id, value, numeric_value, bound
from clinical_attributes as given
inner join patient_records as record using (study_id, patient_id)
where attribute = {attribute} and value is not null
    and coalesce(given.sample_id = record.sample_id, given.sample_id is null)"""

#: Each treatment that a record names, in a timeline or in a column about drugs.
TREATMENTS = """\
select study_id, patient_id, value as treatment
from clinical_attributes
where value is not null and numeric_value is null
    and regexp_full_match(attribute, '(?i)((io|ici|icb)[_ ])?(drug|agent|regimen|treatment|(immuno)?therapy)s?([_ ](type|name|class))?')
union all
select study_id, patient_id, unnest(json_extract_string(details, [
    'AGENT', 'agent', 'THERAPEUTIC_AGENT', 'therapeutic_agents', 'TREATMENT_TYPE', 'treatment_type', 'SUBTYPE'
]))
from timeline
where upper(event_type) = 'TREATMENT'
    and coalesce(details ->> 'treatment_or_therapy', 'yes') = 'yes'"""  # noqa: E501

_LINES = "\nunion all\nselect study_id, patient_id, agents from treatments"

#: A code is within a broader one. One that is itself broader, or is not in the tree, cannot tell.
_UNDER_CODES = """\
case
    when oncotree_code in ({codes}) then true
    when oncotree_code in (select oncotree_code from oncotree where list_has_any(ancestor_codes, [{codes}]))
        then true
    when oncotree_code in (select unnest(ancestor_codes) from oncotree where oncotree_code in ({codes}))
        then null
    when oncotree_code in (select oncotree_code from oncotree) then false
end"""


@dataclass(frozen=True)
class _Valued(Limited):
    """With neither values nor limits it asks only that the value is known."""

    name: str
    one_of: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.one_of and self.limits:
            raise OncohortError(f"The filter on '{self.name}' takes values or limits, not both.")

    def _label(self) -> str:
        return self.name

    def _values_in_words(self) -> list[str]:
        return list(self.one_of)

    def _is_one_of(self, text: str) -> str:
        return f"lower({text}) in ({literals(value.lower() for value in self.one_of)})"

    def _is_any_of(self, text: str) -> str:
        """For text that may hold numbers, of which 1 and 1.0 are the same."""
        if numbers := ", ".join(repr(float(value)) for value in self.one_of if _is_number(value)):
            return f"({self._is_one_of(text)} or coalesce(try_cast({text} as double) in ({numbers}), false))"
        return self._is_one_of(text)

    def describe(self) -> str:
        values = " or ".join(self._values_in_words())
        return f"{self._label()}: {values or self._limits_in_words() or 'known'}"

    def describe_opposite(self) -> str:
        wanted = " nor ".join(self._values_in_words()) or self._limits_in_words()
        return f"{self._label()}: {f'not {wanted}' if wanted else 'unknown'}"


@dataclass(frozen=True)
class Field(_Valued):
    """A curated column of `patient_records`: `Field("sex", "female")`, `Field("tmb_per_mb", at_least=10)`."""

    def __post_init__(self) -> None:
        super().__post_init__()
        check_field(self.name)
        if column := FIELDS.get(self.name):
            self._check("number" if column.is_number else "yes or no" if "true" in column.order else "text")

    def evaluated(self, connection: duckdb.DuckDBPyConnection, among: Among) -> Filter:
        kind = type_of(connection, self.name)
        if self.name not in FIELDS:
            self._check(kind)
        return self

    def _check(self, kind: Kind) -> None:
        if self.limits and kind != "number":
            raise OncohortError(f"'{self.name}' is not a number, so give its values and not limits.")
        if kind == "number" and not all(map(_is_number, self.one_of)):
            raise OncohortError(f"'{self.name}' is a number, which {', '.join(self.one_of)} is not.")
        if kind == "yes or no" and not {"true", "false"}.issuperset(self.one_of):
            raise OncohortError(f"'{self.name}' is True or False, not {', '.join(self.one_of)}.")

    def condition(self) -> str:
        column, bound = column_of(self.name), BOUND_COLUMNS.get(self.name)
        if self.limits:
            return self.within_limits(self.name, bound)
        if not self.one_of:
            return f"{self.name} is not null"
        if column.is_number:
            exact = f"if({bound} is null, {self.name}, null)" if bound else self.name
            return f"{exact} in ({', '.join(repr(float(value)) for value in self.one_of)})"
        if "true" in column.order:
            return f"{self.name} in ({', '.join(self.one_of)})"
        if self.name == "oncotree_code":
            return _UNDER_CODES.format(codes=literals(code.upper() for code in self.one_of))
        if self.name in FIELDS:
            return self._is_one_of(self.name)
        return self._is_any_of(f"{self.name}::text")

    def _label(self) -> str:
        return column_of(self.name).label

    def _values_in_words(self) -> list[str]:
        return [mid_sentence(value_label(self.name, value)) for value in self.one_of]


@dataclass(frozen=True)
class Attribute(_Valued):
    """A column as the studies name it in `clinical_attributes`, of the patient or their index sample."""

    def condition(self) -> str:
        values = ATTRIBUTE_VALUES.format(attribute=literal(self.name))
        if self.limits:
            return _looked_up(values, self.within_limits("numeric_value", "bound"))
        if self.one_of:
            return _looked_up(values, self._is_any_of("value"))
        return f"coalesce({_looked_up(values, 'true')}, false)"


@dataclass(frozen=True)
class Treatment(Filter):
    """A drug or kind of treatment whose name holds one of these texts. Unknown if no treatment is named."""

    names: tuple[str, ...]
    _rows: ClassVar[str] = TREATMENTS

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (self.names and all(self.names)):
            raise OncohortError("Treatment needs a name.")

    def evaluated(self, connection: duckdb.DuckDBPyConnection, among: Among) -> Filter:
        return _TreatmentOrLine(self.names) if has_table(connection, "treatments") else self

    def condition(self) -> str:
        tests = (f"contains(lower(treatment), {literal(name.lower())})" for name in self.names)
        return _looked_up(self._rows, " or ".join(tests))

    def describe(self) -> str:
        return f"Treated with {' or '.join(self.names)}"

    def describe_opposite(self) -> str:
        return f"Treated, but not with {' nor '.join(self.names)}"


@dataclass(frozen=True)
class _TreatmentOrLine(Treatment):
    """Also by generic name, in a release that has lines of treatment."""

    _rows: ClassVar[str] = TREATMENTS + _LINES


@dataclass(frozen=True)
class Prediction(Limited):
    """A model's probability. Without limits, whether it is above the outcome's rate in training."""

    model: str
    is_prediction: ClassVar[bool] = True

    def condition(self) -> str:
        test = self.within_limits("probability") if self.limits else "is_predicted_positive"
        return _looked_up(f"from predictions where model = {literal(self.model)}", test)

    def describe(self) -> str:
        wanted = f"probability {self._limits_in_words()}" if self.limits else "more likely"
        return f"Predicted by {self.model}: {wanted}"

    def describe_opposite(self) -> str:
        return super().describe_opposite() if self.limits else f"Predicted by {self.model}: less likely"


def _is_number(text: str) -> bool:
    return text.removeprefix("-").replace(".", "", 1).isdecimal()


def _looked_up(rows: str, test: str) -> str:
    """Whether any of the record's rows passes the test; null if none can tell."""
    return bracketed(
        f"select bool_or({test})\nfrom {bracketed(rows)} as found\n"
        "where found.study_id = patient_records.study_id and found.patient_id = patient_records.patient_id"
    )
