"""curve_fit: accuracy, robustness, failure detection and input validation."""

import copy
import pickle
from math import cos, exp, inf, log, nan, sin, sqrt
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize

from linreg import ConvergenceError, LinearRegression
from linreg.models.curve import curve_fit
from purematrix import Matrix
from tests.helpers.curves import REGULAR_PROBLEMS, SINGULAR_PROBLEMS, load_nist_curves

NIST_NAMES = """
    Bennett5 BoxBOD Chwirut1 Chwirut2 DanWood ENSO Eckerle4 Gauss1 Gauss2 Gauss3 Hahn1
    Kirby2 Lanczos1 Lanczos2 Lanczos3 MGH09 MGH10 MGH17 Misra1a Misra1b Misra1c Misra1d
    Nelson Rat42 Rat43 Roszman1 Thurber
""".split()
TIMES = [i / 3 for i in range(1, 25)]
EPOCH = 1_800_000_000
TIMESTAMPS = [EPOCH + 20 * i for i in range(24)]


def evaluate_decay(x, amplitude, rate, offset):
    return amplitude * exp(-rate * x) + offset


def evaluate_peak(x, height, center, width):
    return height * exp(-(((x - center) / width) ** 2))


def evaluate_saturation(x, limit, half_point):
    return limit * x / (half_point + x)


def evaluate_line(x, intercept, slope):
    return intercept + slope * x


def make_targets(f, x, parameters, noise=0.0, seed=0):
    errors = np.random.default_rng(seed).normal(0, noise, len(x)).tolist()
    return [f(value, *parameters) + error for value, error in zip(x, errors)]


DECAY_TARGETS = make_targets(evaluate_decay, TIMES, [5, 0.7, 2], noise=0.05)


def fit_decay(f=evaluate_decay, x=TIMES, y=DECAY_TARGETS, p0=(1, 1, 1), **options):
    return curve_fit(f, x, y, p0, **options)


# Accuracy


@pytest.mark.parametrize("start_index", [0, 1])
@pytest.mark.parametrize("name", NIST_NAMES)
def test_matches_nist_certified_values(name, start_index):
    dataset = load_nist_curves()[name]
    start = dataset["starts"][start_index]

    fit = curve_fit(dataset["f"], dataset["x"], dataset["y"], start)

    # The residuals of Lanczos1 are near 1e-13, so doubles hold 3 digits of them.
    tolerance = 1e-2 if name == "Lanczos1" else 1e-6
    np.testing.assert_allclose(fit.parameters, dataset["parameters"], rtol=1e-7)
    np.testing.assert_allclose(fit.stderr, dataset["stderr"], rtol=tolerance)
    np.testing.assert_allclose(fit.rss, dataset["rss"], rtol=tolerance)


@given(
    st.sampled_from(
        [
            (evaluate_decay, [5, 0.7, 2]),
            (evaluate_peak, [10, 3, 1.5]),
            (evaluate_saturation, [20, 2]),
        ]
    ),
    st.integers(0, 2**32),
    st.booleans(),
)
def test_matches_scipy(model, seed, has_weights):
    f, start = model
    rng = np.random.default_rng(seed)
    parameters = start * rng.uniform(0.7, 1.4, len(start))
    y = make_targets(f, TIMES, parameters, noise=0.05, seed=seed)
    weights = rng.uniform(0.2, 5, len(y)) if has_weights else None
    expected, expected_covariance = optimize.curve_fit(
        np.vectorize(f),
        TIMES,
        y,
        start,
        sigma=weights**-0.5 if has_weights else None,
        method="trf",
        jac="3-point",
        ftol=1e-15,
        xtol=1e-15,
        gtol=1e-15,
    )

    actual, covariance = curve_fit(f, TIMES, y, start, weights)

    np.testing.assert_allclose(actual, expected, rtol=1e-6)
    stderr = np.sqrt(np.diag(expected_covariance))
    errors = (covariance.tolist() - expected_covariance) / np.outer(stderr, stderr)
    assert abs(errors).max() < 1e-6


