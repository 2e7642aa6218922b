"""The one path from what a user gives `predict` to a model's answer."""

from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.models.patient.built_in import answers_from_priors
from oncohort.analytics.models.patient.specs import is_query
from oncohort.analytics.storage.model_versions import find_version
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.contracts.vocabulary import column_key
from oncohort.orchestration.registry import FAMILIES


@dataclass(frozen=True)
class Request:
    """Either `findings` or a `file`, and the options as they were typed. A family honours or refuses each."""

    workspace: Workspace
    #: Values by name.
    findings: dict[str, str] = field(default_factory=dict)
    file: Path | None = None
    sheet: str | None = None
    maps: list[str] | None = None
    values: list[str] | None = None
    patterns: list[str] | None = None
    date_order: str | None = None
    explain: bool = False
    findings_file: Path | None = None
    panel: str | None = None
    sequenced: str | None = None
    cancer_type: str | None = None
    curve: bool = False

    def __post_init__(self) -> None:
        if self.findings and self.file:
            raise OncohortError("Give either NAME=VALUE findings or --input, not both.")
        if self.findings_file and not self.file:
            raise OncohortError("--findings lists those of the patients in --input, and there is none.")
        if (self.panel or self.sequenced) and not self.findings_file:
            raise OncohortError("--panel and --sequenced describe a --findings file, and there is none.")
        if self.explain and self.curve:
            raise OncohortError("Give either --explain or --curve, not both.")
        if self.sheet and not self.file:
            raise OncohortError("--sheet names a sheet of the --input file, and there is none.")


@dataclass(frozen=True, eq=False)
class Prediction:
    rows: pd.DataFrame
    warnings: list[str]
    notes: list[str]


def read_findings(typed: list[str]) -> dict[str, str]:
    """The values of NAME=VALUE pairs, by name."""
    findings: dict[str, str] = {}
    for finding in typed:
        name, equals, value = finding.partition("=")
        if is_query(name):
            # It can hold the sign itself, as in `BRAF: MUT = V600E=yes`.
            name, equals, value = finding.rpartition("=")
        if not ((name := name.strip()) and equals):
            raise OncohortError(f"'{finding}' should read NAME=VALUE, as in KRAS=mutated or EGFR=8.5.")
        if column_key(name) in map(column_key, findings):
            raise OncohortError(f"{name} is given twice.")
        findings[name] = value
    return findings


def predict_with(name: str, version: int | None, request: Request) -> Prediction:
    if version is None and answers_from_priors(request.workspace, name):
        return FAMILIES["patient"].load("prediction")(name, request)
    stored = find_version(request.workspace, name, version)
    if request.curve and (kind := stored.info.settings["kind"]) != "cox":
        raise OncohortError(f"--curve is for a cox model, and {name} is a {kind} model.")
    return FAMILIES[stored.info.family].load("prediction")(stored, request)
