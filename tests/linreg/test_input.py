"""Accepted containers, matching of columns by name, and rejection of invalid data."""

import pickle
from array import array
from decimal import Decimal
from math import inf, nan

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from linreg import (
    GradientDescentRegressor,
    Lasso,
    LinearRegression,
    LogisticRegression,
    Ridge,
    StandardScaler,
    make_pipeline,
)
from purematrix import Matrix
from tests.helpers.datasets import (
    FEATURES,
    LABELS,
    RENT_FEATURES,
    RENT_TARGETS,
    ROW_COUNT,
    TARGETS,
)


def iterate_in_reused_buffer(rows):
    """Yield the same list for every row, overwritten in place."""
    buffer = []
    for row in rows:
        buffer[:] = row
        yield buffer


ROW_CONVERTERS = {
    "matrix": Matrix,
    "exact_matrix": lambda rows: Matrix(rows).exact(),
    "ndarray": np.array,
    "iterators": lambda rows: map(iter, rows),
    "reused_buffer": iterate_in_reused_buffer,
    "decimal_and_int8": lambda rows: [[Decimal(a), np.int8(b)] for a, b in rows],
    "arrays": lambda rows: [array("d", row) for row in rows],
}

# The arguments of fit, and the expected message.
INVALID_TRAINING_DATA = [
    (([], []), "no rows"),
    (([[]], [1]), "0 columns"),
    ((None, [1]), "not NoneType"),
    (("12", [1, 2]), "not str"),
    (([[1, 2], [3]], [1, 2]), "row 1 of X has 1 values"),
    (([[1, 2], [3, nan]], [1, 2]), "row 1, column 1 is nan"),
    (([[1, 2], [3, "4"]], [1, 2]), "row 1, column 1 is '4', not a number"),
    (([[1, 2], [3, 4j]], [1, 2]), "row 1, column 1 is 4j"),
    (([[1, 2], [3, None]], [1, 2]), "row 1, column 1 is None"),
    (([[1, 2]] * 5000 + [[inf, 1]], [1] * 5001), "row 5000, column 0 is inf"),
    (([[1, 2], [3, 4]], [1]), "X has 2 rows, but y has 1"),
    (([[1, 2]] * 4096, [1] * 9000), "X has 4096 rows, but y has 9000"),
    (([[1, 2], [3, 4]], [1, nan]), "y at row 1 is nan"),
    (([[1, 2], [3, 4]], [[1], [3, 4]]), "one value per row"),
    (([[1, 2], [3, 4]], ["cat", "dog"]), "classification"),
    (([[1, 2], [3, 4]], [1, 2], [1, -1]), "sample_weight at row 1 is -1"),
    (([[1, 2], [3, 4]], [1, 2], [1]), "sample_weight has 1"),
]


@pytest.fixture
def rent_model():
    return LinearRegression().fit(RENT_FEATURES, RENT_TARGETS)


@pytest.mark.parametrize("container", ROW_CONVERTERS)
def test_fit_accepts_container(container, rent_model):
    X = ROW_CONVERTERS[container](RENT_FEATURES)

    model = LinearRegression().fit(X, Matrix.column(RENT_TARGETS))

    assert model.coef_ == rent_model.coef_


def test_dict_rows_are_matched_by_key(rent_model):
    records = [{"rooms": rooms, "area": area} for rooms, area in RENT_FEATURES]
    target_column = np.array(RENT_TARGETS)[:, None]
    model = LinearRegression().fit(records, target_column)

    predictions = model.predict([{"area": 80, "rooms": 2}])

    assert predictions == pytest.approx(rent_model.predict([[2, 80]]))


def test_float32_rows_give_double_predictions(rent_model):
    assert type(rent_model.predict([np.float32([2, 80])])[0]) is float
    assert rent_model.predict(np.float32(RENT_FEATURES)).dtype == np.float64


@pytest.mark.parametrize(("arguments", "message"), INVALID_TRAINING_DATA)
@pytest.mark.parametrize(
    "estimator", [LinearRegression, GradientDescentRegressor, Lasso]
)
def test_invalid_data_raises_and_preserves_state(arguments, message, estimator):
    model = estimator().fit(RENT_FEATURES, RENT_TARGETS)
    original_state = pickle.dumps(model)

    with pytest.raises(ValueError, match=message):
        model.fit(*arguments)
    with pytest.raises(ValueError):
        model.partial_fit(*arguments)

    assert pickle.dumps(model) == original_state


def test_fit_rejects_all_zero_weights(rent_model):
    with pytest.raises(ValueError, match="every sample_weight is 0"):
        rent_model.fit(RENT_FEATURES, RENT_TARGETS, [0] * 10)


def test_fit_rejects_too_many_features(rent_model):
    with pytest.raises(ValueError, match="1 to 2000"):
        rent_model.fit([[1] * 2001], [1])


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ([[1, 2, 3]], "3 values, but the model was fitted on 2"),
        ([2, 80], r"write one row as \[\["),
        ([[2, 80], [2, nan]], "row 1, column 1"),
    ],
)
def test_predict_rejects_invalid_rows(X, message, rent_model):
    with pytest.raises(ValueError, match=message):
        rent_model.predict(X)


class TestDataFrameColumns:
    @pytest.fixture(params=[list("abcd"), [0, 1, 2, 3]], ids=["str", "int"])
    def names(self, request):
        return request.param

    @pytest.fixture
    def frame(self, names):
        return pd.DataFrame(FEATURES, columns=names, index=np.arange(ROW_COUNT)[::-1])

    @pytest.fixture(
        params=[
            Ridge(),
            LogisticRegression(),
            make_pipeline(StandardScaler(), Lasso(0.1)),
        ],
        ids=["ridge", "logistic", "pipeline"],
    )
    def estimator(self, request):
        return request.param

    @pytest.fixture
    def y(self, estimator, frame):
        values = LABELS if isinstance(estimator, LogisticRegression) else TARGETS
        return pd.Series(values, index=frame.index)

    @pytest.fixture
    def model(self, estimator, frame, y):
        return clone(estimator).fit(frame, y)

    def test_fit_records_names(self, model, names):
        expected = list(map(str, names))

        assert model.feature_names_in_ == expected
        assert model.summary().names[1:] == expected

    def test_predict_matches_columns_by_name(self, model, frame, y, names):
        expected = clone(model).fit(FEATURES, y.tolist()).predict(FEATURES).tolist()
        reordered = frame[names[::-1]]
        series_rows = [row for _, row in reordered.iterrows()]

        assert model.predict(reordered).tolist() == expected
        assert model.predict(reordered.assign(extra="text")).tolist() == expected
        assert model.predict(series_rows) == expected
        assert model.predict(FEATURES).tolist() == expected

    def test_predict_rejects_missing_column(self, model, frame, names):
        with pytest.raises(ValueError, match=f"no column named '{names[0]}'"):
            model.predict(frame[names[1:]])

    def test_fit_rejects_missing_value(self, model, frame, y, names):
        incomplete = frame.astype("Float64").shift()

        with pytest.raises(ValueError, match=f"row 0, column '{names[0]}' is <NA>"):
            model.fit(incomplete, y)


def test_huge_int_among_floats_is_located():
    with pytest.raises(ValueError, match="row 1, column 0 is outside the float range"):
        LinearRegression().fit([[0.5], [10**400], [2.5]], [1, 2, 3])
