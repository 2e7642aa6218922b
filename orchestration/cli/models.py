"""`oncohort models`: versions, pins, cards and exports."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from oncohort.analytics.errors import OncohortError, did_you_mean
from oncohort.analytics.files.endings import choose_ending
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.cli.output import FormatOption, OutputOption, write_frame, write_rows
from oncohort.orchestration.cli.output_file import DocumentFile, DocumentOption, OutputFile

if TYPE_CHECKING:
    from oncohort.analytics.storage.model_versions import StoredVersion

models = typer.Typer(no_args_is_help=True, help="List, pin, roll back and export models.")

Name = Annotated[str, typer.Argument(metavar="MODEL")]
Version = Annotated[int | None, typer.Option(help="By default the current one.")]

_VERSIONS = """
    select model, version, is_current, is_current and is_pinned as is_pinned, kind,
        model_versions.n_patients, round(if(metric = 'auc', value, null), 3) as auc, trained_at,
        training_method, round(if(metric = 'concordance', value, null), 3) as concordance
    from model_versions
    inner join model_status using (model)
    left join (
        from model_metrics
        where (scheme, cohort) = ('cross_validation', 'all') and metric in ('auc', 'concordance')
    ) as metrics using (model, version)
    order by model, version
"""


@models.command("list")
def list_versions(format: FormatOption = None, output: OutputOption = None) -> None:
    """Every version of every model, with its cross-validated AUC or concordance."""
    from oncohort.analytics.cohorts.connection import connect

    with connect() as connection:
        versions = connection.sql(_VERSIONS)
        write_rows(versions.columns, versions.fetchall(), format, OutputFile(output) if output else None)


@models.command()
def pin(name: Name, version: int) -> None:
    """Keep this version current. Later ones are still trained and kept."""
    _set_pin(name, _find(name, version).info.version)


@models.command()
def rollback(name: Name) -> None:
    """Pin the version before the current one."""
    from oncohort.analytics.storage.releases import find_release

    current = _find(name).info.version
    earlier = [
        version for version in find_release(Workspace.locate()).models[name]["versions"] if version < current
    ]
    if not earlier:
        raise OncohortError(f"{name} has no version before {current}.")
    _set_pin(name, max(earlier))


@models.command()
def unpin(name: Name) -> None:
    """Make the latest version current again."""
    _set_pin(name, None)


@models.command()
def card(name: Name, output: DocumentOption, version: Version = None) -> None:
    """Write a version's model card: its data, figures and limits."""
    from oncohort.analytics.cohorts.connection import connect
    from oncohort.analytics.models.patient.results import model_results
    from oncohort.analytics.reports.model_card import model_card
    from oncohort.analytics.reports.somatic import somatic_card

    file = DocumentFile(output, make_folder=True)
    stored = _find(name, version)
    with connect() as connection:
        if stored.info.family == "somatic":
            document = somatic_card(stored, connection)
        else:
            document = model_card(model_results(connection, name, stored.info.version))
        file.write_document(document)


@models.command()
def export(
    name: Name, output: Annotated[Path, typer.Option(help="A BIF file.")], version: Version = None
) -> None:
    """Write a network as BIF, for bnlearn and pgmpy."""
    from oncohort.analytics.models.patient.network import Network
    from oncohort.analytics.models.patient.trained import load_model

    file = OutputFile(output, make_folder=True)
    choose_ending(output, [".bif"], default=".bif")
    model = load_model(name, version)
    if not isinstance(model.learner, Network):
        raise OncohortError(
            f"Only a Bayesian network can be written as BIF, and {name} is a {model.spec.kind} model."
        )
    file.write(model.learner.classifier.to_bif().encode())


@models.command()
def predictions(
    name: Name, version: Version = None, format: FormatOption = None, output: OutputOption = None
) -> None:
    """The predictions that a version made when it was trained."""
    stored = _find(name, version)
    if "predictions" not in stored.table_names:
        raise OncohortError(f"{name} keeps no predictions for patients.")
    write_frame(stored.table("predictions"), format, OutputFile(output) if output else None)


def _find(name: str, version: int | None = None) -> "StoredVersion":
    from oncohort.analytics.storage.model_versions import find_version

    return find_version(Workspace.locate(), name, version)


def _set_pin(name: str, version: int | None) -> None:
    from oncohort.orchestration.automation.refresh import refresh
    from oncohort.orchestration.cli.reports import print_refresh
    from oncohort.orchestration.settings.file import load_settings, save_entry

    workspace = Workspace.locate()
    if name not in (known := load_settings(workspace).models):
        raise OncohortError(f"There is no model '{name}' in the settings.{did_you_mean(name, known)}")
    if known[name].pin != version:
        save_entry(workspace, "models", name, {"pin": version})
    print_refresh(refresh(workspace, check_sources=False))
