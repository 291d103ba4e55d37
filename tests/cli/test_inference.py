"""Intervals, tests and row diagnostics of the command, compared with statsmodels."""

import io
import json
import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

from tests.cli.linreg_command import (
    FLATS_CSV,
    LONG_ROWS,
    fit_csv,
    fit_formula_csv,
    run_expecting_error,
    run_successfully,
    write_csv,
)
from tests.helpers.environment import ROOT, run_python

pytestmark = pytest.mark.usefixtures("temporary_working_directory")

FLATS = pd.read_csv(io.StringIO(FLATS_CSV))
FORMULA = "rent ~ district + area + distance + area:distance"


def assert_close(actual, expected):
    np.testing.assert_allclose(actual, expected, rtol=1e-8)


def get_field(document, field):
    """Return a field of each coefficient, starting with the intercept."""
    return [document[f"intercept_{field}"], *document[field].values()]


@pytest.mark.parametrize("cov_type", [None, "HC0", "HC1", "HC2", "HC3"])
def test_intervals_and_term_tests(cov_type):
    expected = smf.ols(FORMULA, FLATS).fit(cov_type=cov_type or "nonrobust")
    expected_test = expected.wald_test_terms(scalar=True).table.loc["district"]
    options = ["--cov-type", cov_type] if cov_type else []

    document = fit_formula_csv(FLATS_CSV, FORMULA, *options)

    assert_close(get_field(document, "conf_int"), expected.conf_int())
    assert_close(document["rss"], expected.ssr)
    assert document["df_resid"] == expected.df_resid
    assert document.get("cov_type") == cov_type
    assert_close(document["term_tests"]["district"]["p"], expected_test["pvalue"])


def test_odds_ratios():
    frame = FLATS.assign(rent=(FLATS["rent"] > 900).astype(int))
    expected = smf.logit("rent ~ area", frame).fit(disp=False)

    document = fit_formula_csv(frame.to_csv(index=False), "rent ~ area")

    assert_close(get_field(document, "odds_ratios"), np.exp(expected.params))
    assert_close(get_field(document, "ratio_conf_int"), np.exp(expected.conf_int()))


@pytest.mark.parametrize(
    "full,reduced,options",
    [
        (FORMULA, "rent ~ area", []),
        ("rent ~ C(rooms) + area", "rent ~ rooms + area", ["--assume-nested"]),
    ],
)
def test_nested_models_use_same_rows(full, reduced, options):
    models = [smf.ols(formula, FLATS).fit() for formula in (reduced, full)]
    expected = sm.stats.anova_lm(*models).iloc[1]
    text = FLATS_CSV + "Hills,,50,,2000,5000\n"

    test = fit_formula_csv(text, full, "--compare", reduced, *options)["anova"]

    assert_close([test["f"], test["p"]], [expected["F"], expected["Pr(>F)"]])


def test_comparison_uses_training_rows_and_weights():
    options = ["--weights", "rooms", "--test-size", 0.2]

    document = fit_csv(FLATS_CSV, "rent", "--compare", "rent ~ . - district", *options)

    expected = document["term_tests"]["district"]["statistic"]
    assert_close(document["anova"]["f"], expected)


@pytest.mark.parametrize(
    "reduced,options,expected_pattern",
    [
        ("rent ~ rooms", [], "--compare: .*model lacks.*--assume-nested"),
        ("rent ~ .", [], "--compare: .*fewer"),
        ("built ~ area", [], "--compare must have the response 'rent'"),
        ("rent ~ area +", [], "--compare: formula, character 14"),
        ("rent ~ area", ["--solver", "robust"], "--compare requires least squares"),
        ("rent ~ area", ["--alpha", 1], "--compare: .*penalized"),
        ("rent ~ area", ["--cov-type", "HC3"], "--compare .*--cov-type"),
    ],
)
def test_invalid_comparison_is_rejected(reduced, options, expected_pattern):
    arguments = ["--formula", "rent ~ area + distance", "--compare", reduced, *options]

    message = run_expecting_error("fit", write_csv(FLATS_CSV), *arguments)

    assert re.search(expected_pattern, message)


def test_row_diagnostics_have_line_numbers():
    fit = smf.ols(FORMULA, FLATS).fit()
    expected = fit.get_influence().summary_frame()
    text = FLATS_CSV.replace("\n", "\nHills,2,NA,1,2000,900\n", 1)
    expected.index += 3  # The header and the incomplete row precede the first row.
    expected_lines = list(expected["cooks_d"].nlargest(6).index)

    document = fit_formula_csv(text, FORMULA, "--residuals", "rows.csv")
    output = run_successfully("fit", "data.csv", "--formula", FORMULA)

    rows = pd.read_csv("rows.csv")
    assert list(rows["line"]) == list(expected.index)
    assert_close(rows["residual"], fit.resid)
    assert_close(rows["leverage"], expected["hat_diag"])
    assert_close(rows["studentized_external"], expected["student_resid"])
    assert_close(rows["cooks_distance"], expected["cooks_d"])
    assert [row["line"] for row in document["influential_rows"]] == expected_lines
    assert list(map(int, re.findall(r"line (\d+) \(", output))) == expected_lines


def test_large_file_is_searched_on_request():
    text = "x,y\n" + LONG_ROWS * 3 + "4000,500\n"

    default = fit_csv(text, "y")
    requested = fit_csv(text, "y", "--influence")

    assert "influential_rows" not in default
    assert "--influence" in default["notes"][0]
    assert requested["influential_rows"][0]["line"] == 15_002


def test_interval_for_mean():
    row = pd.DataFrame([{"district": "Hills", "area": 60, "distance": 6}])
    expected = smf.ols(FORMULA, FLATS).fit().get_prediction(row).conf_int(alpha=0.1)
    fit_formula_csv(FLATS_CSV, FORMULA, "--save", "model.json")
    arguments = ["predict", "model.json", "district=Hills", "area=60", "distance=6"]

    output = run_successfully(*arguments, "--mean", "--interval", "90%", "--json")

    fields = json.loads(output)
    assert_close([fields["low"], fields["high"]], expected[0])
    assert "95% interval for the mean" in run_successfully(*arguments, "--mean")


def test_default_fit_imports_no_optional_module():
    script = "import sys, linreg.cli.main as m; m.main(); print(*sys.modules)"
    arguments = ["fit", ROOT / "examples" / "rent.csv", "--target", "rent"]

    modules = set(run_python("-S", "-c", script, *arguments).stdout.split())

    assert "linreg.cli.fit" in modules
    assert not modules & {
        "linreg.cli.comparison",
        "linreg.cli.residuals",
        "linreg.data.terms",
        "linreg.models.robust",
        "linreg.preprocessing",
        "linreg.report.page",
        "linreg.report.svg",
    }


def test_comparison_with_missing_values_in_extra_column_is_rejected():
    path = write_csv(FLATS_CSV + "Hills,NA,50,1,2000,900\n")
    arguments = ["--formula", "rent ~ area + distance", "--compare", "rent ~ rooms"]

    message = run_expecting_error("fit", path, *arguments)

    assert "a column that the model lacks" in message
    assert "leaves 150 of 151 rows" in message


def test_assume_nested_requires_compare():
    arguments = ["--target", "rent", "--assume-nested"]

    message = run_expecting_error("fit", write_csv(FLATS_CSV), *arguments)

    assert "--assume-nested requires --compare" in message
