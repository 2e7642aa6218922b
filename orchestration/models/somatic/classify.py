"""Scoring one VCF at once, with the warehouse's own SQL run in memory."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pandas as pd
import pyarrow as pa

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.models.somatic.classifier import MODEL, SomaticClassifier
from oncohort.analytics.models.somatic.model import MODEL_NAME, SomaticVersion
from oncohort.analytics.storage.model_versions import find_version
from oncohort.analytics.storage.releases import find_release
from oncohort.analytics.storage.warehouse import open_read_only
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.curation.in_memory import curated
from oncohort.orchestration.curation.inputs import write_scores
from oncohort.orchestration.formats.vcf.fields import AnnotationFields
from oncohort.orchestration.models.somatic.candidates import read_candidates
from oncohort.orchestration.models.somatic.starter import starter_model
from oncohort.orchestration.sources.tumors.sample import land_tumor
from oncohort.orchestration.sources.tumors.sample_sheet import Tumor

_STUDY = "classified"
_CALLS = """
    select *, {{ maf_columns() }}
    from {{ ref('int_tumor_features') }} inner join {{ ref('stg_somatic_scores') }}
        using (study_id, sample_id, record, allele)
    order by record, allele
"""
_VERDICTS = """
    select variants.record, variants.allele, calls.probability, coalesce(
        variants.dropped_as,
        case calls.is_predicted_somatic when true then 'somatic' when false then 'germline' end,
        'in_normals'
    ) as verdict
    from {{ ref('int_tumor_variants') }} as variants
    left join {{ ref('somatic_calls') }} as calls using ({{ site_columns() }})
"""
_FINDINGS = "select severity, detail from {{ ref('int_tumor_issues') }} where kind != 'starter_model'"


@dataclass(frozen=True)
class Scorer:
    classifier: SomaticClassifier
    is_starter: bool
    #: Such as "somatic, version 2".
    label: str
    is_simulated: bool
    #: The workspace's panel of normals, if it has a release.
    panel: pa.Table | None = None


@dataclass(frozen=True)
class Classified:
    #: The candidates, with their features, scores and MAF terms.
    calls: pd.DataFrame
    #: `record`, `allele`, `probability` and `verdict` of every allele.
    verdicts: pd.DataFrame
    #: The tumor's row of `tumor_samples`.
    sample: pd.Series
    #: Each a severity and a sentence.
    findings: list[tuple[str, str]]


def load_scorer(workspace: Workspace, name: str | None, patient_id: str | None) -> Scorer:
    """The current version of a model. With none named and none trained, the starter model."""
    release = find_release(workspace) if workspace.current.exists() else None
    entry = release.models.get(MODEL_NAME) if release else None
    if name is None and (entry is None or entry["current"] is None):
        return Scorer(starter_model(workspace, []).classifier(), True, "the starter model", True)
    stored = find_version(workspace, name or MODEL_NAME, release=release)
    if release is None or stored.info.family != "somatic":
        raise OncohortError(f"'{name}' is not a somatic model. Use `oncohort predict` for it.")
    model = SomaticVersion.from_stored(stored.content)
    with open_read_only(release.warehouse_file) as connection:
        panel = connection.table("normal_panel").to_arrow_table()
    label = f"{stored.info.name}, version {stored.info.version}"
    return Scorer(model.classifier(patient_id), model.is_starter, label, stored.info.is_simulated, panel)


def classify(tumor: Tumor, fields: AnnotationFields, fasta: Path | None, scorer: Scorer) -> Classified:
    with curated(_STUDY, partial(land_tumor, tumor, fields, fasta)) as curation:
        if scorer.panel is not None:
            curation.provide("int_normal_panel", scorer.panel)
        candidates = read_candidates(curation.connection, curation.ref)
        if not candidates.empty:
            predicted = scorer.classifier.predict(candidates)
            scores = candidates.assign(
                probability=predicted[f"{MODEL}_score"],
                is_predicted_somatic=predicted[f"{MODEL}_call"],
                scheme=None,
                model_version=None,
                is_starter_model=scorer.is_starter,
            )
            write_scores(curation.connection, scores)
        findings = curation.query(_FINDINGS).fetchall()
        return Classified(
            curation.query(_CALLS).df(),
            curation.query(_VERDICTS).df(),
            curation.query("from {{ ref('tumor_samples') }}").df().iloc[0],
            [
                (severity, detail.replace("1 of 1 tumors have", "The tumor has").replace(" their ", " its "))
                for severity, detail in findings
            ],
        )
