"""An asset for each model in the settings, and one for the scores that the somatic model hands to dbt."""

from collections.abc import Iterator
from typing import Any

import dagster as dg
import pandas as pd

from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.assets.data_versions import BY_STUDY, LANDING, MODELS
from oncohort.orchestration.assets.graph import GraphResource
from oncohort.orchestration.curation.inputs import write_scores
from oncohort.orchestration.models.output import read_entry, table_file
from oncohort.orchestration.models.train import family_of, method_of, train_model
from oncohort.orchestration.runtime.console import say
from oncohort.orchestration.settings.model_base import ModelSettings
from oncohort.orchestration.settings.schema import Settings

SOMATIC_SCORES = dg.AssetKey("somatic_scores")
#: The model whose calls reach the marts.
_CALLER = "somatic"


def model_key(name: str) -> dg.AssetKey:
    return dg.AssetKey([MODELS, name])


def model_assets(settings: Settings) -> list[dg.AssetsDefinition]:
    return [
        *(_model(name, model) for name, model in settings.enabled_models.items()),
        _somatic_scores(settings),
    ]


def _model(name: str, settings: ModelSettings) -> dg.AssetsDefinition:
    key = model_key(name)

    @dg.asset(
        key=key,
        deps=settings.input_tables(),
        description=f"The versions of a {settings.kind} model, with their validation and predictions.",
        group_name="somatic_models" if family_of(settings) == "somatic" else "models",
        kinds={"python"},
        code_version=method_of(settings),
        check_specs=[dg.AssetCheckSpec(check, asset=key) for check in ("is_trained", "beats_chance")],
    )
    def model(context: dg.AssetExecutionContext, graph: GraphResource) -> Iterator[Any]:
        with graph.updating(context) as stale:
            if stale:
                today = graph.settings.models[name]
                with graph.build.reading(today.input_tables()) as connection:
                    say(f"{name}: {train_model(graph.workspace, connection, name, today)['note']}")
        entry = read_entry(graph.workspace, name)
        figures = _figures(graph.workspace, name, entry["current"])
        yield graph.result(key, stale, note=entry["note"], version=entry["current"] or 0, **figures)
        passed = {
            "is_trained": entry["current"] is not None,
            "beats_chance": figures.get("auc_lower", figures.get("concordance_lower", 0)) > 0.5,
        }
        for check, has_passed in passed.items():
            yield dg.AssetCheckResult(
                passed=has_passed, check_name=check, severity=dg.AssetCheckSeverity.WARN
            )

    return model


def _figures(workspace: Workspace, name: str, version: int | None) -> dict[str, float]:
    """The version's cross-validated AUC or concordance and its number of patients, if it has them."""
    if not (file := table_file(workspace, name, "model_metrics")).exists():
        return {}
    metrics = pd.read_parquet(file).query(
        "scheme == 'cross_validation' and cohort == 'all' and metric in ('auc', 'concordance')"
    )
    for row in metrics[metrics["version"] == version].to_dict("records"):
        return {
            row["metric"]: row["value"],
            f"{row['metric']}_lower": row["lower"],
            f"{row['metric']}_upper": row["upper"],
            "n": int(row["n_patients"]),
        }
    return {}


def _somatic_scores(settings: Settings) -> dg.AssetsDefinition:
    has_caller = _CALLER in settings.enabled_models and family_of(settings.models[_CALLER]) == "somatic"

    @dg.asset(
        key=SOMATIC_SCORES,
        deps=[dg.AssetKey([LANDING, "tumor_samples"]), *([model_key(_CALLER)] if has_caller else [])],
        group_name="somatic_models",
        code_version="3",
        metadata={BY_STUDY: True},
    )
    def somatic_scores(context: dg.AssetExecutionContext, graph: GraphResource) -> dg.MaterializeResult[None]:
        """One score per candidate of each tumor. They reach dbt as one more source."""
        with graph.updating(context) as stale:
            if stale:
                file = table_file(graph.workspace, _CALLER, SOMATIC_SCORES.path[0])
                with graph.build.connect() as connection:
                    write_scores(connection, pd.read_parquet(file) if has_caller and file.exists() else None)
        return graph.result(SOMATIC_SCORES, stale)

    return somatic_scores
