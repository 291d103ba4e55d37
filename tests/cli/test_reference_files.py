"""`linreg fit` and `predict` on public data files, compared with statsmodels."""

import io
import json

import pandas as pd
import pytest
import statsmodels.api as sm

from tests.cli.linreg_command import run_successfully
from tests.helpers.environment import get_reference_path

pytestmark = pytest.mark.usefixtures("temporary_working_directory")


def fit_with_statsmodels(frame, target):
    features = frame.drop(columns=target)
    features = pd.get_dummies(features, prefix_sep="=", drop_first=True).astype(float)
    design = sm.add_constant(features)
    if pd.api.types.is_numeric_dtype(frame[target]):
        return sm.OLS(frame[target], design).fit()
    return sm.Logit(frame[target] == "Yes", design).fit(disp=0)


@pytest.mark.parametrize(
    "name,target,pandas_options,excluded_columns",
    [
        ("winequality-red.csv", "quality", {"sep": ";"}, []),
        ("mtcars.csv", "mpg", {"index_col": 0}, ["column 1"]),
        ("airquality.csv", "Ozone", {"index_col": 0}, ["column 1"]),
        ("Auto.csv", "mpg", {"na_values": "?", "index_col": "name"}, ["name"]),
        ("Carseats.csv", "Sales", {"index_col": 0}, ["column 1"]),
        ("abalone.csv", "9", {"names": list("123456789")}, []),
        (
            "auto-mpg.data",
            "mpg",
            {"sep": r"\s+", "na_values": "?", "index_col": "car_name"},
            ["car_name"],
        ),
        ("penguins.csv", "body_mass_g", {}, []),
        ("Pima.tr.csv", "type", {"index_col": 0}, ["rownames"]),
        (
            "sao_paulo_traffic.csv",
            "Slowness in traffic (%)",
            {"sep": ";", "decimal": ","},
            [],
        ),
    ],
)
def test_fit_and_predict_match_statsmodels(
    name, target, pandas_options, excluded_columns
):
    path = get_reference_path(f"csv/{name}")
    all_rows = pd.read_csv(path, **pandas_options)
    complete_rows = all_rows.dropna()
    expected = fit_with_statsmodels(complete_rows, target)
    output_options = ["--json", "--save", "model.json", "--report", "report.html"]
    inputs = [path, "--no-header"] if "names" in pandas_options else [path]

    fit_output = run_successfully("fit", *inputs, "--target", target, *output_options)
    predict_output = run_successfully("predict", "model.json", *inputs)

    document = json.loads(fit_output)
    coefficients = {"const": document["intercept"], **document["coefficients"]}
    p_values = {"const": document["intercept_p"], **document["p"]}
    assert coefficients == pytest.approx(dict(expected.params), rel=1e-8)
    assert p_values == pytest.approx(dict(expected.pvalues), rel=1e-6, abs=0)
    assert document["rows_used"] == len(complete_rows)
    assert list(document["columns_left_out"]) == excluded_columns
    predicted_rows = pd.read_csv(io.StringIO(predict_output), na_values="?")
    assert len(predicted_rows) == len(all_rows)
    predictions = predicted_rows.dropna().iloc[:, -1].tolist()
    assert predictions == pytest.approx(expected.predict(), rel=1e-8)
