"""RecursiveLeastSquares on CPython. tests/runtimes has the tests for boards."""

import json
import math
import pickle
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn import base

import linreg
from linreg import LinearRegression, RecursiveLeastSquares
from linreg.persistence.checksum import compute_checksum
from tests.helpers.datasets import FEATURES, ROW_COUNT, TARGETS

X = FEATURES.tolist()
Y = TARGETS.tolist()


def compute_decay_weights(forgetting, row_count):
    return forgetting ** np.arange(row_count - 1, -1, -1.0)


def update_all(model, rows, targets):
    for row, target in zip(rows, targets, strict=True):
        model.update(row, target)
    return model


def count_executed_lines(function):
    line_count = 0

    def trace_line(frame, event, argument):
        nonlocal line_count
        line_count += 1
        return trace_line

    previous_trace = sys.gettrace()
    sys.settrace(trace_line)
    try:
        function()
    finally:
        sys.settrace(previous_trace)
    return line_count


@pytest.mark.parametrize("forgetting", [1, 0.999, 0.9, 0.3])
@pytest.mark.parametrize("fit_intercept", [True, False])
def test_each_update_equals_weighted_batch_fit(forgetting, fit_intercept):
    model = RecursiveLeastSquares(forgetting, fit_intercept).fit(X[:5], Y[:5])

    for count in range(6, ROW_COUNT + 1):
        model.update(X[count - 1], Y[count - 1])

        weights = compute_decay_weights(forgetting, count)
        expected = LinearRegression(fit_intercept).fit(X[:count], Y[:count], weights)
        assert model.coef_ == pytest.approx(expected.coef_, rel=1e-10)
        assert model.intercept_ == pytest.approx(expected.intercept_, rel=1e-10)


def test_sample_weight_multiplies_decay():
    weights = np.random.default_rng(1).lognormal(sigma=3, size=ROW_COUNT)
    combined_weights = weights * compute_decay_weights(0.95, ROW_COUNT)
    expected = LinearRegression().fit(X, Y, combined_weights)

    model = RecursiveLeastSquares(0.95).fit(X, Y, weights)

    assert model.coef_ == pytest.approx(expected.coef_, rel=1e-11)


def test_row_of_weight_zero_is_skipped():
    expected = RecursiveLeastSquares(0.9).fit(X[::2], Y[::2])

    model = RecursiveLeastSquares(0.9).partial_fit(X[:1], Y[:1], [0])
    assert not hasattr(model, "coef_")
    model.partial_fit(X, Y, [1 - i % 2 for i in range(ROW_COUNT)])

    assert model.coef_ == expected.coef_
    with pytest.raises(ValueError, match="every sample_weight is 0"):
        model.fit(X[:1], Y[:1], [0])


def test_update_partial_fit_and_fit_agree():
    updated = update_all(RecursiveLeastSquares(0.9), X, Y)
    from_arrays = update_all(RecursiveLeastSquares(0.9), FEATURES, TARGETS)
    chunked = RecursiveLeastSquares(0.9).partial_fit(X[:9], Y[:9])
    chunked.partial_fit(iter(X[9:]), iter(Y[9:]))
    refitted = RecursiveLeastSquares(0.9).fit([1, 2], [5, 1]).fit(X, Y)

    assert len(set(map(linreg.dumps, [updated, from_arrays, chunked, refitted]))) == 1
    assert [updated.predict_one(row) for row in X] == updated.predict(X)


@pytest.mark.parametrize(
    "start", [1 << 23, 1_800_000_000, 1_800_000_000 * 10**9, 1_800_000_000.25]
)
def test_large_offset_costs_no_accuracy(start):
    rows = [[start + i, X[i][0]] for i in range(ROW_COUNT)]
    expected = LinearRegression().fit(rows, Y, compute_decay_weights(0.9, ROW_COUNT))

    model = update_all(RecursiveLeastSquares(0.9), rows, Y)

    assert model.coef_ == pytest.approx(expected.coef_, rel=1e-12)
    assert model.predict(rows) == pytest.approx(expected.predict(rows), abs=1e-12)


@pytest.mark.parametrize("scale", [1e-100, 1e-9, 1e9, 1e100])
def test_fit_is_independent_of_units(scale):
    expected = RecursiveLeastSquares(0.9).fit(FEATURES, TARGETS).coef_

    model = RecursiveLeastSquares(0.9).fit(FEATURES * scale, TARGETS * scale)

    assert model.coef_ == pytest.approx(expected, rel=1e-11)


