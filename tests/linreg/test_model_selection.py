"""Train/test splits and cross-validation."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from sklearn import model_selection
from sklearn.base import clone

from linreg import (
    ElasticNet,
    GradientDescentRegressor,
    Lasso,
    LinearRegression,
    LogisticRegression,
    Ridge,
    StandardScaler,
    cross_val_score,
    make_pipeline,
    train_test_split,
)
from tests.helpers.datasets import FEATURES, LABELS, ROW_COUNT, TARGETS

parametrize_classifier = pytest.mark.parametrize(
    "model",
    [LogisticRegression(1), make_pipeline(StandardScaler(), LogisticRegression(1))],
    ids=["estimator", "pipeline"],
)
# An estimator is validated from merged moments, and a pipeline by refitting.
parametrize_regressor = pytest.mark.parametrize(
    "model", [LinearRegression(), make_pipeline(Ridge())], ids=["estimator", "pipeline"]
)


def test_split_keeps_inputs_aligned():
    frame = pd.DataFrame(FEATURES, index=np.arange(ROW_COUNT)[::-1])

    X_train, X_test, y_train, y_test, train_indices, test_indices = train_test_split(
        frame, TARGETS, iter(range(ROW_COUNT)), test_size=0.2, random_state=4
    )

    assert len(train_indices) == 66
    assert len(test_indices) == 17
    assert sorted(train_indices + test_indices) == list(range(ROW_COUNT))
    assert test_indices != sorted(test_indices)
    assert X_train.equals(frame.iloc[train_indices])
    assert X_test.equals(frame.iloc[test_indices])
    assert (y_train == TARGETS[train_indices]).all()
    assert (y_test == TARGETS[test_indices]).all()


def test_split_depends_on_seed():
    _, first = train_test_split(range(ROW_COUNT), test_size=0.2, random_state=4)
    _, second = train_test_split(range(ROW_COUNT), test_size=17, random_state=5)

    assert first != second


def test_split_size_ignores_rounding_error():
    _, test_rows = train_test_split(range(100), test_size=0.07)  # 0.07 * 100 > 7

    assert len(test_rows) == 7


@pytest.mark.parametrize(
    ("arrays", "test_size"),
    [
        pytest.param((FEATURES, TARGETS[1:]), 0.2, id="unequal_lengths"),
        pytest.param((FEATURES,), 1.0, id="empty_training_set"),
        pytest.param((FEATURES,), 0, id="empty_test_set"),
        pytest.param((), 0.2, id="no_arrays"),
    ],
)
def test_split_rejects_invalid_arguments(arrays, test_size):
    with pytest.raises(ValueError):
        train_test_split(*arrays, test_size=test_size)


def test_shuffle_is_uniform_across_seeds():
    counts = Counter()

    for seed in range(2000):
        _, test_rows = train_test_split(range(4), random_state=seed)
        counts[test_rows[0]] += 1

    for row in range(4):
        assert 440 < counts[row] < 560


@pytest.mark.parametrize(
    "model",
    [
        LinearRegression(),
        Ridge("cv"),
        Lasso(0.1),
        GradientDescentRegressor(),
        make_pipeline(StandardScaler(), ElasticNet(0.1)),
    ],
    ids=["linear", "ridge", "lasso", "descent", "pipeline"],
)
@pytest.mark.parametrize(
    "scoring", [None, "neg_mean_squared_error", "neg_mean_absolute_error"]
)
def test_cross_val_score_matches_sklearn(model, scoring):
    expected = model_selection.cross_val_score(
        model, FEATURES, TARGETS, cv=4, scoring=scoring, error_score="raise"
    )

    scores = cross_val_score(model, FEATURES, TARGETS, 4, scoring)

    assert scores == pytest.approx(expected, rel=1e-8)
    assert not model.__sklearn_is_fitted__()


@parametrize_classifier
def test_classifier_folds_are_stratified(model):
    order = np.argsort(LABELS)  # contiguous folds would separate the classes

    scores = cross_val_score(model, FEATURES[order], LABELS[order], cv=2)

    assert min(scores) > 0.6


@parametrize_classifier
def test_neg_log_loss_is_negative(model):
    scores = cross_val_score(
        model, FEATURES, LABELS, scoring="neg_log_loss", random_state=1
    )

    assert max(scores) < 0


def test_weighted_shuffled_folds_match_refitting():
    options = {"sample_weight": np.arange(ROW_COUNT) % 3, "random_state": 2}
    pipeline = make_pipeline(LinearRegression())
    expected = cross_val_score(pipeline, FEATURES, TARGETS, **options)

    scores = cross_val_score(LinearRegression(), FEATURES, TARGETS, **options)

    assert scores == pytest.approx(expected)


def test_cross_val_score_rejects_more_folds_than_rows():
    with pytest.raises(ValueError, match="at least 84 rows"):
        cross_val_score(LinearRegression(), FEATURES, TARGETS, cv=84)


@parametrize_regressor
@pytest.mark.parametrize("cv", [42, ROW_COUNT])
def test_r2_scoring_rejects_single_row_fold(model, cv):
    with pytest.raises(ValueError, match="a fold with one row"):
        cross_val_score(model, FEATURES, TARGETS, cv=cv)


@parametrize_regressor
def test_r2_scoring_accepts_two_row_folds(model):
    scores = cross_val_score(model, FEATURES, TARGETS, cv=41)

    assert np.isfinite(scores).all()


@parametrize_regressor
def test_leave_one_out_matches_sklearn(model):
    options = {"cv": ROW_COUNT, "scoring": "neg_mean_squared_error"}
    expected = model_selection.cross_val_score(model, FEATURES, TARGETS, **options)

    scores = cross_val_score(model, FEATURES, TARGETS, **options)

    assert scores == pytest.approx(expected)


@parametrize_regressor
def test_score_is_nan_for_single_row(model):
    fitted = clone(model).fit(FEATURES, TARGETS)

    assert np.isnan(fitted.score(FEATURES[:1], TARGETS[:1]))
