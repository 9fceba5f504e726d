import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn import metrics

from hubbub.intervals import proportion
from hubbub.training.scores import Scores, sphere_distance

pairs = st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abc")))


@given(pairs)
def test_scores_agree_with_scikit_learn(more):
    truth, predicted = zip(("a", "a"), ("b", "c"), ("c", "a"), *more, strict=True)
    scores = Scores.of(pl.Series(truth), pl.Series(predicted))
    expected = metrics.precision_recall_fscore_support(truth, predicted, zero_division=0)
    for figures, values in zip(scores.per_class().values(), expected, strict=False):
        assert figures[0] == pytest.approx(values)
    assert scores.counts.tolist() == metrics.confusion_matrix(truth, predicted).tolist()
    assert scores.overall()["kappa"][0] == pytest.approx(
        metrics.cohen_kappa_score(truth, predicted)
    )
    table = scores.table().drop_nulls()
    assert table.select(pl.col("value").is_between("low", "high").all()).item()


def test_wilson_agrees_with_scipy():
    assert proportion(7, 20)[1:] == pytest.approx(binomtest(7, 20).proportion_ci(method="wilson"))


def test_distance_on_the_sphere():
    assert sphere_distance([0.2, 0.3, 0.5], [0.2, 0.3, 0.5]) == pytest.approx(0, abs=1e-7)
    assert sphere_distance([1, 0, 0], [0.5, 0.5, 0]) == pytest.approx(np.pi / 4)
