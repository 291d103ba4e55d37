"""Export of fitted models as Python source."""

from datetime import date, datetime, timedelta, timezone

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from linreg import LogisticRegression, Ridge, export_python, fit_formula
from linreg.data import LabeledRows as LabeledRows
from tests.helpers.datasets import (
    SAMPLE_MODEL_FACTORIES,
    fit_sample_model,
    make_sample_data,
)

PREDICTOR_KINDS = [kind for kind in SAMPLE_MODEL_FACTORIES if kind != "scaler"]
ALLOWED_BUILTINS = {
    builtin.__name__: builtin
    for builtin in (abs, dict, isinstance, len, zip, ValueError)
}


def execute_export(model):
    """Run the exported source, which must be ASCII, and return its namespace."""
    namespace = {"__builtins__": ALLOWED_BUILTINS}
    exec(export_python(model).encode("ascii"), namespace)
    return namespace


@pytest.mark.parametrize("kind", PREDICTOR_KINDS)
def test_exported_predict_matches_model(kind):
    model = fit_sample_model(kind)
    X, _ = make_sample_data(kind)

    predict = execute_export(model)["predict"]

    assert [predict(row) for row in X] == model.predict(X)


@pytest.mark.parametrize("kind", PREDICTOR_KINDS)
def test_exported_predict_rejects_wrong_row_length(kind):
    predict = execute_export(fit_sample_model(kind))["predict"]

    with pytest.raises(ValueError):
        predict([1, 2, 3])


def test_exported_probability_matches_model():
    model = fit_sample_model("logistic")
    X, _ = make_sample_data("logistic")
    X.append([0, 1e200])
    expected = [positive for _, positive in model.predict_proba(X)]

    compute_probability = execute_export(model)["probability"]

    assert [compute_probability(row) for row in X] == pytest.approx(expected)


@given(name=st.text(), label=st.text())
def test_export_escapes_names_and_labels(name, label):
    X = LabeledRows([[0], [1]], [name])
    model = LogisticRegression(alpha=1).fit(X, [label, label + "x"])

    namespace = execute_export(model)

    assert namespace["predict"]([0]) == label
    assert set(namespace) == {"__builtins__", "log_odds", "probability", "predict"}


def test_exported_model_with_several_targets_matches_model():
    X = [[1, 2], [2, 1], [3, 5], [4, 3]]
    model = Ridge().fit(X, [[1, 9], [2, 7], [4, 8], [3, 1]])

    predict = execute_export(model)["predict"]

    for row in X:
        assert predict(row) == pytest.approx(model.predict_one(row), rel=1e-14)


def export_date_model():
    """Return a model of one date column, and its exported `predict`."""
    records = [{"day": date(2024, 1, day), "y": day * day} for day in (1, 2, 5)]
    model = fit_formula("y ~ day", records)
    namespace = {}
    exec(export_python(model), namespace)
    return model, namespace["predict"]


@pytest.mark.parametrize(
    "cell",
    [
        19_800,
        np.int64(19_800),
        "2024-02-29",
        "1900-03-01",
        date(2024, 12, 31),
        datetime(2024, 3, 1),
        datetime(2024, 3, 1, 18, 30, 15, 250_000),
        datetime(2024, 3, 1, 1, tzinfo=timezone(timedelta(hours=5.5))),
        pd.Timestamp("2024-03-01 06:00", tz="UTC"),
        np.datetime64("2024-03-01T06:00", "ns"),
    ],
    ids=repr,
)
def test_exported_model_accepts_date_cell(cell):
    model, predict = export_date_model()

    assert predict({"day": cell}) == model.predict_one({"day": cell})


@pytest.mark.parametrize(
    "cell",
    ["2023-02-29", "2024-13-01", "1/2/2024", None, pd.NaT, np.datetime64("NaT", "s")],
    ids=repr,
)
def test_exported_model_rejects_invalid_date_cell(cell):
    model, predict = export_date_model()

    with pytest.raises(ValueError):
        model.predict_one({"day": cell})
    with pytest.raises(ValueError, match="date"):
        predict({"day": cell})
