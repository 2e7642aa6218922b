"""A fitted model: the parents' ranges, and the classes counted in each combination of them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oncohort.analytics.rules.candidates import Candidates
from oncohort.analytics.rules.inputs import Samples
from oncohort.analytics.stats.metrics import wilson_interval
from oncohort.analytics.text.wording import counted

NO_EVIDENCE, UNDECIDED = "no evidence", "undecided"


@dataclass(frozen=True)
class Parent:
    name: str
    cuts: list[float]
    #: The states of a category, each of which is a bin. A measurement has none.
    states: list[str]

    def bins(self, values: NDArray[np.float64]) -> NDArray[np.intp]:
        return np.where(np.isnan(values), -1, np.searchsorted(self.cuts, values, side="right"))

    def condition(self, its_bin: int) -> str:
        if self.states:
            return f"{self.name} = {self.states[its_bin]}"
        shown = self._shown_cuts()
        if its_bin == 0:
            return f"{self.name} < {shown[0]}"
        if its_bin == len(shown):
            return f"{self.name} ≥ {shown[-1]}"
        return f"{shown[its_bin - 1]} ≤ {self.name} < {shown[its_bin]}"

    def _shown_cuts(self) -> list[str]:
        """The cuts to four digits, or as many more as it takes to tell them apart."""
        for digits in range(4, 18):
            shown = [f"{float(f'{cut:.{digits}g}'):.15g}" for cut in self.cuts]
            if len(set(shown)) == len(shown):
                break
        return shown


@dataclass(frozen=True, eq=False)
class RuleSet:
    parents: list[Parent]
    classes: NDArray[Any]
    imaginary_sample_size: float
    #: A row per combination of bins that was seen in training; -1 is a missing value.
    combinations: NDArray[np.intp]
    #: The samples of each class in each combination.
    counts: NDArray[np.intp]

    @classmethod
    def tally(
        cls, samples: Samples, candidates: Candidates, chosen: Sequence[int], imaginary_sample_size: float
    ) -> "RuleSet":
        parents = []
        for at in chosen:
            name, cuts = samples.names[candidates.features[at]], candidates.cuts[at]
            parents.append(Parent(name, cuts[np.isfinite(cuts)].tolist(), samples.states.get(name, [])))
        combinations, rows = np.unique(candidates.bins[list(chosen)].T, axis=0, return_inverse=True)
        counts = np.zeros((len(combinations), len(samples.classes)), np.intp)
        np.add.at(counts, (rows.ravel(), samples.labels), 1)
        return cls(parents, samples.classes, imaginary_sample_size, combinations.astype(np.intp), counts)

    def bins(self, values: NDArray[np.float64]) -> NDArray[np.intp]:
        """A row per sample, from values with a row per parent."""
        bins = [parent.bins(row) for parent, row in zip(self.parents, values, strict=True)]
        return np.array(bins, np.intp).reshape(values.shape).T

    def probabilities(self, bins: NDArray[np.intp]) -> NDArray[np.float64]:
        """Summing out a missing parent comes to pooling the rules that differ only in it."""
        n_bins = np.array([len(parent.cuts) + 1 for parent in self.parents], float)
        per_rule = self.imaginary_sample_size / np.where(bins < 0, 1, n_bins).prod(axis=1, keepdims=True)
        counts = self._matching(bins)
        return (counts + per_rule / len(self.classes)) / (counts.sum(axis=1, keepdims=True) + per_rule)

    def describe(self, bins: NDArray[np.intp]) -> pd.DataFrame:
        """The rule that each row of bins falls under."""
        counts = self._matching(bins)
        supporting, total = counts.max(axis=1), counts.sum(axis=1)
        verdicts = self.classes.astype(object)[counts.argmax(axis=1)]
        verdicts[(counts == supporting[:, None]).sum(axis=1) > 1] = UNDECIDED
        verdicts[total == 0] = NO_EVIDENCE
        lower, upper = wilson_interval(supporting / np.maximum(total, 1), np.where(total > 0, total, np.nan))
        return pd.DataFrame(
            {
                "conditions": [self._conditions(row) for row in bins.tolist()],
                "predicted": verdicts,
                "posterior": np.where(total > 0, self.probabilities(bins).max(axis=1), np.nan),
                "n_supporting": supporting,
                "n_contradicting": total - supporting,
                "lower": lower,
                "upper": upper,
            }
        )

    def table(self) -> pd.DataFrame:
        """The rules, the best supported first. All unseen combinations share the last row."""
        seen = self._seen()
        rules = self.describe(seen)
        if n_unseen := prod(len(parent.cuts) + 1 for parent in self.parents) - len(seen):
            rest = f"otherwise ({counted(n_unseen, 'combination')})"
            rules.loc[len(rules)] = [rest, NO_EVIDENCE, np.nan, 0, 0, np.nan, np.nan]
        return rules.set_axis(pd.RangeIndex(1, len(rules) + 1, name="rule"))

    def ranges(self) -> pd.DataFrame:
        """A row per rule and parent, with the exact limits; NaN is no limit."""
        rows = [
            (rule, position, parent.name, *[np.nan, *parent.cuts, np.nan][its_bin : its_bin + 2])
            for rule, bins in enumerate(self._seen().tolist(), 1)
            for position, (parent, its_bin) in enumerate(zip(self.parents, bins, strict=True), 1)
        ]
        return pd.DataFrame(rows, columns=["rule", "position", "gene", "at_least", "below"])

    def to_dict(self) -> dict[str, Any]:
        return {
            "parents": [
                {"name": each.name, "cuts": each.cuts, "states": each.states} for each in self.parents
            ],
            "classes": self.classes.tolist(),
            "imaginary_sample_size": float(self.imaginary_sample_size),
            "combinations": self.combinations.tolist(),
            "counts": self.counts.tolist(),
        }

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "RuleSet":
        return cls(
            [Parent(each["name"], each["cuts"], each["states"]) for each in stored["parents"]],
            np.array(stored["classes"]),
            stored["imaginary_sample_size"],
            np.array(stored["combinations"], np.intp),
            np.array(stored["counts"], np.intp),
        )

    def _seen(self) -> NDArray[np.intp]:
        """The complete combinations, by their lead of supporting over contradicting samples."""
        is_complete = (self.combinations >= 0).all(axis=1)
        counts = self.counts[is_complete]
        supporting = counts.max(axis=1)
        return self.combinations[is_complete][np.lexsort((-supporting, counts.sum(axis=1) - 2 * supporting))]

    def _conditions(self, bins: list[int]) -> str:
        known = (parent.condition(at) for parent, at in zip(self.parents, bins, strict=True) if at >= 0)
        return " and ".join(known) or "always"

    def _matching(self, bins: NDArray[np.intp]) -> NDArray[np.intp]:
        """The training samples of each class that agree with all that is known of each row."""
        rows_by_bins = defaultdict(list)
        for row, its_bins in enumerate(bins.tolist()):
            rows_by_bins[tuple(its_bins)].append(row)
        counts = np.zeros((len(bins), len(self.classes)), np.intp)
        for rows in rows_by_bins.values():
            wanted = bins[rows[0]]
            counts[rows] = self.counts[((self.combinations == wanted) | (wanted < 0)).all(axis=1)].sum(axis=0)
        return counts
