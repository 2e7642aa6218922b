"""`oncohort classify`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.cli.output_file import OutputFile
from oncohort.orchestration.sources.tumors.command import (
    ContextField,
    CosmicFields,
    FrequencyFields,
    Reference,
)

if TYPE_CHECKING:
    from oncohort.orchestration.models.somatic.classify import Classified


def classify(
    vcf: Annotated[Path, typer.Argument(help="A tumor's annotated calls, germline ones included.")],
    output: Annotated[Path, typer.Option(help="A .vcf or .maf file, or either with .gz.")],
    segments: Annotated[Path | None, typer.Option(help="Its copy number, from CNVkit or as SEG.")] = None,
    tumor: Annotated[str | None, typer.Option(help="The VCF's column of the tumor.")] = None,
    sample: Annotated[
        str | None, typer.Option(help="Its name in a MAF or SEG; by default the column's.")
    ] = None,
    patient: Annotated[
        str | None,
        typer.Option(help="If they are in the workspace: the model and the normals leave them out."),
    ] = None,
    purity: Annotated[
        str | None, typer.Option(help="Such as 0.6 or 60%. By default it is estimated.")
    ] = None,
    megabases: Annotated[str | None, typer.Option(help="The target size, for the TMB.")] = None,
    bed: Annotated[Path | None, typer.Option(help="The targets.")] = None,
    reference: Reference = None,
    frequency_fields: FrequencyFields = None,
    cosmic_fields: CosmicFields = None,
    context_field: ContextField = None,
    model: Annotated[str | None, typer.Option(help="By default somatic, else the starter model.")] = None,
) -> None:
    """Tell the somatic calls of a tumor without a matched normal. A VCF gains INFO/SOMATIC_PROB."""
    from oncohort.analytics.models.somatic.model import STARTER_NOTICE
    from oncohort.orchestration.formats.vcf.columns import choose_columns
    from oncohort.orchestration.formats.vcf.fields import AnnotationFields
    from oncohort.orchestration.formats.vcf.file import VcfFile
    from oncohort.orchestration.models.somatic import classify as classifying
    from oncohort.orchestration.models.somatic.output import check_format, write_classified
    from oncohort.orchestration.runtime.console import say, warn
    from oncohort.orchestration.settings.file import existing, load_settings
    from oncohort.orchestration.sources.tumors.sample_sheet import Tumor, read_megabases, read_purity

    workspace = Workspace.locate()
    load_settings(workspace)
    check_format(output)
    file = OutputFile(output, vcf, segments, bed, reference)
    column = choose_columns(VcfFile(vcf), sample or "", tumor, None).tumor_name
    try:
        given = Tumor(
            sample or column,
            patient or "",
            vcf,
            segments=segments and existing(segments),
            bed=bed and existing(bed),
            tumor_column=column,
            purity=read_purity(purity) if purity else None,
            megabases=read_megabases(megabases) if megabases else None,
        )
    except ValueError as error:
        raise OncohortError(f"{error}.") from None
    fields = AnnotationFields(
        frequency_fields=frequency_fields or [],
        cosmic_fields=cosmic_fields or [],
        context_field=context_field,
    )
    scorer = classifying.load_scorer(workspace, model, patient)
    classified = classifying.classify(given, fields, reference and existing(reference), scorer)
    label = f"{scorer.label}, trained on simulated tumors" if scorer.is_simulated else scorer.label
    with file.draft() as draft:
        write_classified(draft, output.name, vcf, classified, label)
    for severity, detail in classified.findings:
        (warn if severity == "warning" else say)(detail)
    if scorer.is_starter:
        warn(STARTER_NOTICE)
    print("\n".join(_summary(classified)))
    say(f"Wrote {output}, with {label}. For research, not for treating patients.")


def _summary(classified: "Classified") -> list[str]:
    from oncohort.analytics.models.somatic.results import FILTER_STEPS
    from oncohort.analytics.text.wording import with_interval

    sample, verdicts = classified.sample, classified.calls["verdict"]
    figures = {name: f"{sample[column]:,}" for column, name in FILTER_STEPS.items()}
    for verdict, name in [
        ("somatic", "Called somatic"),
        ("uncertain", "Uncertain"),
        ("germline", "Germline"),
    ]:
        figures[name] = f"{(verdicts == verdict).sum():,}"
    figures["Threshold"] = classified.thresholds
    if sample.notna()["purity"]:
        figures["Purity"] = f"{sample['purity']:.2f}{'' if sample['is_purity_given'] else ', estimated'}"
    if sample.notna()["naive_tmb_per_mb"]:
        corrected = "withheld: see the warnings"
        if sample.notna()["corrected_tmb_per_mb"]:
            figures["Expected somatic"] = f"{sample['n_expected_somatic']:,.1f}"
            corrected = with_interval(
                *sample[["corrected_tmb_per_mb", "corrected_tmb_lower", "corrected_tmb_upper"]]
            )
        figures["Megabases"] = f"{sample['megabases']:g}"
        figures["Naive TMB per Mb"] = f"{sample['naive_tmb_per_mb']:.2f}"
        figures["Corrected TMB per Mb"] = corrected
    return [
        f"{name:28}{figure}" for name, figure in {"Tumor column": sample["tumor_column"], **figures}.items()
    ]
