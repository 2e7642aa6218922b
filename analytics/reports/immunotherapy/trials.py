"""The paper's experiment, one random 2:1 split, repeated many times."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.model_selection import GroupShuffleSplit

from oncohort.analytics.models.patient.frequent_genes import frequent_genes
from oncohort.analytics.models.patient.specs import EVIDENCE_GENES
from oncohort.analytics.networks import NaiveBayes, TreeAugmentedNB
from oncohort.analytics.reports.immunotherapy.comparators import CoxScreenedLasso, fit_perceptron
from oncohort.analytics.reports.immunotherapy.patients import Patients
from oncohort.analytics.stats.metrics import auc

Rows = NDArray[np.intp]
Scores = NDArray[np.float64]
#: Learns from some rows of the features, and scores them all.
Method = Callable[[pd.DataFrame, pd.DataFrame, Rows], Scores]


@dataclass(frozen=True, eq=False)
class Trial:
    """One model on every split."""

    benefit: NDArray[np.bool_]
    #: Each split's rows, by role: training, test and external.
    splits: list[dict[str, Rows]]
    #: A row per split, and a column per patient.
    scores: Scores
    #: How many splits chose each gene.
    genes: Counter[str]

    @cached_property
    def aucs(self) -> pd.DataFrame:
        """The AUCs, with a row per split and a column per role."""
        return pd.DataFrame(
            {role: auc(self.benefit[rows], scores[rows]).value for role, rows in split.items() if len(rows)}
            for split, scores in zip(self.splits, self.scores, strict=True)
        )

    def excess(self, role: str) -> "pd.Series[float]":
        """Each patient's probability less the training rate, averaged over the splits with them in a role."""
        by_split = [
            pd.Series(scores[split[role]] - self.benefit[split["training"]].mean(), index=split[role])
            for split, scores in zip(self.splits, self.scores, strict=True)
        ]
        return pd.concat(by_split).groupby(level=0).mean()


def run_trial(
    patients: Patients, kind: str, gene_set: str, n_splits: int, external_study: str | None = None
) -> Trial:
    """Frequent genes are chosen anew from each split's training rows."""
    splits, chosen, scores = list(_splits(patients, n_splits, external_study)), Counter[str](), []
    mutated, features = patients.genes, cache(patients.features)
    for split in splits:
        rows = split["training"]
        genes = [] if gene_set == "frequency" else list(EVIDENCE_GENES)
        if gene_set != "evidence":
            genes += [gene for gene in frequent_genes(mutated.take(rows)) if gene not in genes]
        chosen.update(genes)
        scores.append(METHODS[kind](features(tuple(genes)), patients.records, rows))
    return Trial(patients.benefit.to_numpy(), splits, np.array(scores), chosen)


def _splits(patients: Patients, n_splits: int, external_study: str | None) -> Iterator[dict[str, Rows]]:
    """Suspected duplicates stay on one side, and one with a twin in the other study is not external."""
    groups, benefit = patients.records["split_group"], patients.benefit.to_numpy()
    is_external = patients.records["study_id"].isin([external_study])
    pool, external = np.flatnonzero(~is_external), np.flatnonzero(~groups.isin(groups[~is_external]))

    def has_both(rows: Rows) -> bool:
        return np.bincount(benefit[rows], minlength=2).min() >= 2

    splitter = GroupShuffleSplit(n_splits, test_size=1 / 3, random_state=0)
    for training, test in splitter.split(pool, groups=pd.factorize(groups)[0][pool]):
        if has_both(pool[training]) and has_both(pool[test]):
            yield {"training": pool[training], "test": pool[test]} | (
                {"external": external} if has_both(external) else {}
            )


def _benefit(records: pd.DataFrame, rows: Rows) -> NDArray[np.bool_]:
    return records["durable_benefit"].to_numpy(dtype=bool)[rows]


def _network(kind: type[NaiveBayes | TreeAugmentedNB]) -> Method:
    def score(features: pd.DataFrame, records: pd.DataFrame, rows: Rows) -> Scores:
        return kind().fit(features.take(rows), _benefit(records, rows)).predict_proba(features)[:, 1]

    return score


def _perceptron(features: pd.DataFrame, records: pd.DataFrame, rows: Rows) -> Scores:
    return fit_perceptron(features.iloc[rows], _benefit(records, rows)).predict_proba(features)[:, 1]


def _lasso(features: pd.DataFrame, records: pd.DataFrame, rows: Rows) -> Scores:
    follow_up = {name: records[name].iloc[rows] for name in ["months", "event"]}
    lasso = CoxScreenedLasso().fit(features.iloc[rows], _benefit(records, rows), **follow_up)
    return lasso.decision_function(features)


METHODS: dict[str, Method] = {
    "NB": _network(NaiveBayes),
    "TAN": _network(TreeAugmentedNB),
    "Perceptron": _perceptron,
    "Cox-screened Lasso": _lasso,
}
