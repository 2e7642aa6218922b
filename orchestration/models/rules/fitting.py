"""The sweep, the choice of the prior's strength, and the final fit."""

from dataclasses import dataclass

import pandas as pd

from oncohort.analytics.models.learner import Sample
from oncohort.analytics.models.rules.learner import RuleLearner, RuleSpec
from oncohort.analytics.rules import BayesianRuleClassifier, Sweep, sweep_prior
from oncohort.orchestration.models.rules.dataset import ExpressionData
from oncohort.orchestration.models.rules.prior import Prior
from oncohort.orchestration.models.rules.settings import RulesModel


@dataclass(frozen=True, eq=False)
class FittedRules:
    learner: RuleLearner
    prior_weight: float
    prior: Prior
    sweep: Sweep
    is_nested: bool

    @property
    def auc(self) -> list[float]:
        """The AUC and the ends of its interval. A strength that was picked is judged by nested folds."""
        strengths = self.sweep.strengths.set_index("prior_weight")
        row = self.sweep.methods.iloc[0] if self.is_nested else strengths.loc[self.prior_weight]
        return [float(row[column]) for column in ("auc", "lower", "upper")]

    @property
    def held_out(self) -> pd.DataFrame:
        return self.sweep.held_out["nested" if self.is_nested else self.prior_weight]


def fit_rules(
    settings: RulesModel, data: ExpressionData, prior: Prior, groups: "pd.Series[int]"
) -> FittedRules:
    strengths, strength = settings.sweep, settings.prior_weight
    if not (prior.expected or prior.unwanted):
        strengths, strength = [0.0], 0.0
    elif strength is None and settings.discovery:
        # Choosing by AUC would just let the known markers back in.
        strength = max(strengths)
    model = BayesianRuleClassifier(
        prior.expected,
        prior.unwanted,
        weights=prior.weights,
        discovery=settings.discovery,
        max_parents=settings.max_parents,
        beam_width=settings.beam_width,
    )
    classes = data.training["class"]
    values = data.values.loc[classes.index]
    sweep = sweep_prior(
        model,
        values,
        classes,
        groups[classes.index],
        prior_weights=strengths if strength is None else [*strengths, strength],
        n_folds=settings.n_folds,
        n_repeats=settings.n_repeats,
        truth=prior.truth or None,
        nested=strength is None,
        compare=settings.compare,
        seed=settings.seed,
    )
    model.set_params(prior_weight=sweep.best_prior_weight if strength is None else float(strength))
    learner = RuleLearner.fit(RuleSpec(model, data.positive), Sample(values, classes.to_numpy()))
    return FittedRules(learner, model.prior_weight, prior, sweep, is_nested=strength is None)
