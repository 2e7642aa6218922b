"""The model for a lab with no labelled tumor, trained on simulated ones."""

from dataclasses import replace
from functools import partial

import duckdb
import numpy as np
import pandas as pd

from oncohort.analytics.models.somatic.classifier import SomaticClassifier
from oncohort.analytics.models.somatic.features import STARTER_FEATURES
from oncohort.analytics.models.somatic.model import SomaticVersion
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.contracts.landing import Landing
from oncohort.orchestration.curation.in_memory import curated
from oncohort.orchestration.models.somatic.candidates import read_candidates
from oncohort.orchestration.models.somatic.simulator import TumorPlan, simulate_tumor
from oncohort.orchestration.runtime import files
from oncohort.orchestration.runtime.console import say
from oncohort.orchestration.sources.tumors.sample import land_typed

N_TUMORS = 160
_STUDY = "simulated"
_TCGA_VAFS = """
    select study_id, list(vaf order by vaf) from (
        select study_id, sample_id, alternate_reads / nullif(alternate_reads + reference_reads, 0) as vaf
        from stg_mutations
        semi join (from stg_settings_studies where source = 'tcga') using (study_id)
        where regexp_matches(variant_classification, '^(Missense|Nonsense|Frame_Shift|In_Frame)') and vaf > 0
    ) group by study_id, sample_id having count(*) >= 10 order by study_id, sample_id
"""


def tcga_vafs(connection: duckdb.DuckDBPyConnection) -> list[tuple[str, list[float]]]:
    """The study, and the VAFs of the coding calls, of each landed TCGA tumor that has enough of them."""
    return connection.sql(_TCGA_VAFS).fetchall()


def starter_fingerprint(real_vafs: list[list[float]]) -> str:
    return files.fingerprint(real_vafs, files.code_fingerprint("oncohort.analytics.models", __package__))


def starter_model(workspace: Workspace, real_vafs: list[list[float]]) -> SomaticVersion:
    """Trained when it is first needed, and then kept."""
    file, fingerprint = workspace.scratch / "starter" / "model.json", starter_fingerprint(real_vafs)
    if (kept := files.read_cache(file)).get("fingerprint") == fingerprint:
        return SomaticVersion.from_stored(kept["model"])
    say(f"Training the starter model on {N_TUMORS} simulated tumors, once")
    fit = partial(SomaticClassifier.fit, features=STARTER_FEATURES, learners=["lightgbm"])
    labelled = simulated_candidates(N_TUMORS, np.random.default_rng(0), real_vafs)
    model = SomaticVersion.train(labelled, fit, n_folds=0, is_starter=True)
    files.write_json(file, {"fingerprint": fingerprint, "model": model.to_stored()})
    return model


def simulated_candidates(
    n_tumors: int, rng: np.random.Generator, real_vafs: list[list[float]]
) -> pd.DataFrame:
    """The candidates of simulated tumors. Their features come from the same SQL as those of real ones."""

    def land(landing: Landing) -> None:
        for number in range(n_tumors):
            _land(f"S{number}", _plan(rng, real_vafs), rng, landing)

    with curated(_STUDY, land) as curation:
        return read_candidates(curation.connection, curation.ref)


def _plan(rng: np.random.Generator, real_vafs: list[list[float]]) -> TumorPlan:
    def between(least: float, most: float) -> float:
        return float(np.exp(rng.uniform(np.log(least), np.log(most))))

    plan = TumorPlan(
        purity=1 if rng.random() < 0.12 else rng.uniform(0.15, 1),
        depth=between(35, 500),
        n_somatic=round(between(15, 900)),
        n_rare_germline=round(between(40, 900)),
        n_common_snps=round(between(300, 15_000)) if rng.random() < 0.85 else 0,
        is_doubled=rng.random() < 0.3,
        altered_share=rng.uniform(0, 0.75),
        subclonal_share=rng.uniform(0, 0.6),
    )
    if not real_vafs:
        return plan
    # Only burden and clonality are real. Depth, place and annotation would tell the two classes apart.
    vafs = np.array(real_vafs[rng.integers(len(real_vafs))])
    purity = float(np.clip(2 * np.quantile(vafs, 0.7), 0.15, 1))
    cells = np.minimum(2 * vafs / purity, 1).tolist()
    if plan.purity < 1:
        plan = replace(plan, purity=purity)
    return replace(plan, n_somatic=min(len(vafs), 2_000), cell_fractions=cells)


def _land(sample_id: str, plan: TumorPlan, rng: np.random.Generator, landing: Landing) -> None:
    segments, variants = simulate_tumor(plan, rng)
    reference_reads = variants["depth"] - variants["alternate_reads"]
    rows = variants.drop(columns="origin").assign(
        record=np.arange(len(variants)),
        reference_reads=reference_reads,
        major_reads=np.maximum(reference_reads, variants["alternate_reads"]),
        population_frequency=np.where(variants["origin"] == "common", 0.3, 0),
        somatic_status=np.where(variants["origin"] == "somatic", "somatic", "germline"),
    )
    alike = {"allele": "1", "reference_allele": "C", "alternate_allele": "T", "filters": "PASS"}
    land_typed(landing, "tumor_variants", rows, sample_id=sample_id, **alike)
    if rng.random() < 0.7:
        land_typed(landing, "tumor_segments", segments, sample_id=sample_id)
    # A purity that a lab gives is only an estimate.
    given = f"{min(1, plan.purity + rng.normal(0, 0.04)):.2f}" if rng.random() < 0.2 else None
    landing.write_row(
        "tumor_samples", sample_id=sample_id, patient_id=sample_id, truth_source="normal_column", purity=given
    )