@pytest.mark.parametrize(("f", "row_count", "start", "minimum"), REGULAR_PROBLEMS)
def test_reaches_minimum_of_residual_problem(f, row_count, start, minimum):
    fit = curve_fit(f, range(1, row_count + 1), [0] * row_count, start)

    assert fit.rss == pytest.approx(minimum, rel=1e-5, abs=1e-25)


@pytest.mark.parametrize("value", [0, 1e-300, 1e-12, -1e-12, 1])
def test_converges_from_zero_or_tiny_start(value):
    expected = fit_decay(p0=[5, 0.7, 2]).parameters

    assert fit_decay(p0=[value, 1, value]).parameters == pytest.approx(expected, 1e-8)


@pytest.mark.parametrize(
    ("f", "expected", "start"),
    [
        (evaluate_decay, [5, 0.7, 0], [1, 1, 1]),
        (evaluate_line, [0, 0], [1, 1]),
        (evaluate_line, [0, 0], [0, 0]),
        (evaluate_line, [0, 2], [0, 0]),
        (lambda x, a, b: a * exp(b * x), [3, 0], [0, 0]),
        (lambda x, a, w, phase: a * sin(w * x + phase), [2, 1, 0], [1, 1.1, 0.3]),
    ],
)
def test_recovers_zero_parameters_from_exact_data(f, expected, start):
    fit = curve_fit(f, TIMES, make_targets(f, TIMES, expected), start)

    assert fit.parameters == pytest.approx(expected, abs=1e-13)
    assert max(fit.stderr) < 1e-13


@pytest.mark.parametrize("x_unit", [1e-30, 1e-9, 1e9, 1e30])
@pytest.mark.parametrize("y_unit", [1e-100, 1e-12, 1e12, 1e100])
def test_result_is_independent_of_units(x_unit, y_unit):
    units = np.array([y_unit, 1 / x_unit, y_unit])
    x = np.array(TIMES) * x_unit
    expected = fit_decay()

    fit = fit_decay(x=x, y=np.array(DECAY_TARGETS) * y_unit, p0=units)

    np.testing.assert_allclose(fit.parameters / units, expected.parameters, rtol=1e-8)
    np.testing.assert_allclose(fit.stderr / units, expected.stderr, rtol=1e-8)


def test_peak_position_can_be_a_timestamp():
    y = make_targets(evaluate_peak, TIMESTAMPS, [10, EPOCH + 200, 60], noise=0.1)
    seconds = [timestamp - EPOCH for timestamp in TIMESTAMPS]
    expected = curve_fit(evaluate_peak, seconds, y, [5, 250, 100])

    fit = curve_fit(evaluate_peak, TIMESTAMPS, y, [5, EPOCH + 250, 100])

    actual = np.subtract(fit.parameters, [0, EPOCH, 0])
    assert actual == pytest.approx(expected.parameters, rel=1e-6)
    assert fit.stderr == pytest.approx(expected.stderr, rel=1e-5)


def test_line_on_timestamps_matches_linear_regression():
    y = make_targets(evaluate_line, TIMESTAMPS, [-0.01 * EPOCH, 0.01], noise=0.1)
    model = LinearRegression().fit(TIMESTAMPS, y)

    fit = curve_fit(evaluate_line, TIMESTAMPS, y, [0, 0])

    assert fit.parameters == pytest.approx([model.intercept_, *model.coef_], rel=1e-6)


def test_converges_despite_cancellation_in_f():
    y = [1 - exp(-1e-7 * x) for x in TIMES]

    fit = curve_fit(lambda x, rate: 1 - exp(-rate * x), TIMES, y, [1])

    assert fit.parameters == pytest.approx([1e-7], rel=1e-8, abs=0)


def test_f_can_compute_in_single_precision():
    fit = fit_decay(f=lambda *arguments: np.float32(evaluate_decay(*arguments)))

    assert fit.parameters == pytest.approx(fit_decay().parameters, rel=1e-4)


# Values outside the domain of f


