"""The accuracy guarantee of expm, against mpmath."""

import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from purematrix import Matrix, MatrixError
from purematrix.linalg import exponential_fixed_point
from tests.helpers.strategies import make_orthogonal, random_generators


def make_stiff(rng, n, digits):
    Q = make_orthogonal(rng, n)
    return Q * -np.logspace(0, digits, n) @ Q.T


def make_markov(rng, n, digits):
    rates = 10 ** rng.uniform(-1, digits, (n, n)) * (rng.random((n, n)) < 0.6)
    return rates - np.diag(rates.sum(axis=1))


def make_triangular(rng, n, digits):
    upper = np.triu(rng.normal(size=(n, n)), 1) * 10**digits
    return upper - np.diag(10 ** rng.uniform(-1, 2.5, n))


def make_nonnormal(rng, n, digits):
    Q = make_orthogonal(rng, n)
    return Q @ make_triangular(rng, n, digits / 3) @ Q.T


def make_rotation(rng, n, digits):
    a = rng.normal(size=(n, n))
    return (a - a.T) * 10**digits


def make_rescaled(rng, n, digits):
    scales = 10 ** rng.uniform(-digits, digits, n)
    return rng.normal(size=(n, n)) * scales / scales[:, None]


def make_scaled_columns(rng, n, digits):
    a = rng.normal(size=(n, n)) - 3 * np.eye(n)
    return a * 10 ** rng.uniform(-digits, digits, n)


FAMILIES = [make_stiff, make_markov, make_triangular, make_nonnormal, make_rotation]
FAMILIES += [make_rescaled, make_scaled_columns]


def compute_error(a):
    """Return the relative error of expm in norm, or 0 if it rightly overflows."""
    with mpmath.workdps(120):
        expected = mpmath.expm(mpmath.matrix(a.tolist()))
        size = mpmath.mnorm(expected, "f")
        try:
            actual = mpmath.matrix(Matrix(a).expm().tolist())
        except MatrixError:
            assert size > 1e308
            return 0.0
        return float(mpmath.mnorm(actual - expected, "f") / max(size, 1e-307))


@given(
    random_generators, st.sampled_from(FAMILIES), st.integers(1, 5), st.floats(0, 17)
)
def test_expm_has_ten_digits(rng, make_matrix, n, digits):
    assert compute_error(make_matrix(rng, n, digits)) < 1e-10


@pytest.mark.parametrize("sign", [1, -1])
def test_underestimated_norm(sign):
    n = 30  # the largest row is in a block of its own, far below the norm of the other
    a = np.zeros((n + 1, n + 1))
    a[:n, :n] = sign / 3
    a[n, n] = 1.9
    expected = np.eye(n + 1)
    expected[:n, :n] += math.expm1(n * a[0, 0]) / n
    expected[n, n] = math.exp(1.9)

    np.testing.assert_allclose(Matrix(a).expm(), expected, rtol=1e-12)


def test_decay_chain():
    half_lives = (50492160000, 330048, 164e-6)
    a, b, c = (math.log(2) * half_lives[0] / half_life for half_life in half_lives)

    result = Matrix([[-a, 0, 0, 0], [a, -b, 0, 0], [0, b, -c, 0], [0, 0, c, 0]]).expm()

    assert result[0, 0] == 0.5
    assert result[3, 0] == pytest.approx(0.4999967316692574, rel=1e-14)
    assert result[0, 1] == 0


def test_fractions_are_not_rounded_first():
    angle = 10**17 + Fraction(1, 3)
    with mpmath.workdps(50):
        expected = float(mpmath.cos(10**17 + mpmath.mpf(1) / 3))

    assert Matrix([[0, angle], [-angle, 0]]).expm()[0, 0] == expected


def test_well_conditioned_matrix_stays_in_floats(monkeypatch):
    monkeypatch.delattr(exponential_fixed_point, "compute_exponential")
    a = np.random.default_rng(0).normal(size=(30, 30))

    for rows in a, 10 * a, 100 * (a - a.T), -10 * a @ a.T:
        assert Matrix(rows).expm().shape == (30, 30)
    assert Matrix(a - 2000 * np.eye(30)).expm() == Matrix.zeros(30, 30)


def test_excessive_work_is_rejected():
    with pytest.raises(MatrixError, match="exceeds the limit"):
        Matrix(make_rotation(np.random.default_rng(0), 40, 300)).expm()