def test_forgetting_tracks_drifting_gain():
    rng = np.random.default_rng(2)
    readings = rng.uniform(0, 10, size=5000)
    gains = np.linspace(1, 2, 5000)
    targets = gains * readings + rng.normal(scale=0.01, size=5000)

    tracking = RecursiveLeastSquares(0.98).fit(readings, targets)
    cumulative = RecursiveLeastSquares().fit(readings, targets)

    lag = 50 / 5000  # The gain changes this much in the 1 / (1 - 0.98) rows.
    assert tracking.coef_[0] == pytest.approx(2 - lag, abs=lag)
    assert cumulative.coef_[0] == pytest.approx(1.5, abs=0.05)


@pytest.mark.parametrize("constant_indices", [[0], [3], [1, 2], [0, 1, 2, 3]])
@pytest.mark.parametrize("constant", [0, 2.7, 4])
def test_recovery_after_constant_input(constant_indices, constant):
    rng = np.random.default_rng(3)
    old_coefficients = [1, -2, 3, 4]
    rows = rng.normal(size=(4000, 4)).tolist()  # 0.8**3900 underflows
    for row in rows[100:]:
        for j in constant_indices:
            row[j] = constant
    targets = np.dot(rows, old_coefficients) + rng.normal(scale=0.01, size=4000)

    model = RecursiveLeastSquares(0.8).fit(rows, targets)
    assert model.coef_ == pytest.approx(old_coefficients, abs=0.05)
    model.partial_fit(X[:10], Y[:10])

    weights = compute_decay_weights(0.8, 310)
    expected = LinearRegression().fit(
        rows[-300:] + X[:10], [*targets[-300:], *Y[:10]], weights
    )
    assert model.coef_ == pytest.approx(expected.coef_, rel=1e-10)


def test_redundant_features_have_coefficient_zero():
    rows = [[a, 1.8 * a + 32, b, 0.1, a - b] for a, b, *_ in X]
    with pytest.warns(UserWarning, match="redundant"):
        expected = LinearRegression().fit(rows, Y)

    model = RecursiveLeastSquares().fit(rows, Y)

    assert model.coef_ == pytest.approx(expected.coef_, rel=1e-12, abs=0)


def test_single_row_fit_interpolates():
    model = RecursiveLeastSquares().update([3, 4.5], 7.25)

    assert model.coef_ == [0, 0]
    assert model.predict_one([10, 20]) == 7.25


def test_update_time_is_quadratic():
    line_counts = []
    for feature_count in (20, 40):
        rows = np.random.default_rng(4).normal(size=(100, feature_count)).tolist()
        model = RecursiveLeastSquares().fit(rows, range(100))
        line_counts.append(
            count_executed_lines(lambda m=model, r=rows[0]: m.update(r, 1).coef_)
        )

    assert line_counts[1] < 4 * line_counts[0]


def test_memory_is_constant():
    model = RecursiveLeastSquares().fit(X, Y)
    size = len(pickle.dumps(model))

    update_all(model, X * 30, Y * 30)

    assert len(pickle.dumps(model)) == size


@pytest.mark.parametrize("is_fitted", [True, False])
@pytest.mark.parametrize(
    ("row", "target", "message"),
    [
        ([1, math.nan], 1, "column 1 is nan"),
        ([math.inf, 1], 1, "column 0 is inf"),
        ([1, 2], math.nan, "target is nan"),
        ([1, 2], -math.inf, "target is -inf"),
        ([1, None], 1, "column 1 is"),
        ([1, "2"], 1, "column 1 is"),
        ([1, 2], None, "y at row 0 is"),
        ([], 1, "has 0 (columns|values)"),
        ([1, 1e200], 1, "overflow"),
    ],
)
def test_invalid_reading_leaves_model_unchanged(is_fitted, row, target, message):
    model = RecursiveLeastSquares(0.9)
    if is_fitted:
        model.fit(FEATURES[:, :2], Y)
    state = pickle.dumps(model)

    with pytest.raises(ValueError, match=message):
        model.update(row, target)

    assert pickle.dumps(model) == state