@pytest.mark.parametrize(
    "evaluate_invalid",
    [
        lambda: exp(1000),
        lambda: log(-1),
        lambda: 1 / 0,
        lambda: nan,
        lambda: inf,
        lambda: 10**400,
        lambda: (-1) ** 0.5,
        lambda: exp((-1) ** 0.5),
        lambda: np.complex64(1j),
    ],
)
@pytest.mark.parametrize("start", [1.0, 4.5], ids=["trial_step", "difference_step"])
def test_survives_invalid_value(evaluate_invalid, start):
    invalid_call = mock.Mock(side_effect=evaluate_invalid)

    def evaluate_model(x, slope):
        if slope > 4.5 or 2.2 < slope < 2.6:
            return invalid_call()
        return slope * x

    fit = curve_fit(evaluate_model, [1, 2, 3], [4, 8, 12], [start])

    invalid_call.assert_called()
    assert fit.parameters == pytest.approx([4], rel=1e-12)


def test_starts_at_boundary_with_infinite_derivative():
    fit = curve_fit(lambda x, a: sqrt(a) * x, [1, 2, 3], [3, 6, 9], [0])

    assert fit.parameters == pytest.approx([9], rel=1e-12)


@pytest.mark.parametrize("error_type", [TypeError, NameError, KeyError, IndexError])
@pytest.mark.parametrize("min_slope", [0, 2], ids=["at_p0", "at_trial_step"])
def test_bug_in_f_propagates(error_type, min_slope):
    def evaluate_model(x, slope):
        if slope > min_slope:
            raise error_type("bug in f")
        return slope * x

    with pytest.raises(error_type, match="bug in f"):
        curve_fit(evaluate_model, [1, 2, 3], [4, 8, 12], [1])


# Failure detection


@pytest.mark.parametrize("noise", [0, 0.1])
@pytest.mark.parametrize(
    ("f", "names"),
    [
        (lambda x, a, b, c: a * exp(-c * x), r"to p0\[1\] at"),
        (lambda x, a, b, c: a * b * exp(-c * x), r"of p0\[0\], p0\[1\] at"),
        (lambda x, a, b, c: a * exp(-(b + c) * x), r"of p0\[1\], p0\[2\] at"),
        (lambda x, a, b, c: a * exp(c - b * x), r"of p0\[0\], p0\[2\] at"),
    ],
)
def test_redundant_parameter_is_named(f, names, noise):
    y = make_targets(evaluate_decay, TIMES, [5, 0.7, 0], noise)

    with pytest.raises(ConvergenceError, match=f"not identifiable.*{names}"):
        curve_fit(f, TIMES, y, [1, 0.5, 0.3])


@pytest.mark.parametrize(
    "y",
    [[2] * 24, [1] + [0] * 23, TIMES],
    ids=["zero_amplitude", "infinite_rate", "infinite_amplitude"],
)
def test_degenerate_data_raises(y):
    with pytest.raises(ConvergenceError):
        fit_decay(y=y)


@pytest.mark.parametrize(("f", "row_count", "start"), SINGULAR_PROBLEMS)
def test_singular_jacobian_at_minimum_raises(f, row_count, start):
    with pytest.raises(ConvergenceError):
        curve_fit(f, range(1, row_count + 1), [0] * row_count, start)


def test_minimum_outside_domain_raises():
    def evaluate_model(x, slope):
        return slope * x if slope <= 2 else nan

    with pytest.raises(ConvergenceError, match=r"stopped at \[2\]"):
        curve_fit(evaluate_model, [1, 2, 3], [4, 8, 12], [1])


def test_iteration_limit_raises():
    with pytest.raises(ConvergenceError, match="max_iter=2") as error_info:
        fit_decay(max_iter=2)

    assert error_info.value.parameter == "max_iter"


def test_leaves_local_maximum():
    fit = curve_fit(lambda i, t: (sin(t), cos(t))[i], [0, 1], [0, -2], [0])

    assert fit.rss == pytest.approx(1, rel=1e-12)


def test_leaves_saddle_point_with_positive_hessian_diagonal():
    fit = curve_fit(lambda i, a, b: (a, b, a * b)[i], range(3), [0, 0, 5], [0, 0])

    assert np.abs(fit.parameters) == pytest.approx([2, 2], rel=1e-8)


# Interface


