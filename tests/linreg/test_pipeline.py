"""Pipeline: fitting, failure atomicity and delegation to the last step."""

import pickle

import pytest
from numpy.testing import assert_allclose

from linreg import LinearRegression, StandardScaler, make_pipeline
from tests.helpers.datasets import FEATURES, TARGETS

TRAINING_ROW_COUNT = 40


@pytest.fixture
def pipeline():
    model = make_pipeline(StandardScaler(), LinearRegression())
    return model.fit(FEATURES[:TRAINING_ROW_COUNT], TARGETS[:TRAINING_ROW_COUNT])


def fail_in_last_step(pipeline):
    """Call fit with an X that the scaler accepts and a y that is one row short."""
    with pytest.raises(ValueError):
        pipeline.fit(FEATURES + 1, TARGETS[1:])


def test_scaler_is_fitted_on_training_rows(pipeline):
    expected = FEATURES[:TRAINING_ROW_COUNT].mean(axis=0)

    pipeline.predict(FEATURES)

    assert pipeline["standardscaler"].mean_ == pytest.approx(expected)


def test_failed_fit_preserves_state(pipeline):
    expected = pipeline.predict(FEATURES).tolist()

    fail_in_last_step(pipeline)

    assert pipeline.predict(FEATURES).tolist() == expected
    assert pickle.loads(pickle.dumps(pipeline)).predict(FEATURES).tolist() == expected


@pytest.mark.parametrize("after_failed_fit", [False, True])
def test_partial_fit_matches_unscaled_fit(pipeline, after_failed_fit):
    reference = LinearRegression().fit(FEATURES, TARGETS)
    if after_failed_fit:
        fail_in_last_step(pipeline)

    model = pipeline.partial_fit(
        FEATURES[TRAINING_ROW_COUNT:], TARGETS[TRAINING_ROW_COUNT:]
    )

    assert model.predict(FEATURES) == pytest.approx(reference.predict(FEATURES))
    assert_allclose(
        pipeline.predict_interval(FEATURES), reference.predict_interval(FEATURES)
    )


def test_regression_pipeline_has_no_predict_proba(pipeline):
    assert not hasattr(pipeline, "predict_proba")


def test_robust_errors_use_transformed_rows():
    X = [[1, 20], [2, 10], [3, 50], [4, 30], [5, 70], [6, 20]]
    y = [3, 1, 4, 1, 5, 9]
    expected = LinearRegression().fit(X, y).summary(X, y, cov_type="HC3")
    pipeline = make_pipeline(StandardScaler(), LinearRegression()).fit(X, y)

    summary = pipeline.summary(X, y, cov_type="HC3")

    assert summary.p[1:] == pytest.approx(expected.p[1:], rel=1e-10)
