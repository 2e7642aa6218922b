"""The learners of somatic against germline. Each takes the frame that `design_matrix` gives."""

from typing import NamedTuple

from oncohort.analytics.models.learner import Learner, Sample, learner_class

#: Each learner's module and class, by its name in the settings.
LEARNERS = {"lightgbm": "boosted.LightGbm", "xgboost": "boosted.XgBoost", "tabnet": "tabnet.TabNet"}
STARTER = "starter"


class Training(NamedTuple):
    #: Other patients' candidates, which say when to stop.
    validation: Sample
    #: Use the paper's settings and its choice of epoch, and do not stop early.
    as_paper: bool = False


def class_of(name: str) -> type[Learner[Training]]:
    return learner_class("somatic.starter.Starter" if name == STARTER else f"somatic.{LEARNERS[name]}")
