"""What the `add` commands share."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.workspace import Workspace

Immunotherapy = Annotated[
    bool, typer.Option("--immunotherapy", help="Every patient had an immune checkpoint inhibitor.")
]
CancerType = Annotated[str | None, typer.Option(help="For patients whose record names none, such as nsclc.")]
Maps = Annotated[
    list[str] | None,
    typer.Option("--map", metavar="COLUMN=FIELD", help="Read a field from this column. Can be repeated."),
]
Values = Annotated[
    list[str] | None,
    typer.Option("--value", metavar="FIELD:CODE=MEANING", help="What a code means, as in sex:0=female."),
]
Patterns = Annotated[
    list[str] | None,
    typer.Option(
        "--pattern", metavar="FIELD=REGEX", help="Read only the part of a value that is in brackets."
    ),
]
DateOrder = Annotated[str | None, typer.Option(help="day_first or month_first.")]
Findings = Annotated[
    Path | None,
    typer.Option("--findings", help="A list of ID, gene and change, or a matrix of samples and genes."),
]
Panel = Annotated[
    str | None,
    typer.Option(
        help="The genes tested: a file, a folder of panels, exome, or listed (those in --findings)."
    ),
]
Sequenced = Annotated[
    Literal["all", "in_file"] | None,
    typer.Option(help="Who was tested: all in the table (the default), or those in the file of calls."),
]

_SHORT_NAMES = {"outcome": "durable_benefit", "response": "objective_response", "panel": "gene_panel"}


def save(
    workspace: Workspace,
    study_id: str,
    entry: dict[str, Any],
    immunotherapy: bool = False,
    show: bool = False,
) -> None:
    """With `show` the study is read first, and is not saved if that fails."""
    from oncohort.orchestration.runtime.console import printable, say
    from oncohort.orchestration.settings.file import checked_study_id, load_settings, save_study, with_study

    before = load_settings(workspace).studies.get(checked_study_id(study_id))
    entry = entry | given(immunotherapy=immunotherapy)
    if show:
        from oncohort.orchestration.sources.base import source_of
        from oncohort.orchestration.sources.preview import preview

        if "sheet" not in entry:
            entry |= source_of(workspace, with_study(workspace, study_id, entry), study_id).choices()
        print(printable("\n".join(preview(workspace, with_study(workspace, study_id, entry), study_id))))
    for field, column in entry.get("columns", {}).items():
        if before and (earlier := before.columns.get(field, column)) != column:
            say(f"{field} is now read from '{column}', and no longer from '{earlier}'.")
    save_study(workspace, study_id, entry)
    say(f"{'Updated' if before else 'Added'} {study_id}. `oncohort refresh` loads it.")


def given(**options: Any) -> dict[str, Any]:
    """The options that were given, so that the others keep what the settings say."""
    return {key: value for key, value in options.items() if value}


def paths(workspace: Workspace, **options: Path | None) -> dict[str, Any]:
    from oncohort.orchestration.settings.file import stored_path

    return {key: stored_path(workspace, path) for key, path in options.items() if path is not None}


def pairs(options: list[str] | None, form: str, at_last: bool = False) -> dict[str, str]:
    found: dict[str, str] = {}
    for option in options or []:
        left, equals, right = option.rpartition("=") if at_last else option.partition("=")
        if not equals:
            raise OncohortError(f"'{option}' should read {form}.")
        set_once(found, left.strip(), right.strip(), form)
    return found


def set_once(settings: dict[str, str], key: str, value: str, option: str) -> None:
    """Refuse two options that disagree, since either could be the one that was meant."""
    if settings.setdefault(key, value) != value:
        raise OncohortError(
            f"Two options ({option}) give {key} both '{settings[key]}' and '{value}'. Keep one."
        )


def field_rules(
    maps: list[str] | None, values: list[str] | None, patterns: list[str] | None
) -> dict[str, Any]:
    """The settings that these options stand for."""
    columns: dict[str, str] = {}
    meanings: dict[str, dict[str, str]] = {}
    for option in maps or []:
        ((column, name),) = pairs([option], "COLUMN=FIELD", at_last=True).items()
        field, codes = _field(name)
        set_once(columns, field, column, "--map")
        meanings |= {field: codes} if codes else {}
    for code, meaning in pairs(values, "FIELD:CODE=MEANING", at_last=True).items():
        name, colon, term = code.partition(":")
        if not colon:
            raise OncohortError(f"'{code}={meaning}' should read FIELD:CODE=MEANING.")
        meanings.setdefault(_field(name)[0], {})[term.strip()] = meaning
    kept: dict[str, str] = {}
    for name, pattern in pairs(patterns, "FIELD=REGEX").items():
        set_once(kept, _field(name)[0], pattern, "--pattern")
    return given(columns=columns, values=meanings, patterns=kept)


def _field(name: str) -> tuple[str, dict[str, str]]:
    """The field with this or a usual name, and what that name says of 1 and 0, as `os_event` does."""
    from oncohort.orchestration.contracts import vocabulary

    name = _SHORT_NAMES.get(name.lower(), name)
    if name not in vocabulary.field_names() and (rows := vocabulary.fields_of(name)):
        yes, no = rows[0].get("yes_means"), rows[0].get("no_means", "")
        return rows[0]["field"], {"1": yes, "0": no} if yes else {}
    try:
        return vocabulary.check_field(name), {}
    except ValueError as error:
        raise OncohortError(f"{error} The fields are: {', '.join(vocabulary.field_names())}.") from None
