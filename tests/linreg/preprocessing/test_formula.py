"""Formulas: coding against statsmodels, syntax errors, and the fitted model's uses."""

import contextlib
import datetime
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sklearn.model_selection
import statsmodels.formula.api as smf
from formulaic import model_matrix
from hypothesis import given
from hypothesis import strategies as st

import linreg
from linreg import FormulaError, fit_formula
from tests.helpers.strategies import random_generators

FORMULA = "y ~ g*a + C(k) + log(b) + poly(a + b, 2):h + I(-a**2 / (sqrt(b) + exp(1)))"
TERMS = "a b g h C(k) g:h a:g a:b a:g:h g:h:C(k) g*h a*g (a+b):h log(b) I(a**2)".split()


def make_frame(rng, row_count=120):
    index = rng.permutation(row_count)
    return pd.DataFrame(
        {
            "a": rng.normal(size=row_count),
            "b": rng.uniform(1, 9, row_count),
            "g": np.array(["p", "q", "r"])[index % 3],
            "h": np.array(["u", "v"])[index // 3 % 2],
            "k": np.array([4, 10])[index // 6 % 2],
            "y": rng.normal(size=row_count),
        }
    )


FRAME = make_frame(np.random.default_rng(0))
RECORDS = FRAME.to_dict("records")


def convert_patsy_name(name):
    for old, new in [
        ("[T.", "="),
        ("[", "="),
        ("]", ""),
        ("C(k)", "k"),
        (" ** ", "**"),
    ]:
        name = name.replace(old, new)
    return name.replace("np.log", "log")


def load_exported(model):
    namespace = {}
    exec(linreg.export_python(model), namespace)
    return namespace


@given(
    rng=random_generators,
    terms=st.lists(st.sampled_from(TERMS), min_size=1, max_size=4),
    suffix=st.sampled_from(["", " - 1", " + 0"]),
)
def test_coefficients_match_statsmodels(rng, terms, suffix):
    frame = make_frame(rng)
    formula = "y ~ " + " + ".join(terms) + suffix
    weights = rng.uniform(1, 2, len(frame))
    expected = smf.wls(formula.replace("log", "np.log"), frame, weights=weights).fit()

    model = fit_formula(formula, frame, sample_weight=weights)

    assert model.predict(frame) == pytest.approx(expected.fittedvalues, abs=1e-8)
    assert len(model.summary().coef) == len(expected.params)
    assert model.summary().r2 == pytest.approx(expected.rsquared, abs=1e-8)
    if "g:h:C(k)" not in terms:  # where equivalent codings differ in their merge order
        coefficients = dict(zip(model.feature_names_in_, model.coef_))
        for name, value in expected.params.drop("Intercept", errors="ignore").items():
            assert coefficients[convert_patsy_name(name)] == pytest.approx(
                value, abs=1e-8
            )


@given(random_generators, st.integers(1, 6))
def test_poly_matches_formulaic(rng, degree):
    frame = make_frame(rng)
    expected = model_matrix(f"poly(b, {degree}) - 1", frame).to_numpy()

    schema = fit_formula(f"y ~ poly(b, {degree})", frame).schema_

    features = np.transpose(schema.encode([frame["b"].tolist()]))
    np.testing.assert_allclose(features, expected, atol=1e-10)


def test_poly_is_accurate_on_timestamps():
    records = [{"t": 1_800_000_000 + 60 * i, "y": i**5} for i in range(20)]

    model = fit_formula("y ~ poly(t, 5)", records)

    assert model.predict_one({"t": 1_800_001_200}) == pytest.approx(20**5, rel=1e-12)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("y ~ . - a - k", ["b", "g=q", "g=r", "h=v"]),
        ("y ~ a:b + b + b:a", ["b", "a:b"]),
        ("y ~ a*b - a:b", ["a", "b"]),
        ("y ~ . - g - h - a - b + C(k)", ["k=10"]),
        ("y~-1+h", ["h=u", "h=v"]),
        ("`y` ~ I(`a`^2+1e-3)", ["I(a**2 + 1e-3)"]),
    ],
)
def test_feature_names(formula, expected):
    assert fit_formula(formula, RECORDS).feature_names_in_ == expected


def test_names_with_symbols():
    records = [{"größe": i, "rent (€)": 2 * i, "x.y": i % 2} for i in range(4)]

    model = fit_formula("`rent (€)` ~ größe + x.y", records)

    assert model.coef_ == [2, 0]


