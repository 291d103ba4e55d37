"""Minors, cofactors, the adjugate and the logarithm of the determinant."""

import math
from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from purematrix import Matrix, MatrixError, ShapeError
from tests.helpers.strategies import make_hilbert, random_generators

deficiencies = st.integers(0, 2)  # the size minus the rank


def draw_integers(rng, size, deficiency, is_complex=False):
    """Return an array of small integers whose rank is at most size - deficiency."""
    shape = (2, size, max(size - deficiency, 0))
    factors = rng.integers(-3, 4, shape)
    if is_complex:
        factors = factors + 1j * rng.integers(-3, 4, shape)
    return factors[0] @ factors[1].T


def compute_relative_error(actual, expected):
    return np.abs(np.asarray(actual) - expected).max() / np.abs(expected).max()


@given(random_generators, st.integers(1, 5), deficiencies, st.booleans())
def test_exact_results_match_sympy(rng, size, deficiency, use_fractions):
    A = Matrix(draw_integers(rng, size, deficiency))
    if use_fractions:
        A = A @ Matrix.diagonal([Fraction(1, k + 2) for k in range(size)])
    oracle = sympy.Matrix(A.tolist())
    i, j = rng.integers(0, size, 2).tolist()

    assert A.adjugate().tolist() == oracle.adjugate().tolist()
    assert A.minor(i, j) == oracle.minor(i, j)
    assert A.cofactor(i, j) == A.cofactor(i - size, j) == oracle.cofactor(i, j)
    assert {type(A.adjugate()[0, 0]), type(A.cofactor(i, j))} == {type(A[0, 0])}


@given(random_generators, st.integers(2, 5), deficiencies)
def test_small_complex_adjugate_is_exact(rng, size, deficiency):
    a = draw_integers(rng, size, deficiency, is_complex=True)
    oracle = sympy.Matrix(a.real.astype(int)) + sympy.I * sympy.Matrix(
        a.imag.astype(int)
    )
    expected = np.array(oracle.to_DM().adjugate().to_Matrix(), dtype=complex)

    assert Matrix(a / 4).adjugate() == Matrix(expected / 4 ** (size - 1))


def test_small_float_adjugate_is_rounded_once():
    A = Matrix(make_hilbert(12))

    assert A.adjugate() == A.exact().adjugate().map(float)


@given(random_generators, st.integers(13, 20), st.integers(0, 1))
def test_large_float_adjugate_in_any_units(rng, size, deficiency):
    a = draw_integers(rng, size, deficiency)
    units = 2.0 ** rng.integers(-30, 30, size)
    expected = np.array(Matrix(a).adjugate(), dtype=float)

    actual = Matrix(a * units).adjugate()

    unscaled = np.asarray(actual) * units[:, None] / units.prod()
    assert compute_relative_error(unscaled, expected) < 1e-10


@given(random_generators, st.integers(13, 20))
def test_large_complex_adjugate_matches_numpy(rng, size):
    a = rng.normal(size=(size, size)) + 1j * rng.normal(size=(size, size))
    expected = np.linalg.det(a) * np.linalg.inv(a)

    assert compute_relative_error(Matrix(a).adjugate(), expected) < 1e-11


def test_adjugate_at_float_range_limits():
    graded = Matrix.diagonal([1e-200, 1e200] * 7)

    assert graded.adjugate().is_close(Matrix.diagonal([1e200, 1e-200] * 7))
    assert repr((0.0 * graded).adjugate()[0, 0]) == "0.0"
    for size in 3, 13:
        with pytest.raises(MatrixError, match="overflows"):
            (1e200 * Matrix.identity(size)).adjugate()


@pytest.mark.parametrize("method", ["minor", "cofactor"])
def test_invalid_minor(method):
    with pytest.raises(IndexError, match=r"\(0, 2\) is out of range for a 2 x 2"):
        getattr(Matrix.identity(2), method)(0, 2)
    with pytest.raises(TypeError, match="integers, got 0.5"):
        getattr(Matrix.identity(2), method)(0.5, 1)
    with pytest.raises(ShapeError, match=f"{method} requires a square matrix"):
        getattr(Matrix([[1, 2]]), method)(0, 0)


@given(
    random_generators,
    st.integers(1, 14),
    st.sampled_from([1, 1e-300, 1e300]),
    st.booleans(),
)
def test_slogdet_matches_numpy(rng, size, scale, is_complex):
    a = rng.normal(size=(size, size))
    if is_complex:
        a = a + 1j * rng.normal(size=(size, size))
    expected_sign, expected_log = np.linalg.slogdet(a)

    sign, logarithm = Matrix(a * scale).slogdet()

    assert type(sign) is type(a[0, 0].item())
    assert sign == pytest.approx(expected_sign, abs=1e-10)
    assert logarithm == pytest.approx(expected_log + size * math.log(scale), abs=1e-10)


@given(random_generators, st.integers(1, 14), st.integers(0, 1))
def test_slogdet_of_exact_entries(rng, size, deficiency):
    A = Matrix(draw_integers(rng, size, deficiency))
    determinant = A.determinant()
    logarithm = math.log(abs(determinant)) if determinant else -math.inf

    for factor in 1, 10**60, Fraction(1, 10**60):
        offset = size * (math.log(factor.numerator) - math.log(factor.denominator))
        expected = (np.sign(determinant), logarithm + offset)
        assert (factor * A).slogdet() == pytest.approx(expected, rel=0, abs=1e-10)


def test_slogdet_of_ill_conditioned_matrix_out_of_range():
    A = Matrix(make_hilbert(40)) * 2.0**-900
    determinant = A.exact().determinant()
    logarithm = math.log(abs(determinant.numerator)) - math.log(determinant.denominator)

    assert A.slogdet() == pytest.approx((np.sign(determinant), logarithm), abs=1e-10)


def test_slogdet_special_values():
    assert Matrix.identity(3).slogdet() == Matrix([]).slogdet() == (1, 0)
    assert Matrix([[1.0, 2.0], [2.0, 4.0]]).slogdet() == (0, -math.inf)
    assert Matrix([[1j, 2j], [2, 4]]).slogdet() == (0, -math.inf)
    assert Matrix([[1.7e308 + 1.7e308j]]).slogdet() == pytest.approx(
        ((1 + 1j) / 2**0.5, math.log(1.7e308) + math.log(2) / 2)
    )
