"""Errors about records, after fit_formula has excluded the incomplete ones."""

import math

import pandas as pd
import pytest

import linreg
from linreg import LinearRegression, LogisticRegression, PoissonRegressor

pytestmark = pytest.mark.filterwarnings("ignore:excluded")

FRAME = pd.DataFrame(
    {
        "x": [float(i % 7) for i in range(30)],
        "g": list("abc") * 10,
        "y": [float(i % 2) for i in range(30)],
    }
)


def replace_cell(frame, row_index, column, value):
    copy = frame.copy()
    copy.loc[row_index, column] = value
    return copy


@pytest.mark.parametrize("column", FRAME.columns)
@pytest.mark.parametrize(
    "estimator",
    [LinearRegression(), PoissonRegressor(), LogisticRegression()],
    ids=repr,
)
def test_robust_errors_explain_incomplete_record(estimator, column):
    frame = replace_cell(FRAME, 4, column, None)
    model = linreg.fit_formula("y ~ x + g", frame, estimator)

    with pytest.raises(ValueError, match="row 4.*excluded any with a missing value"):
        model.summary(frame, frame["y"], cov_type="HC3")

    complete = frame.dropna()
    assert model.summary(complete, complete["y"], cov_type="HC3").rows == 29


@pytest.mark.parametrize(
    ("estimator", "value"),
    [
        (LinearRegression(), math.inf),
        (linreg.RobustRegression(), math.inf),
        (PoissonRegressor(), -1),
        (linreg.make_pipeline(linreg.StandardScaler(), PoissonRegressor()), -1),
    ],
)
def test_invalid_response_error_has_record_index(estimator, value):
    frame = replace_cell(replace_cell(FRAME, 4, "x", None), 20, "y", value)

    with pytest.raises(ValueError, match="y at row 20 "):
        linreg.fit_formula("y ~ x + g", frame, estimator)
