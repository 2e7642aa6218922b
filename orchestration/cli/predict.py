"""`oncohort predict`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.cli.output import Format, FormatOption, OutputOption, write_rows
from oncohort.orchestration.sources import adding

if TYPE_CHECKING:
    import pandas as pd

    from oncohort.orchestration.settings.rules import StudyRules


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
    date_order: Annotated[str | None, typer.Option(help="day_first or month_first.")] = None,
    version: Annotated[int | None, typer.Option(help="An earlier version of the model.")] = None,
    explain: Annotated[
        bool,
        typer.Option("--explain", help="List each finding's contribution, and each unknown's posterior."),
    ] = False,
    format: FormatOption = None,
    output: OutputOption = None,
) -> None:
    """Estimate the outcome for one patient, or for each patient in a file."""
    from oncohort.analytics.models.patient import explanation
    from oncohort.analytics.models.patient.trained import TrainedModel
    from oncohort.analytics.storage.model_versions import find_version
    from oncohort.orchestration.models.patient import new_patients
    from oncohort.orchestration.models.patient import prediction as predicting
    from oncohort.orchestration.settings.file import existing

    if findings and input:
        raise OncohortError("Give either NAME=VALUE findings or --input, not both.")
    workspace = Workspace.locate()
    stored = find_version(workspace, model, version)
    if stored.info.family == "rules":
        from oncohort.orchestration.models.rules.prediction import rule_predictions

        write_frame(
            rule_predictions(stored, findings or [], existing(input) if input else None), format, output
        )
        return
    trained = TrainedModel.of(stored)
    rules = _rules(adding.field_rules(maps, values, patterns) | adding.given(date_order=date_order))
    if input:
        patients = new_patients.from_file(existing(input), trained, rules, sheet)
    else:
        patients = new_patients.from_findings(findings or [], trained, rules, _genes(workspace))
    records = patients.records
    rows = explanation.explain(trained, records) if explain else predicting.prediction_rows(trained, patients)
    if input:
        rows.insert(0, "patient_id", records["patient_id"].loc[rows.index].array)
    write_frame(rows, format, output)
    predicting.tell_of(trained, patients)


def write_frame(rows: "pd.DataFrame", format: Format | None, output: Path | None) -> None:
    cells = rows.astype(object).where(rows.notna(), None)
    write_rows(list(rows.columns), cells.to_dict("split")["data"], format, output)


def _rules(options: dict[str, Any]) -> "StudyRules":
    from pydantic import ValidationError

    from oncohort.orchestration.settings.rules import StudyRules

    try:
        return StudyRules(source="table", immunotherapy=True, **options)
    except ValidationError as error:
        raise OncohortError(error.errors()[0]["msg"].removeprefix("Value error, ")) from None


def _genes(workspace: Workspace) -> list[str]:
    from oncohort.analytics.cohorts.connection import connect

    with connect(workspace.root) as connection:
        return [gene for (gene,) in connection.execute("select gene from genes").fetchall()]
