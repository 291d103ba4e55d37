"""Batch, and fitting, evaluation and cross-validation from an iterable of batches."""

import tracemalloc
from math import isnan, sqrt

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone

import linreg
from linreg.data import Batch, CategoryColumn, NumberColumn, Schema
from linreg.model_selection import evaluate_batches, fit_with_cross_validation
from tests.helpers.datasets import FEATURES, LABELS, ROW_COUNT, TARGETS

SCHEMA = Schema(4, ["a", "b", "c", "d"])
POSITIVE_WEIGHTS = np.arange(ROW_COUNT) % 3 + 0.5
WEIGHTS_WITH_ZEROS = np.arange(ROW_COUNT) % 3

REGRESSORS = {
    "linear": linreg.LinearRegression(),
    "no_intercept": linreg.LinearRegression(fit_intercept=False),
    "ridge": linreg.Ridge(10),
    "lasso": linreg.Lasso(0.1),
    "elastic_net": linreg.ElasticNet(0.1),
    "conjugate_gradient": linreg.GradientDescentRegressor(),
    "fixed_rate": linreg.GradientDescentRegressor(0.1, max_iter=20, tol=None),
    "ridge_cv": linreg.Ridge("cv"),
}

parametrize_weights = pytest.mark.parametrize(
    "weights",
    [None, POSITIVE_WEIGHTS, WEIGHTS_WITH_ZEROS],
    ids=["unweighted", "positive_weights", "zero_weights"],
)
parametrize_random_state = pytest.mark.parametrize("random_state", [None, 2])


@pytest.fixture(params=REGRESSORS)
def regressor(request):
    return clone(REGRESSORS[request.param])


@pytest.fixture
def batch():
    return Batch.from_columns([[1, 2, 3], [4.5, 5.5, 6.5], [7, 8, 9]], [2, 0, 1])


def iterate_batches(X, y, weights=None, batch_size=20):
    """Yield the arrays as batches. Being a generator, the result can be read once."""
    for start in range(0, len(y), batch_size):
        rows = slice(start, start + batch_size)
        columns = [*X[rows].T.tolist(), y[rows].tolist()]
        batch_weights = None if weights is None else weights[rows].tolist()
        yield Batch.from_columns(columns, batch_weights)


def count_weighted_rows(weights):
    return ROW_COUNT if weights is None else np.count_nonzero(weights)


def get_fold_values(results, key):
    return [result[key] for result in results]


def assert_same_fit(actual, expected):
    assert actual.coef_ == pytest.approx(expected.coef_, rel=1e-9)
    assert actual.intercept_ == pytest.approx(expected.intercept_, rel=1e-9)
    assert actual.summary().rows == expected.summary().rows


def measure_peak_memory(batch_count):
    """Return the peak bytes of a least-squares fit to `batch_count` batches."""
    x = list(range(1000))
    batches = (
        Batch.from_columns([x.copy(), [value * i % 97 for value in x]])
        for i in range(batch_count)
    )
    model = linreg.LinearRegression()
    tracemalloc.start()
    try:
        model.fit_batches(batches, Schema(1))
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_batch_keeps_rows_of_zero_weight(batch):
    assert batch.row_count == 3
    assert batch.columns == [[1, 2, 3], [4.5, 5.5, 6.5], [7, 8, 9]]
    assert batch.weights == [2, 0, 1]


def test_batch_separates_features_from_targets(batch):
    assert list(map(list, batch.get_feature_rows())) == [[1, 4.5], [2, 5.5], [3, 6.5]]
    assert batch.get_targets() == [7, 8, 9]


def test_select_rows_keeps_columns_and_weights_aligned(batch):
    selected = batch.select_rows([0, 2])

    assert selected.row_count == 2
    assert selected.columns == [[1, 3], [4.5, 6.5], [7, 9]]
    assert selected.weights == [2, 1]


def test_select_rows_without_weights():
    selected = Batch.from_columns([[1, 2, 3], [7, 8, 9]]).select_rows([1, 2])

    assert selected.columns == [[2, 3], [8, 9]]
    assert selected.weights is None


@parametrize_weights
@pytest.mark.parametrize("batch_size", [1, 20, ROW_COUNT])
def test_regressor_fit_batches_matches_fit(regressor, weights, batch_size):
    expected = clone(regressor).fit(FEATURES, TARGETS, weights)
    batches = iterate_batches(FEATURES, TARGETS, weights, batch_size)

    regressor.fit_batches(batches, SCHEMA)

    assert_same_fit(regressor, expected)


@parametrize_weights
def test_polynomial_fit_batches_matches_fit(weights):
    X = FEATURES[:, :1]
    expected = linreg.PolynomialRegression(3).fit(X, TARGETS, weights)
    model = linreg.PolynomialRegression(3)

    model.fit_batches(iterate_batches(X, TARGETS, weights), Schema(1))

    assert_same_fit(model, expected)


@parametrize_weights
@pytest.mark.parametrize("y", [LABELS, np.where(LABELS == "high", 1, 0)])
def test_classifier_fit_batches_matches_fit(y, weights):
    expected = linreg.LogisticRegression().fit(FEATURES, y, weights)
    model = linreg.LogisticRegression()

    model.fit_batches(iterate_batches(FEATURES, y, weights), SCHEMA)

    assert_same_fit(model, expected)
    assert model.classes_ == expected.classes_


def test_fit_batches_discards_previous_fit():
    expected = linreg.LinearRegression().fit(FEATURES, TARGETS)
    model = linreg.LinearRegression().fit(FEATURES, -TARGETS)

    model.fit_batches(iterate_batches(FEATURES, TARGETS), SCHEMA)

    assert_same_fit(model, expected)


