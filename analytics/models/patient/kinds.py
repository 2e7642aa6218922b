"""The kinds of patient model. A new one is a `PatientLearner` in a file beside this, and a line in KINDS."""

from typing import NamedTuple


class Kind(NamedTuple):
    label: str
    #: Its module and class.
    learner: str
    #: What it does with an unknown value, for the model card.
    unknowns: str
    #: The settings that it takes, of those that only some kinds have.
    options: tuple[str, ...] = ()


_INTEGRATED = "Unknown inputs are integrated out, over a normal model of the inputs."
_EXPECTED = "An unknown input counts as what the known ones suggest, in that cancer type."
_AVERAGED = (
    "An unknown input takes both sides of each split, in the shares that the training patients did. "
    "In a version that oncohort 0.1.0 trained, it takes one side."
)
_SUMMED = "Unknown features are summed out exactly."
_EDGES = ("required_edges", "forbidden_edges")

KINDS = {
    "logistic": Kind("Bayesian logistic regression", "logistic.Logistic", _INTEGRATED, ("priors",)),
    "cox": Kind("Bayesian Cox regression", "cox.Cox", _EXPECTED, ("priors",)),
    "lightgbm": Kind("LightGBM", "boosted.Boosted", _AVERAGED, ("priors",)),
    "naive_bayes": Kind("Naive Bayes", "network.Network", _SUMMED, _EDGES),
    "tan": Kind("Tree-augmented naive Bayes", "network.Network", _SUMMED, (*_EDGES, "score", "root")),
    "network": Kind("Bayesian network", "network.Network", _SUMMED, (*_EDGES, "score")),
}
