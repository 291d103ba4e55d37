"""Typed columns, their encoding as features, and the schema of a fitted estimator."""

import pytest

from linreg import LinearRegression
from linreg.data import CategoryColumn, Column, DateColumn, NumberColumn, Schema
from tests.helpers.datasets import (
    RENT_FEATURES,
    RENT_TARGETS,
    SAMPLE_FEATURE_NAMES,
    SAMPLE_MODEL_FACTORIES,
    fit_sample_model,
    make_sample_data,
)

CITIES = ["Oslo", "Bern", "Rome"]  # unsorted: the baseline level is the first one


@pytest.fixture
def columns():
    return [NumberColumn("area"), CategoryColumn("city", CITIES), DateColumn("listed")]


@pytest.mark.parametrize(
    ("column", "name", "kind", "feature_names"),
    [
        (NumberColumn("area"), "area", "number", ["area"]),
        (NumberColumn("price", unit="$"), "price", "number", ["price"]),
        (DateColumn("listed"), "listed", "date", ["listed"]),
        (DateColumn("sold", order="mdy"), "sold", "date", ["sold"]),
        (
            CategoryColumn("city", CITIES),
            "city",
            "category",
            ["city=Bern", "city=Rome"],
        ),
    ],
)
def test_column_fields(column, name, kind, feature_names):
    assert isinstance(column, Column)
    assert column.name == name
    assert column.kind == kind
    assert column.feature_names == feature_names


def test_number_column_encodes_values_unchanged():
    values = [62, -0.5, 10**30 + 1]

    assert NumberColumn("area").encode(values) == [values]


def test_date_column_encodes_day_counts_unchanged():
    days_since_1970 = [0, 19_000, 2.5]

    assert DateColumn("listed").encode(days_since_1970) == [days_since_1970]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["Rome", "Oslo", "Bern", "Rome"], [[0, 0, 1, 0], [1, 0, 0, 1]]),
        (["Oslo", "Oslo"], [[0, 0], [0, 0]]),
        (["Rome"], [[0], [1]]),
    ],
    ids=["all_levels", "baseline_only", "last_level_only"],
)
def test_category_column_encodes_indicators(values, expected):
    assert CategoryColumn("city", CITIES).encode(values) == expected


@pytest.mark.parametrize("level", ["Paris", "rome", "Rome "])
def test_category_column_rejects_unknown_level(level):
    column = CategoryColumn("city", CITIES)

    with pytest.raises(ValueError, match=level) as error_info:
        column.encode(["Oslo", level])

    assert "city" in str(error_info.value)


def test_schema_without_names():
    schema = Schema(2)

    assert schema.feature_count == 2
    assert schema.feature_names is None
    assert schema.columns is None
    assert schema.target_name is None
    assert schema.get_feature_labels() == ["x0", "x1"]


def test_schema_with_names():
    schema = Schema(2, ["rooms", "area"])

    assert schema.feature_count == 2
    assert schema.feature_names == ["rooms", "area"]
    assert schema.columns is None
    assert schema.get_feature_labels() == ["rooms", "area"]


@pytest.mark.parametrize(
    ("feature_names", "expected"),
    [(None, ["x0", "x1"]), (["rooms", "area"], ["rooms", "area"])],
)
def test_input_columns_default_to_numbers(feature_names, expected):
    input_columns = Schema(2, feature_names).get_input_columns()

    assert [column.name for column in input_columns] == expected
    assert all(isinstance(column, NumberColumn) for column in input_columns)


def test_schema_from_columns(columns):
    schema = Schema.from_columns(columns, "rent")

    assert schema.feature_count == 4
    assert schema.feature_names == ["area", "city=Bern", "city=Rome", "listed"]
    assert schema.get_feature_labels() == schema.feature_names
    assert schema.columns == columns
    assert schema.get_input_columns() == columns
    assert schema.target_name == "rent"


def test_schema_encodes_columns_in_order(columns):
    schema = Schema.from_columns(columns, "rent")

    features = schema.encode([[62, 35.5, 80], ["Rome", "Oslo", "Bern"], [10, 20, 30]])

    assert features == [[62, 35.5, 80], [0, 0, 1], [1, 0, 0], [10, 20, 30]]


def test_schema_without_columns_encodes_values_unchanged():
    assert Schema(2).encode([[3, 1], [62, 35.5]]) == [[3, 1], [62, 35.5]]


def test_fit_records_schema_of_unnamed_rows():
    model = LinearRegression().fit(RENT_FEATURES, RENT_TARGETS)

    assert model.schema_.feature_count == 2
    assert model.schema_.feature_names is None


@pytest.mark.parametrize("kind", SAMPLE_MODEL_FACTORIES)
def test_fit_records_schema_of_named_rows(kind):
    X, _ = make_sample_data(kind)
    feature_count = len(X[0])

    schema = fit_sample_model(kind).schema_

    assert schema.feature_count == feature_count
    assert schema.feature_names == SAMPLE_FEATURE_NAMES[:feature_count]
