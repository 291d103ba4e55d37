"""Several targets in one fit, against scikit-learn and against separate fits."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn import linear_model, metrics, model_selection

import linreg
from linreg import LinearRegression, Ridge, StandardScaler
from linreg.moments import accumulator
from purematrix import Matrix
from tests.helpers.datasets import FEATURES, TARGETS
from tests.helpers.strategies import random_generators, regression_problems

Y = np.c_[TARGETS, FEATURES[:, 2] - TARGETS**2, np.sin(FEATURES[:, 3])]
MODEL_FACTORIES = [
    LinearRegression,
    lambda: LinearRegression(fit_intercept=False, positive=True),
    lambda: Ridge(0.3),
    lambda: Ridge("cv"),
]
each_model = pytest.mark.parametrize("create_model", MODEL_FACTORIES)


def assert_same_fit(actual, expected):
    assert_allclose(actual.coef_, expected.coef_, rtol=1e-9)
    assert_allclose(actual.intercept_, expected.intercept_, rtol=1e-9)


@given(
    regression_problems(ill_conditioned=False),
    random_generators,
    st.booleans(),
    st.sampled_from([0, 2.5]),
)
def test_fit_matches_sklearn(problem, rng, fit_intercept, alpha):
    X, y, weights = problem
    targets = np.c_[y, rng.uniform(size=(len(y), 2))]
    expected = linear_model.Ridge(alpha, fit_intercept=fit_intercept, solver="svd")
    expected.fit(X, targets, weights)
    model = Ridge(alpha, fit_intercept) if alpha else LinearRegression(fit_intercept)

    model.fit(X, targets, weights)

    assert_allclose(model.coef_, expected.coef_, rtol=1e-8)
    assert_allclose(model.intercept_, expected.intercept_, rtol=1e-8)
    assert_allclose(model.predict(X), expected.predict(X), rtol=1e-8)
    assert_allclose(
        model.score(X, targets, weights), expected.score(X, targets, weights), 1e-8
    )


@given(regression_problems(), random_generators)
def test_ill_conditioned_targets_equal_separate_fits(problem, rng):
    X, y, weights = problem
    columns = [y, [7] * len(y), (1e9 + rng.uniform(size=len(y))).tolist(), y]

    model = LinearRegression().fit(iter(X), zip(*columns), weights)

    for index, column in enumerate(columns):
        expected = LinearRegression().fit(X, column, weights)
        target_model = model.get_target_model(index)
        assert_same_fit(target_model, expected)
        assert_allclose(target_model.summary().stderr, expected.summary().stderr, 1e-8)


@each_model
@pytest.mark.filterwarnings("ignore:dropped as redundant", "ignore:.*cannot determine")
@pytest.mark.parametrize("row_count", [4, 83])
def test_redundant_and_wide_fits_equal_separate_fits(create_model, row_count):
    X = np.c_[FEATURES, 2 * FEATURES[:, 0]][:row_count]

    model = create_model().fit(X, Y[:row_count])

    for index in range(3):
        expected = create_model().fit(X, Y[:row_count, index])
        assert model.coef_[index] == pytest.approx(expected.coef_, rel=1e-9)
        assert model.get_target_model(index).dropped_ == expected.dropped_
        if isinstance(model, Ridge):
            assert model.alpha_[index] == pytest.approx(expected.alpha_, rel=1e-9)


def test_targets_with_small_residuals_use_one_factorization(monkeypatch):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(500, 4))
    targets = X @ rng.normal(size=(4, 3)) + 1e-7 * rng.normal(size=(500, 3))
    expected = [LinearRegression().fit(X, y).summary().rss for y in targets.T]
    calls = []
    factor_gram = Matrix.factor_gram
    monkeypatch.setattr(
        Matrix, "factor_gram", lambda *args: calls.append(args) or factor_gram(*args)
    )
    monkeypatch.delattr(accumulator, "compute_exact_moments")

    model = LinearRegression().fit(X, targets)

    assert len(calls) == 1
    actual = [model.get_target_model(index).summary().rss for index in range(3)]
    assert_allclose(actual, expected, rtol=1e-8)


@each_model
def test_stream_equals_one_fit_after_saving_and_pickling(create_model):
    model = create_model().fit(FEATURES[:30], Y[:30])
    loaded = linreg.loads(linreg.dumps(model))
    assert loaded.predict(FEATURES.tolist()) == model.predict(FEATURES.tolist())

    for row, targets in zip(FEATURES[30:].tolist(), Y[30:].tolist()):
        loaded.partial_fit([row], [targets])

    assert_same_fit(pickle.loads(pickle.dumps(loaded)), create_model().fit(FEATURES, Y))


def test_merge_matches_features_by_name():
    frame = pd.DataFrame(FEATURES, columns=list("abcd"))
    first = LinearRegression().fit(frame[:40], pd.DataFrame(Y[:40]))
    second = LinearRegression().fit(frame[40:][list("dbca")], Matrix(Y[40:].tolist()))

    assert_same_fit(first.merge(second), LinearRegression().fit(FEATURES, Y))
    assert first.predict(frame[list("cdab")]).shape == Y.shape


def test_streamed_pipeline_equals_one_fit():
    expected = linreg.make_pipeline(StandardScaler(), Ridge()).fit(FEATURES, Y)
    pipeline = linreg.make_pipeline(StandardScaler(), Ridge())

    for start in range(0, len(Y), 20):
        pipeline.partial_fit(FEATURES[start : start + 20], Y[start : start + 20])

    loaded = linreg.loads(linreg.dumps(pipeline))
    assert_allclose(loaded.predict(FEATURES), expected.predict(FEATURES), rtol=1e-9)


@pytest.mark.parametrize("is_pipeline", [False, True])
@pytest.mark.parametrize(
    "scoring", ["r2", "neg_mean_absolute_error", "neg_root_mean_squared_error"]
)
def test_cross_validation_matches_sklearn(scoring, is_pipeline):
    reference = linear_model.LinearRegression()
    expected = model_selection.cross_val_score(reference, FEATURES, Y, scoring=scoring)
    model = LinearRegression()
    if is_pipeline:
        model = linreg.make_pipeline(StandardScaler(), model)

    scores = linreg.cross_val_score(model, FEATURES, Y, scoring=scoring)

    assert_allclose(scores, expected, rtol=1e-8)


def test_one_column_is_a_single_target():
    model = LinearRegression().fit(FEATURES, Y).fit(FEATURES, Y[:, :1])

    assert model.coef_ == LinearRegression().fit(FEATURES, TARGETS).coef_
    assert model.predict(FEATURES).shape == TARGETS.shape
    assert model.get_target_model(0).coef_ == model.coef_


def test_prediction_step_has_a_predictor_per_target():
    model = Ridge().fit(FEATURES, Y)

    (step,) = model._get_prediction_steps()

    assert step.kind == "multi_linear"
    assert [list(item.coefficients) for item in step.predictors] == model.coef_


@pytest.mark.parametrize(
    "name", ["r2_score", "mean_squared_error", "mean_absolute_error"]
)
def test_metric_averages_over_targets(name):
    weights = np.arange(len(Y))
    expected = getattr(metrics, name)(Y, Y[::-1], sample_weight=weights)

    assert getattr(linreg, name)(Y, Y[::-1], weights) == pytest.approx(expected, 1e-12)
    with pytest.raises(ValueError, match="row 0 of y_pred has 2 values"):
        getattr(linreg, name)(Y, Y[:, :2])


@pytest.mark.parametrize(
    ("targets", "message"),
    [
        ([[1, 2, 3], [1, 2]], "row 1 of y has 2 values, but there are 3 targets"),
        ([[1, 2, 3], 4], "row 1 of y has 1 values"),
        ([[1, 2, 3], [1, None, 3]], "column 1 of y at row 1 is"),
        (
            [[1, 2], [3, 4]],
            "number of targets is 3 in the model, but 2 in the new rows",
        ),
        ([1, 2], "number of targets is 3 in the model, but 1 in the new rows"),
        ([[0] * 2001] * 2, "the limit is 2000 targets"),
    ],
)
def test_invalid_targets_leave_model_unchanged(targets, message):
    model = LinearRegression().fit(FEATURES, Y)
    expected = linreg.dumps(model)

    with pytest.raises(ValueError, match=message):
        model.partial_fit(FEATURES[:2].tolist(), targets)

    assert linreg.dumps(model) == expected


def test_merge_rejects_other_target_count():
    with pytest.raises(ValueError, match="number of targets is 1 in the model, but 3"):
        Ridge().fit(FEATURES, TARGETS).merge(Ridge().fit(FEATURES, Y))


@pytest.mark.parametrize("method", ["fit", "partial_fit"])
@pytest.mark.parametrize(
    "name", ["Lasso", "ElasticNet", "PolynomialRegression", "GradientDescentRegressor"]
)
def test_other_models_reject_several_targets(name, method):
    with pytest.raises(ValueError, match=f"{name} fits one target"):
        getattr(getattr(linreg, name)(), method)(FEATURES[:, 0], Y)


def test_inference_requires_one_target():
    model = LinearRegression().fit(FEATURES, Y)

    with pytest.raises(ValueError, match="3 targets; .* get_target_model"):
        model.summary()
    with pytest.raises(ValueError, match="index must be from 0 to 2, got 3"):
        model.get_target_model(3)
