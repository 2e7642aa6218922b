"""The features that a rule may use, cut on one set of training samples."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from oncohort.analytics.rules.ebd import bin_numbers, optimal_cuts, widened
from oncohort.analytics.rules.inputs import Samples
from oncohort.analytics.rules.knowledge import Knowledge


@dataclass(frozen=True, eq=False)
class Candidates:
    """A row per candidate, in the order that breaks ties: by EBD's score, and then by name."""

    #: Positions among the samples' features.
    features: NDArray[np.intp]
    cuts: NDArray[np.float64]
    #: Each training sample's bin; -1 is missing.
    bins: NDArray[np.int32]
    #: EBD gave it no cut, and it has its best single one only because it is expected.
    needs_prior: NDArray[np.bool_]

    @property
    def n_bins(self) -> NDArray[np.intp]:
        return np.isfinite(self.cuts).sum(axis=1) + 1

    def bins_of(self, samples: Samples) -> NDArray[np.int32]:
        return bin_numbers(samples.values[self.features], self.cuts)


def cut_candidates(samples: Samples, knowledge: Knowledge, cut_rate: float) -> Candidates:
    arguments = samples.labels, len(samples.classes), float(cut_rate)
    cuts, scores = optimal_cuts(samples.values, *arguments)
    cuts = widened(cuts, max([1, *map(len, knowledge.fixed_cuts.values())]))

    needs_prior = (knowledge.leaning > 0) & np.isinf(cuts[:, 0])
    forced, _ = optimal_cuts(samples.values[needs_prior], *arguments, exactly_one=True)
    cuts[needs_prior] = widened(forced, cuts.shape[1])
    for feature, fixed in knowledge.fixed_cuts.items():
        cuts[feature], needs_prior[feature] = fixed + [np.inf] * (cuts.shape[1] - len(fixed)), False

    features = np.flatnonzero(np.isfinite(cuts[:, 0]))
    # Divide by the number of known values, or a feature would rank high for being mostly missing.
    merit = scores[features].round(9) / np.maximum(np.isfinite(samples.values[features]).sum(axis=1), 1)
    features = features[np.lexsort((np.array([samples.names[at] for at in features], str), -merit))]
    bins = bin_numbers(samples.values[features], cuts[features])
    return Candidates(features, cuts[features], bins, needs_prior[features])
