"""`oncohort predict`."""

from pathlib import Path
from typing import Annotated

import typer

from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.cli.output import FormatOption, OutputOption, write_frame
from oncohort.orchestration.cli.output_file import OutputFile
from oncohort.orchestration.sources import adding


def predict(
    model: Annotated[str, typer.Argument(help="A model's name, such as ici_benefit.")],
    findings: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME=VALUE]...", help="Such as pdl1=60 STK11=mutated. The rest is unknown."),
    ] = None,
    input: Annotated[Path | None, typer.Option(help="CSV, TSV or XLSX, with a row per patient.")] = None,
    maps: adding.Maps = None,
    values: adding.Values = None,
    patterns: adding.Patterns = None,
    sheet: Annotated[str | None, typer.Option(help="Of a workbook with several.")] = None,
    date_order: adding.DateOrder = None,
    version: Annotated[int | None, typer.Option(help="An earlier version of the model.")] = None,
    explain: Annotated[
        bool,
        typer.Option("--explain", help="List the probability and each finding's contribution."),
    ] = False,
    format: FormatOption = None,
    output: OutputOption = None,
    findings_file: adding.Findings = None,
    panel: adding.Panel = None,
    sequenced: adding.Sequenced = None,
    cancer_type: adding.CancerType = None,
    curve: Annotated[
        bool,
        typer.Option("--curve", help="List a cox model's survival curve, month by month, with its band."),
    ] = False,
) -> None:
    """Estimate the outcome for one patient, or for each patient in a file."""
    from oncohort.orchestration.models.prediction import Request, predict_with, read_findings
    from oncohort.orchestration.runtime.console import say, warn
    from oncohort.orchestration.settings.file import existing

    workspace = Workspace.locate()
    file = OutputFile(output, input, findings_file, Path(panel) if panel else None) if output else None
    request = Request(
        workspace,
        read_findings(findings or []),
        input and existing(input),
        sheet,
        maps,
        values,
        patterns,
        date_order,
        explain,
        findings_file=findings_file,
        panel=panel,
        sequenced=sequenced,
        curve=curve,
        cancer_type=cancer_type,
    )
    prediction = predict_with(model, version, request)
    write_frame(prediction.rows, format, file)
    for warning in prediction.warnings:
        warn(warning)
    for note in prediction.notes:
        say(note)
