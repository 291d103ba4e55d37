"""Records, frames and short float types as X."""

import collections
from array import array

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import linreg
from linreg.data import adapters
from purematrix import Matrix
from tests.helpers.strategies import regression_problems

ROWS = [[3, 62], [1, 35], [2, 38], [3, 100]]
RECORDS = [{"rooms": rooms, "area": area} for rooms, area in ROWS]
RENTS = [798, 454, 615, 1474]

CELSIUS = np.array([18.3, 19.1, 20.7, 21.2, 22.9, 23.4])
TEMPERATURES = np.c_[CELSIUS, CELSIUS + 273.15].astype(np.float32)
TEMPERATURE_COLUMNS = {"celsius": TEMPERATURES[:, 0], "kelvin": TEMPERATURES[:, 1]}
READINGS = [3.1, 3.6, 4.0, 4.4, 5.1, 5.2]
FLOAT32_FACTORIES = {
    "array_rows": lambda: [array("f", row) for row in TEMPERATURES],
    "array_generator": lambda: (array("f", row) for row in TEMPERATURES),
    "memoryview_rows": lambda: [memoryview(array("f", row)) for row in TEMPERATURES],
    "matrix": lambda: Matrix(TEMPERATURES),
    "pandas": lambda: pd.DataFrame(TEMPERATURE_COLUMNS),
    "pandas_arrow": lambda: pd.DataFrame(TEMPERATURE_COLUMNS, dtype="float32[pyarrow]"),
    "polars": lambda: pl.DataFrame(TEMPERATURE_COLUMNS),
    "arrow": lambda: pa.table(TEMPERATURE_COLUMNS),
}


def make_scaled_pipeline():
    return linreg.make_pipeline(linreg.StandardScaler(), linreg.LinearRegression())


parametrize_models = pytest.mark.parametrize(
    "make_model", [linreg.LinearRegression, make_scaled_pipeline]
)


@given(regression_problems(ill_conditioned=False), st.permutations("abcdef"))
def test_records_equal_rows_in_first_key_order(problem, letters):
    X, y, _ = problem
    names = letters[: len(X[0])]
    records = [dict(zip(names, row)) for row in X]
    records[1:] = [dict(reversed(record.items())) for record in records[1:]]

    model = linreg.LinearRegression().fit(records, y)

    assert model.feature_names_in_ == names
    assert model.predict(X) == linreg.LinearRegression().fit(X, y).predict(X)


@parametrize_models
@pytest.mark.parametrize("index", range(4))
def test_key_missing_from_one_record_raises(make_model, index):
    records = [{**record, "pool": i % 2} for i, record in enumerate(RECORDS)]
    del records[index]["pool"]

    with pytest.raises(ValueError, match=f"row {max(index, 1)} .*'pool'"):
        make_model().fit(records, RENTS)


@parametrize_models
def test_new_key_in_partial_fit_raises(make_model):
    model = make_model().partial_fit(RECORDS, RENTS)

    with pytest.raises(ValueError, match="'pool'"):
        model.partial_fit([{**RECORDS[0], "pool": 1}], [900])


def test_prediction_ignores_other_keys():
    model = linreg.LinearRegression().fit(RECORDS, RENTS)

    assert model.predict([{"id": "a", **RECORDS[0]}]) == model.predict(ROWS[:1])


def test_record_for_unnamed_features_raises():
    with pytest.raises(ValueError, match="features have no names"):
        linreg.LinearRegression().fit(ROWS, RENTS).predict(RECORDS)


def test_merge_matches_features_by_name():
    reordered = [dict(reversed(record.items())) for record in RECORDS[2:]]
    first = linreg.LinearRegression().partial_fit(RECORDS[:2], RENTS[:2])

    first.merge(linreg.LinearRegression().partial_fit(reordered, RENTS[2:]))

    assert first.coef_ == linreg.LinearRegression().fit(RECORDS, RENTS).coef_


@parametrize_models
def test_unordered_records_reject_positional_rows(make_model, monkeypatch):
    monkeypatch.setattr(adapters, "HAS_ORDERED_DICTS", False)

    model = make_model().fit(RECORDS, RENTS)

    assert model.predict([{"area": 80, "rooms": 2}]) == pytest.approx([1165.006103])
    assert len(linreg.cross_val_score(model, RECORDS * 2, RENTS * 2, cv=2)) == 2
    for rows in ([[2, 80]], iter([(2, 80)]), np.array([[2, 80]]), [range(2)]):
        with pytest.raises(ValueError, match="unordered dicts"):
            model.predict(rows)
    with pytest.raises(ValueError, match="unordered dicts"):
        model.partial_fit([[2, 80]], [1000])


@pytest.mark.parametrize(
    "make_frame", [pd.DataFrame, pl.DataFrame, pa.Table.from_pylist]
)
def test_frames_are_read_by_rows(make_frame):
    frame = make_frame(RECORDS)

    model = linreg.LinearRegression().fit(frame, pa.array(RENTS))

    assert model.feature_names_in_ == ["rooms", "area"]
    assert model.predict([[2, 80]]) == pytest.approx([1165.006103])
    training, _ = linreg.train_test_split(frame, shuffle=False)
    assert model.predict(training).tolist() == model.predict(ROWS[:3])


@parametrize_models
@pytest.mark.parametrize("container", FLOAT32_FACTORIES)
def test_float32_rounding_is_recognized(make_model, container):
    X = FLOAT32_FACTORIES[container]()
    training, _ = linreg.train_test_split(FLOAT32_FACTORIES[container](), test_size=1)

    for rows, y in ((X, READINGS), (training, READINGS[:5])):
        with pytest.warns(UserWarning, match="redundant.*column 1"):
            make_model().fit(rows, y)


def test_named_tuples_and_structured_arrays_match_by_name():
    Row = collections.namedtuple("Row", "a b")
    Reversed = collections.namedtuple("Reversed", "b a")
    model = linreg.LinearRegression().fit(
        [Row(0, 0), Row(1, 0), Row(0, 1)], [0, 1, 100]
    )
    array = np.array([(0.0, 1.0)], dtype=[("b", float), ("a", float)])

    assert model.feature_names_in_ == ["a", "b"]
    assert model.predict(iter([Reversed(b=0, a=1)])) == pytest.approx([1])
    assert model.predict(array) == pytest.approx([1])
