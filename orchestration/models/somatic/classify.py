"""Scoring one VCF at once, with the warehouse's own SQL run in memory."""

from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import pandas as pd
import pyarrow as pa

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.models.somatic.classifier import MODEL, SomaticClassifier, describe_thresholds
from oncohort.analytics.models.somatic.evidence import StarterFigures
from oncohort.analytics.models.somatic.model import MODEL_NAME, SomaticVersion
from oncohort.analytics.storage.model_versions import find_version
from oncohort.analytics.storage.releases import find_release
from oncohort.analytics.storage.warehouse import open_read_only
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.curation.in_memory import curated
from oncohort.orchestration.curation.inputs import write_scores
from oncohort.orchestration.formats.vcf.fields import AnnotationFields
from oncohort.orchestration.models.somatic.candidates import read_candidates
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
    select variants.record, variants.allele,
        if(variants.dropped_as is null, calls.probability, null) as probability,
        coalesce(variants.dropped_as, calls.verdict, 'in_normals') as verdict
    from {{ ref('int_tumor_variants') }} as variants
    left join {{ ref('somatic_calls') }} as calls using ({{ site_columns() }})
"""
_FINDINGS = "select severity, detail from {{ ref('int_tumor_issues') }} where kind != 'starter_model'"
#: By the table of a release, the model that it stands in for.
_OF_RELEASE = {"normal_panel": "int_normal_panel", "hotspots": "int_hotspots", "gene_roles": "int_gene_roles"}


@dataclass(frozen=True)
class Scorer:
    classifier: SomaticClassifier
    figures: StarterFigures
    is_starter: bool
    #: Such as "somatic, version 2".
    label: str
    is_simulated: bool
    #: By dbt model, the workspace's own rows, if it has a release.
    lookups: dict[str, pa.Table] = field(default_factory=dict)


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
    #: In words.
    thresholds: str


def load_scorer(workspace: Workspace, name: str | None, patient_id: str | None) -> Scorer:
    """The current version of a model. With none named and none trained, the starter model."""
    release = find_release(workspace) if workspace.current.exists() else None
    entry = release.models.get(MODEL_NAME) if release else None
    if name is None and (entry is None or entry["current"] is None):
        model, label, is_simulated = SomaticVersion.starter(), "the starter model", False
    else:
        stored = find_version(workspace, name or MODEL_NAME, release=release)
        if stored.info.family != "somatic":
            raise OncohortError(f"'{name}' is not a somatic model. Use `oncohort predict` for it.")
        model, is_simulated = SomaticVersion.from_stored(stored.content), stored.info.is_simulated
        label = f"{stored.info.name}, version {stored.info.version}"
    lookups = _lookups(release.warehouse_file) if release else {}
    return Scorer(model.classifier(patient_id), model.figures, model.is_starter, label, is_simulated, lookups)


def _lookups(warehouse: Path) -> dict[str, pa.Table]:
    with open_read_only(warehouse) as connection:
        # An older release lacks some, and the built-in lists serve.
        tables = _OF_RELEASE.keys() & {name for (name,) in connection.sql("show tables").fetchall()}
        return {_OF_RELEASE[table]: connection.table(table).to_arrow_table() for table in tables}


def classify(tumor: Tumor, fields: AnnotationFields, fasta: Path | None, scorer: Scorer) -> Classified:
    with curated(_STUDY, partial(land_tumor, tumor, fields, fasta)) as curation:
        for name, rows in scorer.lookups.items():
            curation.provide(name, rows)
        candidates = read_candidates(curation.connection, curation.ref, scorer.figures)
        if not candidates.empty:
            scores = candidates.join(scorer.classifier.predict(candidates))
            write_scores(
                curation.connection,
                scores.assign(scheme=None, model_version=None, is_starter_model=scorer.is_starter),
            )
        findings = curation.query(_FINDINGS).fetchall()
        return Classified(
            curation.query(_CALLS).df(),
            curation.query(_VERDICTS).df(),
            curation.query("from {{ ref('tumor_samples') }}").df().iloc[0],
            [
                (severity, detail.replace("1 of 1 tumors have", "The tumor has").replace(" their ", " its "))
                for severity, detail in findings
            ],
            describe_thresholds(*scorer.classifier.thresholds[MODEL]),
        )