@pytest.mark.parametrize("method", ["fit", "partial_fit"])
@pytest.mark.parametrize("value", [math.nan, 1e200, -math.inf])
def test_invalid_last_row_leaves_model_unchanged(method, value):
    model = RecursiveLeastSquares().fit(X, Y)
    state = pickle.dumps(model)

    with pytest.raises(ValueError, match="row 830"):
        getattr(model, method)(X * 10 + [[1, 2, 3, value]], Y * 10 + [1])

    assert pickle.dumps(model) == state


@pytest.mark.parametrize(
    ("row", "message"),
    [([1, 2], "has 2 values"), ([math.nan], "is nan"), ([1e308], "overflows")],
)
def test_predict_one_rejects_invalid_row(row, message):
    model = RecursiveLeastSquares().fit([1, 2], [0, 10])

    with pytest.raises(ValueError, match=message):
        model.predict_one(row)


@pytest.mark.parametrize("forgetting", [0, -0.5, 1.01, math.nan, "0.9", None])
def test_invalid_forgetting_raises(forgetting):
    with pytest.raises(linreg.ParameterError, match=r"^forgetting"):
        RecursiveLeastSquares(forgetting).update([1], 2)


def test_changing_fit_intercept_requires_fit():
    model = RecursiveLeastSquares().fit(X, Y).set_params(fit_intercept=False)

    with pytest.raises(linreg.ParameterError, match="fit_intercept has changed"):
        model.update(X[0], Y[0])

    assert model.fit(X, Y).intercept_ == 0


def test_unfitted_model_raises():
    with pytest.raises(linreg.NotFittedError):
        RecursiveLeastSquares().predict_one([1])


def test_records_are_matched_by_name():
    model = RecursiveLeastSquares().update({"a": 0, "b": 0}, 1)
    model.update({"b": 0, "a": 1}, 3).update({"b": 1, "a": 0}, 4)

    assert model.predict_one({"b": 1, "a": 2}) == pytest.approx(8)
    assert model.predict(pd.DataFrame({"b": [2], "a": [0]})) == pytest.approx([7])


def test_formula_model_updates_from_records():
    records = [{"x": x, "g": "abc"[i % 3], "y": Y[i]} for i, (x, *_) in enumerate(X)]
    expected = linreg.fit_formula("y ~ x * g", records)

    model = linreg.fit_formula("y ~ x * g", records[:20], RecursiveLeastSquares())
    update_all(model, records[20:], Y[20:])

    assert model.predict(records) == pytest.approx(expected.predict(records))


def test_pipeline_and_cross_validation():
    model = linreg.make_pipeline(linreg.StandardScaler(), RecursiveLeastSquares())
    expected = linreg.cross_val_score(LinearRegression(), X, Y)

    assert linreg.cross_val_score(model, X, Y) == pytest.approx(expected)
    assert base.clone(RecursiveLeastSquares(0.5)).forgetting == 0.5


@pytest.mark.parametrize("fit_intercept", [True, False])
def test_loaded_model_resumes_exactly(fit_intercept, tmp_path):
    model = RecursiveLeastSquares(0.9, fit_intercept).fit(X[:40], Y[:40])
    linreg.save(model, tmp_path / "model.json")

    restored = update_all(linreg.load(tmp_path / "model.json"), X[40:], Y[40:])

    assert linreg.dumps(restored) == linreg.dumps(update_all(model, X[40:], Y[40:]))


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("weight", ["0p0", "0p0"]),
        ("origins", [1, 0.5]),
        ("means", ["1p0"]),
        ("means", ["1p0", 2]),
        ("means", ["1p0", "1"]),
        ("means", ["1p0", "1p2000"]),
        ("means", ["1p0", "1p-99999999999"]),
        ("peaks", ["-1p0", "1p0"]),
        ("rows", [["-1p0", "1p0"]]),
        ("corrections", [["1p0"]]),
    ],
)
def test_load_rejects_invalid_field(field, value):
    document = json.loads(linreg.dumps(RecursiveLeastSquares().fit([1, 2], [3, 5])))
    document["model"]["factor"][field] = value
    document["checksum"] = compute_checksum(document["model"])

    with pytest.raises(ValueError, match=f"'{field}' is not valid"):
        linreg.loads(json.dumps(document))


def test_exported_python_matches_model():
    model = RecursiveLeastSquares(0.9).fit(X, Y)
    namespace = {}

    exec(linreg.export_python(model), namespace)

    assert list(map(namespace["predict"], X)) == model.predict(X)
