"""Filters on the index sample's genes. A gene that its assay did not cover is unknown."""

import re
from dataclasses import dataclass
from typing import Literal

from oncohort.analytics.cohorts.limits import Limited
from oncohort.analytics.cohorts.logic import Filter, bracketed, literal
from oncohort.analytics.cohorts.profiling import is_profiled, is_profiled_for
from oncohort.analytics.errors import OncohortError

Alteration = Literal["mutation", "amplification", "gain", "deep_deletion", "loss", "fusion"]
Scale = Literal["percentile", "z_score", "value"]

ALTERATIONS: dict[Alteration, str] = {
    "mutation": "mutation",
    "amplification": "amplification",
    "gain": "gain or amplification",
    "deep_deletion": "deep deletion",
    "loss": "loss or deep deletion",
    "fusion": "fusion",
}
#: The words of each scale, and its SQL. Values of different studies cannot be compared, but ranks can.
SCALES: dict[Scale, tuple[str, str]] = {
    "percentile": ("percentile in its study", "100 * percent_rank() over study"),
    "z_score": (
        "z-score in its study",
        "(value - avg(value) over (partition by study_id))"
        " / nullif(stddev(value) over (partition by study_id), 0)",
    ),
    "value": ("on its study's scale", "value"),
}
_COPIES = {
    "amplification": "value = 2",
    "gain": "value > 0",
    "deep_deletion": "value < -1",
    "loss": "value < 0",
}


@dataclass(frozen=True)
class Gene(Filter):
    """An altered gene. `~Gene("KRAS")` is wild type.

    A protein change is exact (`G12C`), or a position that stands for every change there (`G12`).
    """

    gene: str
    alteration: Alteration = "mutation"
    protein_changes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.protein_changes and self.alteration != "mutation":
            raise OncohortError("Only a mutation has a protein change.")

    def condition(self) -> str:
        gene = literal(self.gene)
        if self.alteration == "mutation":
            calls = f"mutations where gene = {gene} and is_counted"
            cases = [(is_profiled("patient_records", gene), "false")]
            if self.protein_changes:
                cases.insert(0, (_sample_in(f"{calls} and protein_change is null"), "null"))
                pattern = literal("|".join(map(_change_pattern, self.protein_changes)))
                calls += f" and regexp_full_match(protein_change, {pattern}, 'i')"
        elif self.alteration == "fusion":
            calls = f"structural_variants where {gene} in (gene_1, gene_2)"
            cases = [(is_profiled_for("fusion", "patient_records", gene), "false")]
        else:
            calls = f"copy_number where gene = {gene} and {_COPIES[self.alteration]}"
            cases = [
                (_sample_in(f"copy_number where gene = {gene} and value is null"), "null"),
                (is_profiled_for("copy_number", "patient_records", gene), "false"),
            ]
        lines = (
            f"    when {test}\n        then {result}\n"
            for test, result in [(_sample_in(calls), "true"), *cases]
        )
        return f"case\n{''.join(lines)}end"

    def describe(self) -> str:
        if self.alteration == "mutation":
            return f"{self.gene} {' or '.join(self.protein_changes) or 'mutated'}"
        return f"{self.gene} {ALTERATIONS[self.alteration]}"

    def describe_opposite(self) -> str:
        if self.alteration == "mutation" and not self.protein_changes:
            return f"{self.gene} wild type"
        return f"No {self.describe()}"


@dataclass(frozen=True)
class Expression(Limited):
    """A gene's expression, by default as a percentile (0 to 100) among its own study's index samples."""

    gene: str
    scale: Scale = "percentile"

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.limits:
            raise OncohortError(f"The filter on {self.gene}'s expression needs a limit, such as at_least.")

    def condition(self) -> str:
        levels = (
            f"select study_id, sample_id, {SCALES[self.scale][1]} as level\n"
            "from expression\nsemi join patient_records using (study_id, sample_id)\n"
            f"where gene = {literal(self.gene)} and value is not null\n"
            "window study as (partition by study_id order by value)"
        )
        return bracketed(
            f"select bool_or({self.within_limits('level')})\nfrom {bracketed(levels)} as found\n"
            "where found.study_id = patient_records.study_id and found.sample_id = patient_records.sample_id"
        )

    def describe(self) -> str:
        return f"{self.gene} expression ({SCALES[self.scale][0]}): {self._limits_in_words()}"


def _sample_in(rows: str) -> str:
    return f"(study_id, sample_id) in\n            (select study_id, sample_id from {rows})"


def _change_pattern(change: str) -> str:
    change = change.strip().removeprefix("p.")
    return re.escape(change) + (r"(\D.*)?" if re.fullmatch(r"[A-Za-z]\d+", change) else "")
