"""Regression and classification metrics, against scikit-learn."""

from math import isnan, nan

import pytest
from hypothesis import given
from sklearn import metrics

import linreg
from tests.helpers.datasets import FEATURES, LABELS, TARGETS
from tests.helpers.strategies import regression_problems


@pytest.fixture
def classifier():
    return linreg.LogisticRegression().fit(FEATURES, LABELS)


@pytest.mark.parametrize(
    "metric_name", ["r2_score", "mean_squared_error", "mean_absolute_error"]
)
@given(problem=regression_problems())
def test_regression_metric_matches_sklearn(metric_name, problem):
    _, y_true, weights = problem
    y_pred = y_true[::-1]
    expected = getattr(metrics, metric_name)(y_true, y_pred, sample_weight=weights)

    actual = getattr(linreg, metric_name)(y_true, y_pred, weights)

    assert actual == pytest.approx(expected, rel=1e-9, abs=0)


def test_r2_is_nan_for_single_nonzero_weight():
    assert isnan(linreg.r2_score([1, 2], [1, 3], [0, 1]))


def test_log_loss_matches_sklearn(classifier):
    probabilities = classifier.predict_proba(FEATURES)
    positive_probabilities = [positive for _, positive in probabilities]
    weights = abs(TARGETS)
    expected = metrics.log_loss(LABELS, probabilities, sample_weight=weights)

    loss_from_pairs = linreg.log_loss(LABELS, probabilities, weights)
    loss_from_vector = linreg.log_loss(LABELS, positive_probabilities, weights)

    assert loss_from_pairs == pytest.approx(expected)
    assert loss_from_vector == pytest.approx(expected)


def test_log_loss_clips_zero_probability():
    assert linreg.log_loss([1], [0.0], labels=[0, 1]) == pytest.approx(36.04, abs=0.01)


def test_classifier_score_matches_sklearn_accuracy(classifier):
    expected = metrics.accuracy_score(LABELS, classifier.predict(FEATURES))

    assert classifier.score(FEATURES, LABELS) == expected


@pytest.mark.parametrize(
    ("metric", "y_true", "y_pred", "message"),
    [
        (linreg.log_loss, [0, 1], [0.5, 1.5], "row 1"),
        (linreg.log_loss, ["a"], [0.5], "labels="),
        (linreg.accuracy_score, ["0"], [0], "labels like"),
        (linreg.r2_score, [1, 2], [1], "y_pred has 1"),
        (linreg.r2_score, [], [], "no values"),
        (linreg.mean_squared_error, [1, 2], [1, nan], "y_pred at row 1"),
    ],
)
def test_metric_rejects_invalid_input(metric, y_true, y_pred, message):
    with pytest.raises(ValueError, match=message):
        metric(y_true, y_pred)


@pytest.mark.parametrize("label", [0, 1, 2, "yes"])
def test_log_loss_of_one_class_requires_labels(label):
    with pytest.raises(ValueError, match="labels="):
        linreg.log_loss([label, label], [0.2, 0.3])
