"""`linreg fit --formula`, and the exchange of models with the library."""

import io
import json
import re
from pathlib import Path

import pandas as pd
import pytest
import statsmodels.formula.api as smf

import linreg
from tests.cli.linreg_command import (
    FLATS_CSV,
    LONG_CSV,
    SALES_CSV,
    fit_formula_csv,
    get_fit_values,
    run_expecting_error,
    run_successfully,
    write_csv,
)

pytestmark = pytest.mark.usefixtures("temporary_working_directory")

FLAT = {"district": "Hills", "rooms": 2, "area": 60, "distance": 6, "built": 2001}
FORMULAS = [
    "rent ~ .",
    "rent ~ district * area + log(distance)",
    "rent ~ poly(built, 3) + C(rooms) + I(area**2)",
    "rent ~ district + district:area - 1",
]


def read_flats():
    return pd.read_csv(io.StringIO(FLATS_CSV))


@pytest.mark.parametrize("formula", FORMULAS)
def test_command_and_library_exchange_models(formula):
    model = linreg.fit_formula(formula, read_flats())
    linreg.save(model, "library.json")
    expected = pytest.approx(model.predict(read_flats()).tolist())

    document = fit_formula_csv(FLATS_CSV, formula, "--save", "command.json")

    assert list(document["coefficients"]) == model.feature_names_in_
    assert get_fit_values(document) == pytest.approx(
        [150, model.intercept_, *model.coef_]
    )
    records = linreg.read_csv("data.csv")
    assert linreg.load("command.json").predict(records) == expected
    for path in ("command.json", "library.json"):
        rows = json.loads(run_successfully("predict", path, "data.csv", "--json"))
        assert [row["prediction"] for row in rows] == expected
        namespace = {}
        exec(run_successfully("export", path), namespace)
        assert list(map(namespace["predict"], records)) == expected


def test_model_without_formula_predicts_from_records():
    path = write_csv(FLATS_CSV)
    run_successfully("fit", path, "--target", "rent", "--save", "model.json")
    assignments = [f"{name}={value}" for name, value in FLAT.items()]

    output = run_successfully("predict", "model.json", *assignments)

    assert linreg.load("model.json").predict_one(FLAT) == float(output)


def test_weighted_fit_matches_statsmodels():
    frame = read_flats()
    expected = smf.wls("rent ~ district * area", frame, weights=frame["rooms"]).fit()
    options = ["--weights", "rooms", "--exclude", "built,distance"]

    document = fit_formula_csv(FLATS_CSV, "rent ~ . + district:area", *options)

    assert get_fit_values(document)[1:] == pytest.approx(list(expected.params))


@pytest.mark.parametrize("solver", ["normal", "robust", "quantile", "poisson"])
@pytest.mark.parametrize("option,value", [("--cv", 3), ("--test-size", 0.3)])
def test_scores_equal_those_of_precomputed_columns(solver, option, value):
    frame = read_flats()
    frame["product"] = frame["area"] * frame["rooms"]
    text = frame.to_csv(index=False)
    options = ["--solver", solver, option, value]
    expected = fit_formula_csv(text, "rent ~ area + product", *options)

    document = fit_formula_csv(text, "rent ~ area + area:rooms", *options)

    key = "cv" if option == "--cv" else "test"
    assert document[key] == expected[key]


def test_polynomial_basis_spans_all_blocks():
    frame = pd.read_csv(io.StringIO(LONG_CSV))
    model = linreg.fit_formula("y ~ poly(x, 2)", frame)

    document = fit_formula_csv(LONG_CSV, "y ~ poly(x, 2)")

    assert get_fit_values(document)[2:] == pytest.approx(model.coef_)


def test_dot_skips_identifier_unless_it_is_named():
    text = "id,x,note,y\n1,3,,2\n2,1,,5\n3,4,,4\n4,9,,8\n5,2,,3\n"

    skipping = fit_formula_csv(text, "y ~ .")
    naming = fit_formula_csv(text, "y ~ . + id")
    explicit = fit_formula_csv(text, "y ~ x")

    assert list(skipping["coefficients"]) == ["x"]
    assert list(skipping["columns_left_out"]) == ["id", "note"]
    assert list(naming["coefficients"]) == ["x", "id"]
    assert explicit["columns_left_out"] == {}


def test_formula_reads_formatted_file():
    text = "Sales report\n\n" + SALES_CSV.replace("revenue", "net revenue")

    document = fit_formula_csv(text, "`net revenue` ~ date + log(price)")

    assert list(document["coefficients"]) == ["date", "log(price)"]


def test_only_used_columns_exclude_rows():
    document = fit_formula_csv(FLATS_CSV + "Hills,,50,3,2000,800\n", "rent ~ area")

    assert document["rows_used"] == 151


@pytest.mark.parametrize(
    "formula,has_baseline", [("rent ~ district", True), ("rent ~ district - 1", False)]
)
def test_baseline_note_requires_baseline(formula, has_baseline):
    notes = fit_formula_csv(FLATS_CSV, formula)["notes"]

    assert ("The baseline of district is Centre." in notes) == has_baseline


@pytest.mark.parametrize(
    "formula,expected_pattern",
    [
        ("rent ~ area +", "character 14: expected a column name"),
        ("rent area", "character 6: expected '~'"),
        ("", "character 1: expected the name of the response"),
        ("log(rent) ~ area", "response must be a column name"),
        ("rent ~ Area", "character 8: .*did you mean 'area'"),
        ("price ~ area", "no column 'price'"),
        ("rent ~ log(district)", "needs numbers"),
        ("rent ~ log(rooms - 2)", r"data.csv, line 2: log\(rooms - 2\) is undefined"),
        ("rent ~ poly(log(rooms - 2), 2)", "data.csv, line 2: .* is undefined"),
        ("rent ~ C(area):C(built)", "limit is 2000"),
    ],
)
def test_invalid_formula_is_rejected(formula, expected_pattern):
    message = run_expecting_error("fit", write_csv(FLATS_CSV), "--formula", formula)

    assert re.search(expected_pattern, message)


def test_overflowing_product_is_located():
    path = write_csv("a,b,y\n1,2,3\n1e200,1e200,4\n2,5,1\n")

    message = run_expecting_error("fit", path, "--formula", "y ~ a:b")

    assert "line 3: a:b overflows the float range" in message


def test_undefined_term_is_located_before_any_output():
    fit_formula_csv(FLATS_CSV, "rent ~ log(area)", "--save", "model.json")
    Path("new.csv").write_text("area\n" + "50\n" * 5000 + "NA\n0\n")

    file_message = run_expecting_error("predict", "model.json", "new.csv")
    row_message = run_expecting_error("predict", "model.json", "area=0")

    assert "new.csv, line 5003: log(area) is undefined" in file_message
    assert "command line: log(area) is undefined" in row_message
