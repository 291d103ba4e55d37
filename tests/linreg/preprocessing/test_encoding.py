"""OneHotEncoder and PolynomialFeatures, against scikit-learn and in pipelines."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import preprocessing

import linreg
from linreg import OneHotEncoder, PolynomialFeatures
from tests.helpers.strategies import random_generators

RECORDS = [{"group": "abc"[i % 3], "x": i / 2, "floor": i % 2} for i in range(24)]
TARGETS = [record["x"] ** 2 + 5 * (record["group"] == "b") for record in RECORDS]


def make_model():
    return linreg.make_pipeline(
        OneHotEncoder(["group", 2]),
        PolynomialFeatures(),
        linreg.StandardScaler(),
        linreg.Ridge(1e-9),
    )


@given(st.lists(st.tuples(st.sampled_from("abcd"), st.sampled_from(["é", "Z", "z"]))))
def test_one_hot_matches_sklearn(rows):
    rows = [("a", "z"), ("b", "Z"), *rows]
    expected = preprocessing.OneHotEncoder(drop="first").fit_transform(rows).toarray()

    assert OneHotEncoder().fit_transform(iter(rows)) == expected.tolist()


@given(random_generators, st.integers(1, 5), st.integers(1, 4), st.booleans())
def test_polynomial_features_match_sklearn(rng, width, degree, interaction_only):
    X = rng.normal(size=(5, width))
    reference = preprocessing.PolynomialFeatures(
        degree, interaction_only=interaction_only, include_bias=False
    )

    transformer = PolynomialFeatures(degree, interaction_only)

    np.testing.assert_allclose(transformer.fit_transform(X), reference.fit_transform(X))
    assert transformer.get_feature_names_out() == list(
        reference.get_feature_names_out()
    )


def test_selected_numeric_column_is_encoded():
    encoder = OneHotEncoder(["group", "floor"]).fit(pd.DataFrame(RECORDS))

    assert encoder.get_feature_names_out() == ["group=b", "group=c", "x", "floor=1"]
    assert encoder.transform([{"floor": 1.0, "x": 2, "group": "c"}]) == [[0, 1, 2, 1]]


@pytest.mark.parametrize(
    ("transformer", "X", "message"),
    [
        (OneHotEncoder(), [["a"], [None]], "row 1, column 'x0' is None"),
        (OneHotEncoder(), [["a"], [1]], "mixes text"),
        (OneHotEncoder(), [["1"], ["2.5"]], "numbers as text"),
        (OneHotEncoder(), [[f"id{i}"] for i in range(2002)], "'x0' gives 2001"),
        (OneHotEncoder("group"), RECORDS, "columns must be a list"),
        (OneHotEncoder(["size"]), RECORDS, "'size', which is not a column"),
        (OneHotEncoder(["floor"]), RECORDS, "column 'group' is 'a', not a number"),
        (PolynomialFeatures(0), [[1]], "degree must be from 1"),
        (PolynomialFeatures(50), [[1] * 2000], "limit of 2000"),
        (PolynomialFeatures(), [[1], [1e200]], "row 1: x0\\^2 .* overflows"),
    ],
)
def test_invalid_input_raises(transformer, X, message):
    with pytest.raises(ValueError, match=message):
        transformer.fit_transform(X)


def test_failed_fit_preserves_state():
    encoder = OneHotEncoder().fit(RECORDS)
    before = linreg.dumps(encoder)

    with pytest.raises(ValueError):
        encoder.fit([["a"], [1]])

    assert linreg.dumps(encoder) == before


def test_pipeline_is_saved_and_exported():
    model = make_model().fit(RECORDS, TARGETS)
    expected = model.predict(RECORDS)
    namespace = {}

    loaded = linreg.loads(linreg.dumps(model))
    exec(linreg.export_python(loaded), namespace)

    assert expected == pytest.approx(TARGETS, abs=1e-6)
    assert loaded.predict(RECORDS) == expected
    assert list(map(namespace["predict"], RECORDS)) == expected
    assert namespace["predict"](["a", 0.0, 0]) == model.predict_one(["a", 0.0, 0])


def test_pipeline_is_cross_validated():
    scores = linreg.cross_val_score(
        make_model(), RECORDS, TARGETS, cv=4, random_state=1
    )

    assert scores == pytest.approx([1] * 4)


def test_model_after_encoder_keeps_feature_groups():
    model = linreg.make_pipeline(
        OneHotEncoder(), linreg.StandardScaler(), linreg.Ridge()
    )

    loaded = linreg.loads(linreg.dumps(model.fit(RECORDS, TARGETS)))

    expected = [("group", [0, 1]), ("x", [2]), ("floor", [3])]
    assert loaded[-1].schema_.get_feature_groups() == expected


@given(st.text(), st.text(min_size=1))
def test_exported_names_and_levels_stay_text(name, level):
    records = [{name: "a" + level}, {name: "b" + level}]
    model = linreg.make_pipeline(OneHotEncoder(), linreg.Ridge(0)).fit(records, [1, 2])
    namespace = {}

    exec(linreg.export_python(model).encode("ascii"), namespace)

    assert list(map(namespace["predict"], records)) == [1, 2]


def test_cross_validation_accepts_level_of_one_fold():
    X = [[level, i] for i, level in enumerate("ababababar")]
    y = [2 * i + (level == "b") for level, i in X]
    pipeline = linreg.make_pipeline(OneHotEncoder(), linreg.Ridge(alpha=1e-9))

    assert linreg.cross_val_score(pipeline, X, y) == pytest.approx([1] * 5)
