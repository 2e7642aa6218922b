"""One fold of cross-validation: cut once, then search at every strength of the prior."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from oncohort.analytics.rules.candidates import cut_candidates
from oncohort.analytics.rules.classifier import BayesianRuleClassifier, learn_rules
from oncohort.analytics.rules.folds import deal_folds, patients_per_class
from oncohort.analytics.rules.inputs import Samples
from oncohort.analytics.rules.knowledge import Knowledge
from oncohort.analytics.stats.multiclass import multiclass_auc

INNER_FOLDS = 5


@dataclass(eq=False)
class Fold:
    #: The samples that were left out.
    rows: NDArray[np.intp]
    #: At each strength, the model's parents, and its probabilities by sample and class.
    parents: list[list[str]] = field(default_factory=list)
    probabilities: list[NDArray[np.float64]] = field(default_factory=list)
    #: The position of the strength that was picked without the samples left out.
    picked: int = 0
    comparators: dict[str, NDArray[np.float64]] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Experiment:
    model: BayesianRuleClassifier
    knowledge: Knowledge
    prior_weights: Sequence[float]
    seed: int

    def run_fold(
        self,
        samples: Samples,
        groups: NDArray[np.intp],
        is_left_out: NDArray[np.bool_],
        nested: bool = False,
        compare: bool = False,
    ) -> Fold:
        fold = Fold(np.flatnonzero(is_left_out))
        training, test = samples.take(np.flatnonzero(~is_left_out)), samples.take(fold.rows)
        candidates = cut_candidates(training, self.knowledge, self.model.cut_rate)
        learned = learn_rules(self.model, training, self.knowledge, candidates, self.prior_weights)
        for rule_set, _, positions in learned:
            fold.parents.append([parent.name for parent in rule_set.parents])
            fold.probabilities.append(rule_set.probabilities(rule_set.bins(test.values[positions])))
        if nested and len(self.prior_weights) > 1:
            fold.picked = self.pick_strength(training, groups[~is_left_out])
        if compare:
            # The comparators' libraries take a second to load.
            from oncohort.analytics.rules.comparators import comparator_scores

            fold.comparators = comparator_scores(candidates, training, test, self.seed)
        return fold

    def pick_strength(self, samples: Samples, groups: NDArray[np.intp]) -> int:
        """The position of the strength with the best mean AUC of the folds; of equals, the weakest."""
        n_folds = min(INNER_FOLDS, *patients_per_class(samples, groups))
        if n_folds < 2:
            return 0
        fold_of = deal_folds(samples, groups, n_folds, np.random.default_rng(self.seed))
        held_out = np.empty((len(self.prior_weights), len(groups), len(samples.classes)))
        for number in range(n_folds):
            fold = self.run_fold(samples, groups, fold_of == number)
            held_out[:, fold.rows] = fold.probabilities
        aucs = [multiclass_auc(samples.labels, scores, fold_of) for scores in held_out]
        return int(np.argmax(np.round(aucs, 9)))
