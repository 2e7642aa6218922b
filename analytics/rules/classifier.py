"""Bayesian rule learning with a structure prior, as a scikit-learn estimator."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from oncohort.analytics.rules.candidates import Candidates, cut_candidates
from oncohort.analytics.rules.ebd import CUT_RATE
from oncohort.analytics.rules.inputs import Samples, column_names, read_samples, read_values
from oncohort.analytics.rules.knowledge import Knowledge, Names, read_knowledge
from oncohort.analytics.rules.rule_set import RuleSet
from oncohort.analytics.rules.search import Search
from oncohort.analytics.stats.checks import EstimatorError, require_count, require_number
from oncohort.analytics.text.wording import some_of


class BayesianRuleClassifier(ClassifierMixin, BaseEstimator):
    """Rules on a few features (Balasubramanian and Gopalakrishnan, World J Clin Oncol 9, 2018).

    Numbers are cut by EBD inside `fit`; a frame's text columns are categories; NaN is missing.

    Args:
        expected: Features that prior knowledge favours. The columns of an array are named x0, x1, ...
        unwanted: Features that it speaks against.
        prior_weight: The prior's strength, the paper's lambda: what a feature adds to the log score, or
            takes from it. At 0 the data decide alone.
        weights: Factors on that strength for some expected or unwanted features. The others have 1.
        discovery: Penalise the expected features, to find markers other than the known ones.
        max_parents: The most features that the rules may use.
        beam_width: How many models the search follows at each step. 1 is the paper's greedy search.
        cuts: By feature, cuts to use instead of EBD's. An empty list leaves a feature out.
        cut_rate: As in `EBDiscretizer`.
        imaginary_sample_size: The weight, in samples, of BDeu's uniform prior.

    Attributes:
        classes_: In the order of `predict_proba`'s columns.
        parents_: The chosen features, in the order chosen.
        cuts_: The cuts of each chosen measurement.
        log_score_: BDeu plus the log prior.
        rules_: A frame of the rules, the best supported first.
    """

    def __init__(
        self,
        expected: Names = None,
        unwanted: Names = None,
        *,
        prior_weight: float = 1,
        weights: Mapping[str, float] | None = None,
        discovery: bool = False,
        max_parents: int = 8,
        beam_width: int = 1,
        cuts: Mapping[str, Sequence[float]] | None = None,
        cut_rate: float = CUT_RATE,
        imaginary_sample_size: float = 1,
    ) -> None:
        self.expected = expected
        self.unwanted = unwanted
        self.prior_weight = prior_weight
        self.weights = weights
        self.discovery = discovery
        self.max_parents = max_parents
        self.beam_width = beam_width
        self.cuts = cuts
        self.cut_rate = cut_rate
        self.imaginary_sample_size = imaginary_sample_size

    def fit(self, X: Any, y: Any) -> Self:
        samples = read_samples(X, y)
        knowledge = checked_knowledge(self, samples)
        validate_data(self, X, y, skip_check_array=True)
        samples.warn_of_constants()
        candidates = cut_candidates(samples, knowledge, self.cut_rate)
        [(self.rule_set_, self.log_score_, self._positions)] = learn_rules(
            self, samples, knowledge, candidates, [self.prior_weight]
        )
        self.classes_ = samples.classes
        return self

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """A missing value is summed out. Under a rule with no evidence, all classes are equally likely."""
        bins = self._bins(X)
        return self.rule_set_.probabilities(bins)

    def predict(self, X: Any) -> NDArray[Any]:
        most_probable = self.predict_proba(X).argmax(axis=1)
        return self.classes_[most_probable]

    def explain(self, X: Any) -> pd.DataFrame:
        """For each row, the rule that it falls under, with the columns of `rules_`."""
        bins = self._bins(X)
        rules = self.rule_set_.describe(bins)
        return rules.set_axis(X.index) if isinstance(X, pd.DataFrame) else rules

    @property
    def parents_(self) -> list[str]:
        return [parent.name for parent in self.rule_set_.parents]

    @property
    def cuts_(self) -> dict[str, list[float]]:
        return {parent.name: parent.cuts for parent in self.rule_set_.parents if not parent.states}

    @property
    def rules_(self) -> pd.DataFrame:
        return self.rule_set_.table()

    def _bins(self, X: Any) -> NDArray[np.intp]:
        """A frame with named columns needs only the chosen ones, in any order."""
        check_is_fitted(self, "rule_set_")
        states = {parent.name: parent.states for parent in self.rule_set_.parents if parent.states}
        if not (hasattr(self, "feature_names_in_") and (names := column_names(X))):
            values = read_values(X, states)
            validate_data(self, X, reset=False, skip_check_array=True)
            return self.rule_set_.bins(values[self._positions])
        if unclear := [name for name in self.parents_ if names.count(name) != 1]:
            raise EstimatorError(
                f"X needs one column for {some_of(unclear)}. Use NaN for what was not measured."
            )
        values = read_values(X[self.parents_], states) if self.parents_ else np.empty((0, len(X)))
        return self.rule_set_.bins(values)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def checked_knowledge(model: BayesianRuleClassifier, samples: Samples) -> Knowledge:
    """Check all of a model's parameters against the samples."""
    require_number("prior_weight", model.prior_weight, may_be_zero=True)
    require_number("cut_rate", model.cut_rate)
    require_number("imaginary_sample_size", model.imaginary_sample_size)
    require_count("max_parents", model.max_parents)
    require_count("beam_width", model.beam_width)
    return read_knowledge(samples, model.expected, model.unwanted, model.weights, model.cuts, model.discovery)


def learn_rules(
    model: BayesianRuleClassifier,
    samples: Samples,
    knowledge: Knowledge,
    candidates: Candidates,
    prior_weights: Sequence[float],
) -> Iterator[tuple[RuleSet, float, NDArray[np.intp]]]:
    """At each strength: the rules, their score, and their parents' positions among the features."""
    search = Search(candidates, samples.labels, len(samples.classes), model.imaginary_sample_size)
    for strength in prior_weights:
        bonus = strength * knowledge.leaning[candidates.features]
        chosen, score = search.best(bonus, model.max_parents, model.beam_width)
        rule_set = RuleSet.tally(samples, candidates, chosen, model.imaginary_sample_size)
        yield rule_set, score, candidates.features[list(chosen)]