def test_result_is_pair_with_attributes():
    fit = fit_decay()
    parameters, covariance = fit

    assert (fit.parameters, fit.covariance) == (parameters, covariance)
    assert isinstance(covariance, Matrix)
    assert covariance == covariance.T
    assert fit.stderr == pytest.approx(np.sqrt(covariance.diagonal_entries()))
    for clone in (pickle.loads(pickle.dumps(fit)), copy.deepcopy(fit)):
        assert (clone, clone.stderr, clone.rss) == (fit, fit.stderr, fit.rss)


def test_interpolation_has_no_covariance():
    fit = curve_fit(evaluate_line, [1, 2], [3, 5], [0, 0])

    assert fit.parameters == pytest.approx([1, 2])
    assert fit.covariance is None
    assert fit.stderr == [inf, inf]


def test_zero_weight_excludes_row():
    expected = fit_decay()

    fit = fit_decay(
        x=[-1e9, *TIMES], y=[0, *DECAY_TARGETS], sample_weight=[0] + [4] * 24
    )

    assert fit == expected
    assert fit.rss == pytest.approx(4 * expected.rss)


@pytest.mark.parametrize(
    "convert",
    [tuple, iter, np.array, lambda v: pd.Series(v, index=range(len(v), 0, -1))],
)
def test_accepts_containers(convert):
    fit = fit_decay(x=convert(TIMES), y=convert(DECAY_TARGETS), p0=convert([1, 1, 1]))

    assert fit == fit_decay()


@pytest.mark.parametrize("convert", [list, np.array, pd.DataFrame, Matrix])
def test_accepts_rows(convert):
    rows = [[1, 2], [2, 1], [3, 5], [4, 3]]
    y = [2 * u**1.5 * v for u, v in rows]

    fit = curve_fit(lambda x, a, b: a * x[0] ** b * x[1], convert(rows), y, [1, 1])

    assert fit.parameters == pytest.approx([2, 1.5], rel=1e-12)


def test_f_can_use_numpy_functions():
    fit = fit_decay(f=lambda x, a, b, c: np.where(x > 0, a * np.exp(-b * x) + c, 0))

    assert fit.parameters == pytest.approx(fit_decay().parameters, rel=1e-8)
    assert set(map(type, [*fit.parameters, *fit.stderr, fit.rss])) == {float}


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"x": []}, "x has no rows"),
        ({"x": [1, nan, 3]}, "x at row 1 is nan"),
        ({"x": [[1, 2], [1], [1, 2]]}, "row 1 of x has 1 values, but row 0 has 2"),
        ({"x": [[1, 2], [1, "a"], [1, 2]]}, "column 1 of x at row 1 is"),
        ({"x": [[1, 2], 3, [1, 2]]}, "x at row 1 must be a list"),
        ({"y": [1, 2]}, "x has 3 rows, but y has 2 values"),
        ({"y": [1, None, 3]}, "y at row 1 is"),
        ({"y": [1e300] * 3}, "rescale y"),
        ({"y": [1e200, -1e200, 1e200], "p0": [1e200, 1e200]}, "rss overflows"),
        ({"p0": []}, "p0 is empty"),
        ({"p0": 1}, "p0 must be a list"),
        ({"p0": [1, inf]}, r"p0\[1\] is inf"),
        ({"sample_weight": [1, -1, 1]}, "sample_weight at row 1 is -1"),
        ({"sample_weight": [0, 0, 0]}, "every sample_weight is 0"),
        ({"sample_weight": [0, 0, 1]}, "2 parameters, but x has only 1 rows"),
        ({"max_iter": 0}, "max_iter must be >= 1"),
        ({"f": lambda x, a, b: a / (x - 2)}, r"row 1 \(x = 2\) raised ZeroDivision"),
        ({"f": lambda x, a, b: None}, r"f\(x, \*p0\) at row 0 is"),
        ({"f": lambda x, a, b: (2 - x) ** 0.5}, "at row 2 is .*not a real number"),
    ],
)
def test_invalid_input_raises(overrides, message):
    arguments = {"f": evaluate_line, "x": [1, 2, 3], "y": [2, 4, 7], "p0": [1, 1]}

    with pytest.raises(ValueError, match=message):
        curve_fit(**arguments | overrides)


def test_f_must_be_callable():
    with pytest.raises(TypeError, match="f must be a function, got str"):
        fit_decay(f="a * x")