@pytest.mark.parametrize(
    ("formula", "position", "message"),
    [
        ("y a", 2, "expected '~'"),
        ("~ a", 0, "response"),
        ("log(y) ~ a", 0, "must be a column name"),
        ("y ~ a +", 7, "found the end"),
        ("y ~ (a + b", 10, "expected '\\)'"),
        ("y ~ a b", 6, "backquotes"),
        ("y ~ a**2", 5, "I\\(a\\*\\*2\\)"),
        ("y ~ A", 4, "did you mean 'a'"),
        ("y ~ a + y", 8, "response"),
        ("y ~ `a", 4, "not closed"),
        ("y ~ 2", 4, "0 or 1"),
        ("y ~ C(k) + k:a", 11, "only one type"),
        ("y ~ 1", 5, "needs a term"),
        ("y ~ log(g)", 4, "categorical"),
        ("y ~ I(3)", 4, "uses no column"),
        ("y ~ poly(a, 99)", 12, "degree from 1 to 20"),
        ("y ~ __import__(a)", 4, "unknown function"),
        ("y ~ a; b", 5, "unexpected character"),
        ("y ~ " + "(" * 1000, 16, "nest deeper"),
    ],
)
def test_invalid_formula_gives_position(formula, position, message):
    with pytest.raises(FormulaError, match=message) as error_info:
        fit_formula(formula, RECORDS)

    assert pickle.loads(pickle.dumps(error_info.value)).position == position


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(
    st.lists(st.sampled_from([*"abgk.01+-*:(), ", "I(", "C(", "log(", "poly(", "**"]))
)
def test_any_text_fits_or_raises_value_error(tokens):
    with contextlib.suppress(ValueError):
        model = fit_formula("y ~ " + "".join(tokens), RECORDS)
        assert len(model.predict(RECORDS)) == len(RECORDS)


@pytest.mark.parametrize(
    "formula", ["y ~ .*.*.", "y ~ " + "*".join(f"x{j}" for j in range(40)), "y ~ u:v"]
)
def test_expansion_limit(formula):
    numbers = {f"x{j}": j for j in range(40)}
    records = [{**numbers, "u": f"u{i}", "v": f"v{i}", "y": i} for i in range(100)]

    with pytest.raises(ValueError, match="limit"):
        fit_formula(formula, records)


@pytest.mark.parametrize(
    ("formula", "values", "message"),
    [
        ("y ~ log(x)", [1, None, 2, 0], "row 3: log\\(x\\) is undefined .* x = 0"),
        ("y ~ I(x**0.5)", [1, -1, 2, 3], "row 1: .* x = -1"),
        ("y ~ I(x**999999999)", [1, 1, 2, 3], "row 2: .* overflows"),
        ("y ~ x", [1, "n/a", 2, 3], "mixes text"),
        ("y ~ x", ["1.5", "2", "", "4"], "numbers as text"),
        ("y ~ poly(x, 2)", [1, 2, 1, 2], "more than 2 distinct values"),
        ("y ~ x", [None] * 4, "every record"),
    ],
)
@pytest.mark.filterwarnings("ignore:excluded")
def test_invalid_data_raises(formula, values, message):
    with pytest.raises(ValueError, match=message):
        fit_formula(formula, [{"x": x, "y": i} for i, x in enumerate(values)])


def test_incomplete_records_are_excluded_with_warning():
    frame = FRAME.assign(g=FRAME["g"].mask(FRAME.index < 2), a=np.nan, w=FRAME["b"])
    expected = fit_formula("y ~ g + b", FRAME[2:], sample_weight=FRAME["b"][2:])

    with pytest.warns(UserWarning, match="excluded 2 of 120 records .*'g' 2"):
        model = fit_formula("y ~ g + b", frame, sample_weight="w")

    assert model.coef_ == expected.coef_


def test_containers_agree():
    model = fit_formula(FORMULA, iter(RECORDS))

    expected = model.predict(RECORDS)

    assert model.predict(iter(RECORDS)) == expected
    assert model.predict(FRAME).tolist() == expected
    assert model.predict(pl.DataFrame(RECORDS)).tolist() == expected
    assert model.predict_one(FRAME.iloc[3]) == expected[3]


def test_invalid_prediction_input_raises():
    model = fit_formula("y ~ log(b) + g", RECORDS)

    with pytest.raises(ValueError, match="come from a formula"):
        model.predict([[2, 0, 1]])
    with pytest.raises(ValueError, match="row 1, column 'g': unknown level 'z'"):
        model.predict([{"b": 1, "g": "p"}, {"b": 1, "g": "z"}])
    with pytest.raises(ValueError, match="no column named 'g'"):
        model.predict_one({"b": 1})