def test_fit_batches_with_encoded_columns():
    columns = [NumberColumn("area"), CategoryColumn("city", ["Oslo", "Rome"])]
    schema = Schema.from_columns(columns, "rent")
    features = schema.encode([[30, 50, 40, 80], ["Oslo", "Rome", "Rome", "Oslo"]])
    rents = [400, 550, 450, 900]  # 100 + 10 * area, less 50 in Rome
    model = linreg.LinearRegression()

    model.fit_batches([Batch.from_columns([*features, rents])], schema)

    assert [model.intercept_, *model.coef_] == [100, 10, -50]
    assert model.feature_names_in_ == ["area", "city=Rome"]
    assert model.schema_.columns == columns
    assert model.schema_.target_name == "rent"


def test_fit_batches_peak_memory_is_independent_of_batch_count():
    measure_peak_memory(1)  # loads the modules, which the comparison must not count

    assert measure_peak_memory(80) < 1.2 * measure_peak_memory(20)


@parametrize_weights
def test_regressor_evaluation_matches_metrics(regressor, weights):
    regressor.fit(FEATURES[:40], TARGETS[:40])
    predictions = regressor.predict(FEATURES)
    expected = {
        "rows": count_weighted_rows(weights),
        "r2": regressor.score(FEATURES, TARGETS, weights),
        "rmse": sqrt(linreg.mean_squared_error(TARGETS, predictions, weights)),
    }

    result = evaluate_batches(regressor, iterate_batches(FEATURES, TARGETS, weights))

    assert result == pytest.approx(expected, rel=1e-9)


@parametrize_weights
def test_classifier_evaluation_matches_metrics(weights):
    model = linreg.LogisticRegression(alpha=1).fit(FEATURES[:40], LABELS[:40])
    expected = {
        "rows": count_weighted_rows(weights),
        "accuracy": model.score(FEATURES, LABELS, weights),
        "log_loss": linreg.log_loss(LABELS, model.predict_proba(FEATURES), weights),
    }

    result = evaluate_batches(model, iterate_batches(FEATURES, LABELS, weights))

    assert result == pytest.approx(expected, rel=1e-9)


@parametrize_weights
@parametrize_random_state
def test_regressor_folds_match_cross_val_score(regressor, weights, random_state):
    options = {"cv": 4, "sample_weight": weights, "random_state": random_state}
    expected_r2 = linreg.cross_val_score(regressor, FEATURES, TARGETS, **options)
    negative_rmse = linreg.cross_val_score(
        regressor, FEATURES, TARGETS, scoring="neg_root_mean_squared_error", **options
    )
    batches = iterate_batches(FEATURES, TARGETS, weights)

    results = fit_with_cross_validation(
        regressor, batches, SCHEMA, ROW_COUNT, 4, random_state
    )

    assert_allclose(get_fold_values(results, "r2"), expected_r2, rtol=1e-9)
    assert_allclose(
        get_fold_values(results, "rmse"), np.negative(negative_rmse), rtol=1e-9
    )
    assert sum(get_fold_values(results, "rows")) == count_weighted_rows(weights)


@parametrize_weights
@parametrize_random_state
def test_classifier_folds_match_cross_val_score(weights, random_state):
    model = linreg.LogisticRegression(alpha=1)
    options = {"cv": 4, "sample_weight": weights, "random_state": random_state}
    expected_accuracy = linreg.cross_val_score(model, FEATURES, LABELS, **options)
    negative_loss = linreg.cross_val_score(
        model, FEATURES, LABELS, scoring="neg_log_loss", **options
    )
    batches = iterate_batches(FEATURES, LABELS, weights)

    results = fit_with_cross_validation(
        model, batches, SCHEMA, ROW_COUNT, 4, random_state
    )

    assert_allclose(get_fold_values(results, "accuracy"), expected_accuracy, rtol=1e-9)
    assert_allclose(
        get_fold_values(results, "log_loss"), np.negative(negative_loss), rtol=1e-9
    )
    assert sum(get_fold_values(results, "rows")) == count_weighted_rows(weights)


@parametrize_weights
@pytest.mark.parametrize(
    ("estimator", "y"),
    [(linreg.LinearRegression, TARGETS), (linreg.LogisticRegression, LABELS)],
    ids=["regressor", "classifier"],
)
def test_cross_validation_fits_model_to_all_rows(estimator, y, weights):
    expected = estimator().fit(FEATURES, y, weights)
    model = estimator()
    batches = iterate_batches(FEATURES, y, weights)

    fit_with_cross_validation(model, batches, SCHEMA, ROW_COUNT, 4, 2)

    assert_same_fit(model, expected)
    assert model.feature_names_in_ == SCHEMA.feature_names


def test_single_row_folds_have_rmse_but_no_r2():
    model = linreg.LinearRegression()
    negative_rmse = linreg.cross_val_score(
        model, FEATURES, TARGETS, cv=ROW_COUNT, scoring="neg_root_mean_squared_error"
    )
    batches = iterate_batches(FEATURES, TARGETS)

    results = fit_with_cross_validation(
        model, batches, SCHEMA, ROW_COUNT, ROW_COUNT, None
    )

    assert get_fold_values(results, "rows") == [1] * ROW_COUNT
    assert all(map(isnan, get_fold_values(results, "r2")))
    assert_allclose(
        get_fold_values(results, "rmse"), np.negative(negative_rmse), rtol=1e-9
    )
