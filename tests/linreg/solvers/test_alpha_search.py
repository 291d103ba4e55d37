"""Selection of the penalty by cross-validation, with alpha="cv"."""

import numpy as np
import pytest
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from linreg import ElasticNet, Lasso, Ridge
from tests.helpers.datasets import FEATURES, ROW_COUNT, TARGETS

pytestmark = pytest.mark.parametrize("estimator", [Ridge, Lasso, ElasticNet])


def compute_validation_error(model):
    """Return the squared error summed over 5 folds, with row i in fold i % 5."""
    folds = PredefinedSplit(np.arange(ROW_COUNT) % 5)
    predictions = cross_val_predict(model, FEATURES, TARGETS, cv=folds)
    return np.sum((predictions - TARGETS) ** 2)


def test_fit_uses_selected_alpha(estimator):
    model = estimator("cv").fit(FEATURES, TARGETS)

    expected = estimator(model.alpha_).fit(FEATURES, TARGETS)
    assert model.alpha == "cv"
    assert model.coef_ == pytest.approx(expected.coef_)


def test_selected_alpha_minimizes_validation_error(estimator):
    grid_errors = [
        compute_validation_error(estimator(alpha)) for alpha in np.logspace(-4, 4, 17)
    ]

    model = estimator("cv").fit(FEATURES, TARGETS)

    error = compute_validation_error(estimator(model.alpha_))
    assert error <= min(grid_errors) * (1 + 1e-3)


def test_merge_selects_same_alpha(estimator):
    expected = estimator("cv").fit(FEATURES, TARGETS)
    first = estimator("cv").partial_fit(FEATURES[:7], TARGETS[:7])
    second = estimator("cv").partial_fit(FEATURES[7:], TARGETS[7:])

    merged = first.merge(second)

    assert merged.alpha_ == pytest.approx(expected.alpha_)


def test_fit_with_constant_target(estimator):
    model = estimator("cv").fit([1, 2, 3, 4], [7] * 4)

    assert model.predict([9]) == [7]