@pytest.mark.parametrize(
    "estimator",
    [
        None,
        linreg.Ridge("cv"),
        linreg.make_pipeline(linreg.StandardScaler(), linreg.Lasso(0.01)),
    ],
)
def test_loaded_and_exported_models_take_records(estimator):
    model = fit_formula(FORMULA, RECORDS, estimator)
    expected = model.predict(RECORDS)

    loaded = linreg.loads(linreg.dumps(model))

    assert loaded.predict(RECORDS) == expected
    assert str(loaded.summary()) == str(model.summary())
    exported = list(map(load_exported(loaded)["predict"], RECORDS))
    assert exported == pytest.approx(expected, rel=1e-11)


def test_classifier_takes_text_response():
    model = fit_formula("h ~ a + g", RECORDS, linreg.LogisticRegression())

    assert model.predict_one(RECORDS[0]) in model.classes_ == ["u", "v"]


def test_dates_are_days():
    start = datetime.date(2024, 2, 27)
    records = [{"day": start + datetime.timedelta(i), "y": 3 * i} for i in range(5)]

    model = fit_formula("y ~ day", records)

    for value in (datetime.date(2024, 3, 8), "2024-03-08", 19790):
        assert model.predict_one({"day": value}) == 30
        assert load_exported(model)["predict"]({"day": value}) == 30
    assert model.predict_one(
        {"day": datetime.datetime(2024, 3, 8, 8)}
    ) == pytest.approx(31)


def test_cross_validation_and_partial_fit_keep_terms():
    formula = "y ~ g*a + log(b)"
    y = FRAME["y"].tolist()
    model = fit_formula(formula, RECORDS)
    features = np.transpose(
        model.schema_.encode([FRAME[name].tolist() for name in "abg"])
    )
    expected = linreg.cross_val_score(linreg.LinearRegression(), features, y)

    streamed = fit_formula(formula, RECORDS[:50]).partial_fit(RECORDS[50:], y[50:])

    assert linreg.cross_val_score(model, RECORDS, y) == pytest.approx(expected)
    assert streamed.coef_ == pytest.approx(model.coef_)


@pytest.mark.parametrize(
    ("formula", "first_values", "second_values"),
    [("y ~ poly(x, 2)", [0, 1, 2, 3], [7, 8, 9, 11]), ("y ~ x", "azaz", "bzbz")],
)
def test_merge_rejects_different_encodings(formula, first_values, second_values):
    first, second = [
        fit_formula(formula, [{"x": x, "y": i * i} for i, x in enumerate(values)])
        for values in (first_values, second_values)
    ]

    with pytest.raises(ValueError, match="encode .* differently"):
        first.merge(second)


@pytest.mark.parametrize("is_scaled", [False, True])
def test_fit_and_clone_keep_terms(is_scaled):
    frame = make_frame(np.random.default_rng(1))
    estimator = linreg.LinearRegression()
    if is_scaled:
        estimator = linreg.make_pipeline(linreg.StandardScaler(), estimator)
    model = fit_formula("y ~ a*g", frame, estimator)
    expected = model.predict(frame)

    scores = sklearn.model_selection.cross_val_score(model, frame, frame.y)

    assert scores == pytest.approx(linreg.cross_val_score(model, frame, frame.y))
    assert model.fit(frame, frame.y).predict(frame) == pytest.approx(expected)
    assert fit_formula("y ~ b", frame, model).feature_names_in_ == ["b"]


def test_categorical_dtype_sets_level_order():
    levels = pd.Categorical([1, 2, 3] * 2, categories=[3, 9, 1, 2])
    frame = pd.DataFrame({"z": levels, "y": [0, 10, 0] * 2})

    model = fit_formula("y ~ z", frame)

    assert model.feature_names_in_ == ["z=1", "z=2"]
    assert model.predict_one({"z": 2}) == pytest.approx(10)
    encoder = linreg.OneHotEncoder().fit(frame[["z"]])
    assert encoder.get_feature_names_out() == ["z=1", "z=2"]


def test_booleans_are_levels_outside_arithmetic():
    records = [{"f": flag, "y": 10 - 3 * flag} for flag in [False, True] * 2]

    assert fit_formula("y ~ 0 + f", records).coef_ == pytest.approx([10, 7])
    assert fit_formula("y ~ I(2*f)", records).coef_ == pytest.approx([-1.5])


def test_datetime64_equals_date():
    records = [{"t": np.datetime64(f"2020-01-0{day}"), "y": day} for day in (1, 2, 4)]

    model = fit_formula("y ~ t", records)

    assert model.predict_one({"t": datetime.date(2020, 1, 9)}) == pytest.approx(9)
