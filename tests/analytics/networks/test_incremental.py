import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from oncohort.analytics import NaiveBayes, OncohortError, TreeAugmentedNB

# Rare states and classes come and go as rows do.
CELLS = {"a": [0, 1, None], "b": ["x", "y", "z", None], "c": [True, False], "d": [1, 2, 3, 4, "many", None]}
ROWS = st.lists(st.tuples(*map(st.sampled_from, [*CELLS.values(), "ppqqr"])), max_size=20)


def table(rows):
    frame = pd.DataFrame(rows, columns=[*CELLS, "label"], dtype=object)
    return frame.drop(columns="label"), frame["label"]


@given(kind=st.sampled_from([NaiveBayes, TreeAugmentedNB]), first=ROWS, later=ROWS, withdrawn=ROWS)
def test_any_history_equals_a_fit_on_the_rows_that_remain(kind, first, later, withdrawn):
    assume(len({row[-1] for row in first}) > 1)
    model = kind().partial_fit(*table(withdrawn + first))
    model = kind.from_dict(model.to_dict()).partial_fit(*table(later)).unlearn(*table(withdrawn))
    fresh = kind().fit(*table(later + first))
    assert model.to_dict() == fresh.to_dict()
    everyone, _ = table(first + later + withdrawn)
    assert_array_equal(model.predict_proba(everyone), fresh.predict_proba(everyone))


def test_declared_classes_let_the_first_rows_be_of_one_class():
    X, y = table([(0, "x", True, 1, "p"), (1, "y", False, 2, "q")])
    model = TreeAugmentedNB().partial_fit(X[:1], y[:1], classes=["q", "p"])
    assert np.isfinite(model.predict_proba(X)).all()
    assert model.partial_fit(X[1:], y[1:]).to_dict() == TreeAugmentedNB().fit(X, y).to_dict()


LEARNED = [(0, "x", True, 1, "p"), (1, "y", False, 2, "p"), (1, "x", True, 1, "q")]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ((0, "z", True, 1, "p"), "never learned"),
        ((0, "y", True, 1, "p"), "never learned"),
        ((0, None, True, 1, "p"), "never learned"),
        ((None, None, None, None, "p"), "never learned"),
        ((0, "x", True, 1, "r"), "never learned"),
        (LEARNED[2], "one class only"),
    ],
)
def test_a_refused_unlearning_leaves_the_model_as_it_was(row, message):
    model = TreeAugmentedNB().fit(*table(LEARNED))
    with pytest.raises(OncohortError, match=message):
        model.unlearn(*table([row]))
    assert model.to_dict() == TreeAugmentedNB().fit(*table(LEARNED)).to_dict()


def test_later_rows_may_lack_a_column_but_not_misspell_one():
    X, y = table(LEARNED)
    model = NaiveBayes().fit(X, y).partial_fit(X[["d", "a"]], y)
    assert model.to_dict() == NaiveBayes().fit(pd.concat([X, X[["d", "a"]]]), pd.concat([y, y])).to_dict()
    with pytest.raises(OncohortError, match="Did you mean 'a'"):
        model.partial_fit(X.rename(columns={"a": "A"}), y)
