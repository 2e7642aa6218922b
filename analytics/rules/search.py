"""The search for the class's parents, by BDeu and the structure prior."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from oncohort.analytics.rules.candidates import Candidates
from oncohort.analytics.rules.ebd import TIE
from oncohort.analytics.stats import Floats
from oncohort.analytics.stats.compiling import compiled

Parents = tuple[int, ...]
#: A wide beam would otherwise fill the memory with likelihoods.
_MOST_KEPT = 500


class Search:
    """A search on one training set. It keeps its likelihoods, so one at another strength is nearly free.

    A sample that lacks a parent's value counts with the overall share of its class. Every model is thus
    scored on every sample, and none gains from gaps.
    """

    def __init__(
        self, candidates: Candidates, labels: NDArray[np.intp], n_classes: int, imaginary_sample_size: float
    ) -> None:
        self._candidates, self._labels, self._n_bins = candidates, labels, candidates.n_bins
        self._prior_size, self._counts = imaginary_sample_size, np.bincount(labels, minlength=n_classes)
        self._extensions: dict[frozenset[int], tuple[Floats, NDArray[np.bool_]]] = {}

    def best(self, bonus: Floats, max_parents: int, beam_width: int) -> tuple[Parents, float]:
        """The candidates in the order chosen, and their score. A beam of 1 is the greedy search.

        Args:
            bonus: What each candidate adds to the log prior.
        """
        beam: list[tuple[Parents, float]] = [((), self._score_without_parents())]
        best = beam[0]
        for _ in range(max_parents):
            grown: dict[frozenset[int], tuple[Parents, float]] = {}
            for parents, score in beam:
                likelihoods, is_of_use = self._extend(parents)
                scores = likelihoods + bonus + bonus[list(parents)].sum()
                # BDeu rises for a mere copy of a perfect separator, which would only double the rules.
                is_open = ((is_of_use & ~self._candidates.needs_prior) | (bonus > 0)) & (scores > score + TIE)
                is_open[list(parents)] = False
                rising = np.flatnonzero(is_open)
                for at in rising[np.argsort(-scores[rising].round(9), kind="stable")[:beam_width]].tolist():
                    grown.setdefault(frozenset([*parents, at]), ((*parents, at), float(scores[at])))
            if not grown:
                break
            beam = sorted(grown.values(), key=lambda model: -round(model[1], 9))[:beam_width]
            if beam[0][1] > best[1] + TIE:
                best = beam[0]
        return best

    def _score_without_parents(self) -> float:
        total, each = self._prior_size, self._prior_size / len(self._counts)
        by_class = gammaln(each + self._counts) - gammaln(each)
        return float(gammaln(total) - gammaln(total + len(self._labels)) + by_class.sum())

    def _extend(self, parents: Parents) -> tuple[Floats, NDArray[np.bool_]]:
        """With each candidate added: the log likelihood, and whether it divides a rule of mixed classes."""
        if (key := frozenset(parents)) not in self._extensions:
            if len(self._extensions) >= _MOST_KEPT:
                self._extensions.clear()
            groups = np.zeros(len(self._labels), np.intp)
            for parent in parents:
                _, groups = np.unique(
                    groups * (self._n_bins[parent] + 1) + self._candidates.bins[parent], return_inverse=True
                )
            is_known = (self._candidates.bins[list(parents)] >= 0).all(axis=0)
            has_class = np.zeros((groups.max() + 1, len(self._counts)), bool)
            has_class[groups, self._labels] = True
            groups[~is_known] = -1

            sizes, size_of = np.unique(self._n_bins, return_inverse=True)
            per_rule = self._prior_size / self._n_bins[list(parents)].prod(dtype=float) / sizes[:, None]
            seen = np.arange(len(self._labels))
            self._extensions[key] = _score_extensions(
                self._candidates.bins,
                groups,
                has_class.sum(axis=1) > 1,
                self._labels,
                sizes,
                size_of,
                np.log(seen + per_rule / len(self._counts)),
                np.log(seen + per_rule),
                np.log(np.maximum(self._counts, 1) / len(self._labels)),
            )
        return self._extensions[key]


@compiled
def _score_extensions(
    bins: NDArray[np.int32],
    groups: NDArray[np.intp],
    is_mixed: NDArray[np.bool_],
    labels: NDArray[np.intp],
    sizes: NDArray[np.intp],
    size_of: NDArray[np.intp],
    log_in_class: Floats,
    log_in_rule: Floats,
    log_share: Floats,
) -> tuple[Floats, NDArray[np.bool_]]:
    """BDeu as the sum, over samples, of the log chance of each one's class given those before it."""
    n_classes, n_groups = len(log_share), len(is_mixed)
    scores, is_of_use = np.zeros(len(bins)), np.zeros(len(bins), np.bool_)
    for candidate in range(len(bins)):
        size = size_of[candidate]
        counts = np.zeros((n_groups, sizes[size], n_classes + 1), np.uint32)
        score = 0.0
        for sample in range(len(labels)):
            group, its_bin, label = groups[sample], bins[candidate, sample], labels[sample]
            if group < 0 or its_bin < 0:
                score += log_share[label]
                continue
            score += log_in_class[size, counts[group, its_bin, label]]
            score -= log_in_rule[size, counts[group, its_bin, n_classes]]
            counts[group, its_bin, label] += 1
            counts[group, its_bin, n_classes] += 1
        scores[candidate] = score
        for group in range(n_groups):
            n_filled = 0
            for its_bin in range(sizes[size]):
                n_filled += counts[group, its_bin, n_classes] > 0
            is_of_use[candidate] |= is_mixed[group] and n_filled > 1
    return scores, is_of_use
