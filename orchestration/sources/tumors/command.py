"""`oncohort add tumors`."""

from pathlib import Path
from typing import Annotated

import typer

from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.sources import adding

Reference = Annotated[Path | None, typer.Option(help="A FASTA, for the bases around each variant.")]
FrequencyFields = Annotated[
    list[str] | None,
    typer.Option("--frequency-field", help="A field with a population frequency. Can be repeated."),
]
CosmicFields = Annotated[
    list[str] | None, typer.Option("--cosmic-field", help="A field with a COSMIC count. Can be repeated.")
]
ContextField = Annotated[str | None, typer.Option(help="An INFO field with the bases around the variant.")]


def tumors(
    file: Annotated[
        Path,
        typer.Argument(metavar="SHEET", help="CSV, TSV or XLSX, with the columns sample, patient and vcf."),
    ],
    study: Annotated[str, typer.Option(help="The ID to give the study.")],
    reference: Reference = None,
    frequency_fields: FrequencyFields = None,
    cosmic_fields: CosmicFields = None,
    context_field: ContextField = None,
    panel: Annotated[
        str | None, typer.Option(help="A file of the genes that the assay covers, or: exome.")
    ] = None,
    maps: adding.Maps = None,
    values: adding.Values = None,
    sheet: Annotated[str | None, typer.Option(help="Of a workbook with several.")] = None,
    patterns: adding.Patterns = None,
    date_order: adding.DateOrder = None,
    cancer_type: adding.CancerType = None,
    immunotherapy: adding.Immunotherapy = False,
) -> None:
    """Annotated VCFs of tumors, with or without a matched normal. Prints what each filter leaves.

    The sheet can also have the columns segments, truth, normal, tumor_column, target (megabases or a BED
    file), purity, split and purecn. Any other column is a clinical value, and a group to compare.
    """
    from oncohort.orchestration.settings.rules import EXOME

    workspace = Workspace.locate()
    entry = {"source": "tumors"} | adding.paths(workspace, path=file, reference=reference)
    if panel:
        entry |= {"panel": EXOME} if panel.lower() == EXOME else adding.paths(workspace, panel=Path(panel))
    entry |= adding.field_rules(maps, values, patterns)
    entry |= adding.given(
        frequency_fields=frequency_fields,
        cosmic_fields=cosmic_fields,
        context_field=context_field,
        sheet=sheet,
        date_order=date_order,
        cancer_type=cancer_type,
    )
    adding.save(workspace, study, entry, immunotherapy, show=True)
