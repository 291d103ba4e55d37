"""The ROC curve and its area."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from linreg import LogisticRegression
from linreg.metrics.ranking import compute_roc_curve, roc_auc_score

CLASS_PAIRS = [(0, 1), (-1, 1), (False, True), ("no", "yes"), (2.0, 7.0)]
SCORES = st.integers(-3, 3) | st.floats(-1e6, 1e6)


@st.composite
def draw_scored_rows(draw):
    """Return labels, scores with ties, and weights; both classes have weight."""
    classes = draw(st.sampled_from(CLASS_PAIRS))
    labels = [*classes, *draw(st.lists(st.sampled_from(classes), max_size=30))]
    scores = [draw(SCORES) for _ in labels]
    weights = [1, 0.5] + [draw(st.just(0) | st.floats(0.01, 100)) for _ in labels[2:]]
    return labels, scores, draw(st.sampled_from([None, weights]))


@given(draw_scored_rows())
def test_area_matches_sklearn(rows):
    labels, scores, weights = rows
    expected = metrics.roc_auc_score(labels, scores, sample_weight=weights)

    assert roc_auc_score(labels, scores, weights) == pytest.approx(expected, abs=1e-12)


@given(draw_scored_rows())
def test_curve_matches_sklearn(rows):
    labels, scores, weights = rows
    expected = metrics.roc_curve(
        labels,
        scores,
        pos_label=max(labels),
        sample_weight=weights,
        drop_intermediate=False,
    )

    actual = compute_roc_curve(labels, scores, weights)

    np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-12)


@pytest.mark.parametrize("negative_count", [1, 3, 10, 49])
def test_perfect_ranking_has_area_of_exactly_one(negative_count):
    labels = [0] * negative_count + [1]

    assert roc_auc_score(labels, range(len(labels))) == 1


def test_accepts_probability_rows_and_series():
    X = [[1], [2], [3], [4]]
    y = pd.Series(["a", "b", "a", "b"], index=[9, 7, 5, 3])
    probabilities = LogisticRegression().fit(X, y).predict_proba(X)

    assert roc_auc_score(y, probabilities) == 0.75
    assert roc_auc_score(y, np.array(probabilities)) == 0.75


def test_huge_weights_do_not_overflow():
    assert roc_auc_score([0, 1, 0, 1], [1, 2, 3, 4], [1e308] * 4) == 0.75


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([], []), "y_true has no values"),
        (([1, 1], [1, 2]), "two classes, but y_true has only 1"),
        (([0, 1, 2], [1, 2, 3]), "two classes, but y_true has 3"),
        (([0, 1], [1, 2], [1, 0]), "class 1 has a sample_weight of 0"),
        (([0, 1], [1, 2], [0, 0]), "every sample_weight is 0"),
        (([0, 1], [1, 2], [1, -1]), "sample_weight at row 1 is -1"),
        (([0, 1], [0.5, np.nan]), "y_score at row 1 is nan"),
        (([0, 1], ["a", "b"]), "y_score at row 0 is"),
        (([0, 1], [[0.5, 0.5], [1]]), "y_score at row 1 is .*not a pair"),
        (([0, 1], [0.5]), "y_true has 2 values, but y_score has 1"),
        (([0, None], [1, 2]), "y_true at row 1 is None"),
    ],
)
def test_invalid_input_raises(arguments, message):
    with pytest.raises(ValueError, match=message):
        roc_auc_score(*arguments)
