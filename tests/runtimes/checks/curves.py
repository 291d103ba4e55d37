"""Conformance checks of curve_fit, the ROC curve and the confusion matrix."""

from math import exp, sqrt

from linreg import ConvergenceError
from linreg.metrics.confusion import confusion_matrix
from linreg.metrics.ranking import compute_roc_curve, roc_auc_score
from linreg.models.curve import CurveFit, curve_fit

from .assertions import (
    FIT_TOLERANCE,
    ITERATION_TOLERANCE,
    assert_close,
    assert_equal,
    assert_raises,
)

TIMES = [0, 1, 2, 3, 4, 6, 8, 12]
TEMPERATURES = [90.2, 74.4, 62.7, 52.9, 45.9, 35.5, 29.6, 23.3]
# From SciPy, with an analytic Jacobian.
EXPECTED_PARAMETERS = [70.227366991, 0.24958194483, 19.884193082]
EXPECTED_STDERR = [0.25804141382, 0.0023902513047, 0.255098385]
EXPECTED_RSS = 0.19125857477


def evaluate_decay(x, amplitude, rate, offset):
    return amplitude * exp(-rate * x) + offset


def check_curve_fit():
    for start in ([1, 1, 1], [0, 1, 0], [100, 0.01, 0]):
        fit = curve_fit(evaluate_decay, TIMES, TEMPERATURES, start)
        assert isinstance(fit, CurveFit)
        parameters, covariance = fit
        for j in range(3):
            assert_close(parameters[j], EXPECTED_PARAMETERS[j], ITERATION_TOLERANCE)
            assert_close(fit.stderr[j], EXPECTED_STDERR[j], ITERATION_TOLERANCE)
        assert_close(fit.rss, EXPECTED_RSS, ITERATION_TOLERANCE)
        assert_close(covariance[1, 1], fit.stderr[1] ** 2, FIT_TOLERANCE)


def check_curve_fit_on_timestamps():
    epoch = 1_800_000_000
    timestamps = [epoch + 60 * i for i in range(6)]
    y = [5 * exp(-0.6 * i) for i in range(6)]
    fit = curve_fit(lambda t, a, b: a * exp(b * (epoch - t)), timestamps, y, [1, 0])
    assert_close(fit.parameters[0], 5, FIT_TOLERANCE)
    assert_close(fit.parameters[1], 0.01, FIT_TOLERANCE)


def check_curve_fit_at_domain_boundary():
    for f in (lambda x, a: sqrt(a) * x, lambda x, a: a**0.5 * x):
        for start in (0, 100):
            fit = curve_fit(f, [1, 2, 3], [0.5, 1, 1.5], [start])
            assert_close(fit.parameters, [0.25], FIT_TOLERANCE)


def check_redundant_parameter():
    arguments = (lambda x, a, b: a * b * x, TIMES, TEMPERATURES, [1, 2])
    assert_raises(ConvergenceError, "p0[0], p0[1]", curve_fit, *arguments)


def check_classification_metrics():
    assert_equal(roc_auc_score([False, True, False, True], [1, 2, 2, 3]), 0.875)
    assert_equal(compute_roc_curve("a b a".split(), [1, 2, 2])[0], [0, 0.5, 1])
    counts = confusion_matrix(["c", "a", "b", "c"], ["c", "b", "b", "a"])
    assert_equal(counts, [[0, 1, 0], [0, 1, 0], [1, 0, 1]])
