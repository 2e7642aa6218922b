"""`oncohort predict`."""

from pathlib import Path
from typing import Annotated

import typer

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.workspace import Workspace
from oncohort.orchestration.cli.output import FormatOption, OutputOption, write_rows


def predict(
    model: Annotated[str, typer.Argument(help="A model's name, such as tan_evidence.")],
    findings: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME=VALUE]...", help="Such as TP53=mutated age=61. The rest is unknown."),
    ] = None,
    input: Annotated[Path | None, typer.Option(help="A table with a row per patient.")] = None,
    format: FormatOption = None,
    output: OutputOption = None,
) -> None:
    """Estimate the outcome for one patient, or for each patient in a file."""
    from oncohort.analytics.models.trained import load_model
    from oncohort.orchestration.console import say
    from oncohort.orchestration.new_patients import from_file, from_findings

    if findings and input:
        raise OncohortError("Give either NAME=VALUE findings or --input, not both.")
    trained = load_model(Workspace.locate(), model)
    records = from_file(input, trained) if input else from_findings(findings or [], trained)
    rows = trained.predict(records).assign(model=trained.name, version=trained.info.version)
    rows = rows.assign(is_simulated=trained.info.is_simulated)
    if input:
        rows.insert(0, "patient_id", records["patient_id"])
    write_rows(list(rows.columns), rows.to_dict("split")["data"], format, output)
    patients = "simulated patients" if trained.info.is_simulated else "patients"
    say(
        f"The probability of {trained.spec.outcome.replace('_', ' ')}, learned from {trained.info.n_patients:,} "
        f"{patients} ({trained.info.n_positive / trained.info.n_patients:.0%} had it). "
        "For research, not for treating patients."
    )
