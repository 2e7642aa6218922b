"""The rows that a version of a rule model adds to the warehouse."""

import pandas as pd

from oncohort.analytics.storage.model_versions import Description
from oncohort.orchestration.models.rules.dataset import ExpressionData
from oncohort.orchestration.models.rules.fitting import FittedRules
from oncohort.orchestration.models.rules.settings import RulesModel
from oncohort.orchestration.models.trainer import Tables


def rule_tables(
    settings: RulesModel,
    data: ExpressionData,
    fitted: FittedRules,
    description: Description,
    notes: list[str],
) -> Tables:
    learner, prior, sweep, training = fitted.learner, fitted.prior, fitted.sweep, data.training
    auc, lower, upper = fitted.auc
    summary = {
        "study_id": settings.study,
        "outcome": settings.outcome,
        "positive": data.positive,
        "n_samples": len(training),
        "n_genes": data.values.shape[1],
        "expected": ", ".join(prior.expected) or None,
        "unwanted": ", ".join(prior.unwanted) or None,
        "is_discovery": settings.discovery,
        "prior_weight": fitted.prior_weight,
        "is_nested": fitted.is_nested,
        "n_folds": settings.n_folds,
        "n_repeats": settings.n_repeats,
        "notes": "\n".join(notes) or None,
    }
    metric = {"scheme": "cross_validation", "cohort": "all", "metric": "auc", "value": auc, "lower": lower}
    metric |= {"upper": upper, "n_patients": description.n_patients, "n_positive": description.n_positive}
    metric |= {"n_training_patients": round(description.n_patients * (1 - 1 / settings.n_folds))}
    values = data.values.loc[training.index, learner.genes].assign(**{"class": training["class"]})
    scores = _scores(data, fitted).assign(study_id=settings.study)
    return {
        "rule_models": pd.DataFrame([summary]),
        "rules": learner.rules.table().reset_index(),
        "rule_conditions": learner.rules.ranges(),
        "rule_gene_values": values.reset_index().melt(["sample_id", "class"], var_name="gene"),
        "rule_sweep": sweep.strengths,
        "rule_gene_frequencies": sweep.genes,
        "rule_comparisons": sweep.methods,
        "rule_predictions": scores,
        "model_metrics": pd.DataFrame([metric]),
        "predictions": _patient_predictions(scores, data),
    }


def _scores(data: ExpressionData, fitted: FittedRules) -> pd.DataFrame:
    """A row per sample and class. The final model scores only those whom it has seen nothing of."""
    samples = data.samples
    is_new = ~samples["split_group"].isin(data.training["split_group"]) & samples.index.isin(
        data.values.index
    )
    parts = [fitted.held_out.assign(is_held_out=True)]
    if is_new.any():
        new = data.values.loc[samples.index[is_new]]
        rules = fitted.learner.rules
        probabilities = pd.DataFrame(rules.probabilities(fitted.learner.bins(new)), new.index, rules.classes)
        parts.append(probabilities.assign(is_held_out=False))
    scores = pd.concat(parts).rename_axis("sample_id").set_index("is_held_out", append=True)
    rows = scores.rename_axis(columns="class").stack().rename("probability").reset_index()
    known = samples[["patient_id", "class"]].rename(columns={"class": "observed_class"})
    return rows.join(known, on="sample_id")


def _patient_predictions(scores: pd.DataFrame, data: ExpressionData) -> pd.DataFrame:
    """Each patient's index sample, or else the first that is scored."""
    by_sample = scores[scores["class"] == data.positive].set_index("sample_id")
    rows = by_sample.loc[data.samples.index.intersection(by_sample.index, sort=False)]
    rows = rows.drop_duplicates("patient_id").reset_index()
    return rows.assign(
        is_predicted_positive=rows["probability"] > (data.training["class"] == data.positive).mean(),
        observed=(rows["observed_class"] == data.positive).astype("boolean").where(rows["is_held_out"]),
    ).drop(columns=["class", "observed_class"])
