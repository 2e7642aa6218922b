"""TabNet (Arik and Pfister, AAAI 2021), which trains on a GPU where there is one."""

import io
import warnings
from contextlib import redirect_stdout
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
import torch
from pytorch_tabnet import TabNetClassifier
from pytorch_tabnet.metrics import Metric
from pytorch_tabnet.tab_network import TabNet as Network
from sklearn.metrics import average_precision_score

from oncohort.analytics.models.learner import Learner, Sample
from oncohort.analytics.models.somatic.learners import Training
from oncohort.analytics.stats import Floats

_SHAPE: dict[str, Any] = {"n_d": 24, "n_a": 24, "n_steps": 4, "gamma": 1.5, "momentum": 0.3}
_EPOCHS, _BATCH_ROWS, _VIRTUAL_BATCH_ROWS = 100, 4_000, 256
#: A small table in one batch would get one step of the optimiser per epoch.
_FEWEST_BATCHES = 8


class AveragePrecision(Metric):
    """The paper keeps the epoch in which this is highest on the validation patients."""

    def __init__(self) -> None:
        self._name, self._maximize = "average_precision", True

    def __call__(self, y_true: np.ndarray, y_score: np.ndarray) -> float:
        return float(average_precision_score(y_true, y_score[:, 1]))


@dataclass(frozen=True)
class TabNet(Learner[Training]):
    network: Any
    #: The mean and the standard deviation of each column.
    scale: np.ndarray

    @classmethod
    def fit(cls, spec: Training, sample: Sample) -> Self:
        validation, as_paper = spec
        known = np.ma.masked_invalid(_squashed(sample.features))
        scale = np.stack([known.mean(axis=0).filled(0), np.maximum(known.std(axis=0).filled(1), 1e-3)])
        n_rows = len(sample.outcome)
        batch_size = min(_BATCH_ROWS, n_rows if as_paper else max(n_rows // _FEWEST_BATCHES, 32))
        classifier = TabNetClassifier(**_SHAPE, lambda_sparse=1e-4, clip_value=2, verbose=0)
        # The library prints its progress, and warns about it.
        with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
            classifier.fit(
                _inputs(sample.features, scale),
                sample.outcome.astype(int),
                eval_set=[(_inputs(validation.features, scale), validation.outcome.astype(int))],
                eval_metric=[AveragePrecision if as_paper else "logloss"],
                max_epochs=_EPOCHS,
                patience=_EPOCHS if as_paper else 10,
                batch_size=batch_size,
                virtual_batch_size=min(_VIRTUAL_BATCH_ROWS, batch_size),
            )
        weights = {name: each.cpu().tolist() for name, each in classifier.network.state_dict().items()}
        return cls.from_stored({"scale": scale.tolist(), "weights": weights})

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> Self:
        scale = np.array(stored["scale"])
        width = 2 * scale.shape[1]
        network = Network(
            width, 2, **_SHAPE, cat_idxs=[], cat_dims=[], group_attention_matrix=torch.eye(width)
        )
        network.load_state_dict({name: torch.tensor(each) for name, each in stored["weights"].items()})
        return cls(network.eval(), scale)

    def to_stored(self) -> dict[str, Any]:
        weights = {name: each.tolist() for name, each in self.network.state_dict().items()}
        return {"scale": self.scale.tolist(), "weights": weights}

    @torch.no_grad()
    def probability(self, features: pd.DataFrame) -> Floats:
        batches = torch.from_numpy(_inputs(features, self.scale)).split(_BATCH_ROWS)
        return torch.cat([self.network(batch)[0] for batch in batches]).softmax(1)[:, 1].double().numpy()

    @torch.no_grad()
    def contributions(self, features: pd.DataFrame) -> pd.DataFrame:
        """Its attention to each column. That has no sign, and is not in log odds."""
        attention = self.network.forward_masks(torch.from_numpy(_inputs(features, self.scale)))[0].numpy()
        return pd.DataFrame(np.add(*np.hsplit(attention, 2)), features.index, features.columns)


def _squashed(features: pd.DataFrame) -> np.ndarray:
    """Counts span several orders of magnitude."""
    return np.arcsinh(features.to_numpy())


def _inputs(features: pd.DataFrame, scale: np.ndarray) -> np.ndarray:
    """A network takes no NaN, so each column gets a second that says where it is unknown."""
    standard = ((_squashed(features) - scale[0]) / scale[1]).clip(-10, 10)
    return np.hstack([np.nan_to_num(standard), np.isnan(standard)], dtype=np.float32)
