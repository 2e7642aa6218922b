"""A version of the somatic model: one classifier for new patients, and one for each fold of its own."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Self
from zlib import crc32

import pandas as pd

from oncohort.analytics.models.somatic.classifier import SomaticClassifier
from oncohort.analytics.models.somatic.evidence import StarterFigures, shipped_figures

#: The model whose calls reach the marts.
MODEL_NAME = "somatic"
#: Each with both somatic and germline candidates.
FEWEST_PATIENTS = 5
STARTER_NOTICE = (
    "The starter model has not learned from your tumors or your pipeline. "
    "Add tumors with a matched normal to train your own."
)

Fit = Callable[[pd.DataFrame, pd.DataFrame], SomaticClassifier]


@dataclass(frozen=True)
class SomaticVersion:
    #: The first has learned from every training patient, and each other from all but one fold.
    classifiers: list[dict[str, Any]]
    #: By training patient, the classifier that left them out.
    folds: dict[str, int]
    is_starter: bool
    #: Those that its evidence is weighed with, so that newer figures do not change its answers.
    figures: StarterFigures

    @classmethod
    def starter(cls) -> Self:
        return cls([SomaticClassifier.starter().to_stored()], {}, True, shipped_figures())

    @classmethod
    def train(cls, labelled: pd.DataFrame, fit: Fit, n_folds: int) -> Self:
        """`labelled` has each candidate's features, with its `patient_id`, `split` and `is_somatic`."""
        patients = _in_drawing_order(labelled)
        n_folds = min(n_folds, len(patients))
        folds = {patient: at % n_folds + 1 for at, patient in enumerate(patients)}
        fold_of = labelled["patient_id"].map(folds)
        fits = [fit(*_set_validation_aside(labelled[fold_of != fold])) for fold in range(n_folds + 1)]
        return cls([each.to_stored() for each in fits], folds, False, shipped_figures())

    def to_stored(self) -> dict[str, Any]:
        return {
            "classifiers": self.classifiers,
            "folds": self.folds,
            "is_starter": self.is_starter,
            "figures": self.figures.model_dump(),
        }

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> Self:
        # A version that was stored without figures takes no evidence as a feature.
        figures = StarterFigures(**stored["figures"]) if "figures" in stored else shipped_figures()
        return cls(stored["classifiers"], stored["folds"], stored["is_starter"], figures)

    def classifier(self, patient_id: str | None = None) -> SomaticClassifier:
        """A classifier that has not learned from this patient."""
        return SomaticClassifier.from_stored(self.classifiers[self.folds.get(patient_id or "", 0)])

    def predict(self, candidates: pd.DataFrame) -> pd.DataFrame:
        by_fold = candidates.groupby(candidates["patient_id"].map(self.folds).fillna(0))
        parts = [self.classifier(rows["patient_id"].iloc[0]).predict(rows) for _, rows in by_fold]
        return pd.concat(parts).loc[candidates.index]


def patients_with_both_classes(labelled: pd.DataFrame) -> set[str]:
    n_classes = labelled.groupby("patient_id")["is_somatic"].nunique()
    return set(n_classes.index[n_classes == 2])


def _in_drawing_order(labelled: pd.DataFrame) -> list[str]:
    """The patients in a fixed shuffle. Those with both classes come first, so that each fold gets some."""
    useful = patients_with_both_classes(labelled)
    patients: Iterable[str] = labelled["patient_id"].unique()
    return sorted(patients, key=lambda patient: (patient not in useful, crc32(patient.encode()), patient))


def _set_validation_aside(labelled: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The patients whom the sheet marks for validation, else a fifth of them."""
    is_aside = labelled["split"] == "validation"
    if not (
        patients_with_both_classes(labelled[is_aside]) and patients_with_both_classes(labelled[~is_aside])
    ):
        is_aside = labelled["patient_id"].isin(_in_drawing_order(labelled)[::5])
    return labelled[~is_aside], labelled[is_aside]
