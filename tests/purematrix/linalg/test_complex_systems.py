"""Complex rank, least squares, determinant, Cholesky and expm, against oracles."""

import mpmath
import numpy as np
import pytest
import scipy.linalg
import sympy
from hypothesis import given
from hypothesis import strategies as st

from purematrix import (
    Matrix,
    MatrixError,
    NotPositiveDefiniteError,
    SingularMatrixError,
)
from tests.helpers.oracles import compute_relative_error
from tests.helpers.strategies import matrix_sizes, random_generators

float_scales = st.sampled_from([1, 1e-170, 1e170])
small_sizes = st.integers(1, 5)


def make_complex(rng, *shape):
    return rng.normal(size=shape) + 1j * rng.normal(size=shape)


def make_conditioned(rng, m, n, digits):
    left = np.linalg.qr(make_complex(rng, m, n))[0]
    right = np.linalg.qr(make_complex(rng, n, n))[0]
    return left * np.logspace(0, -digits, n) @ right


def make_gaussian_integers(rng, *shape):
    return rng.integers(-2, 3, shape) + 1j * rng.integers(-2, 3, shape)


def convert_to_array(matrix):
    return np.array(matrix.tolist(), dtype=complex)


@given(random_generators, matrix_sizes, matrix_sizes, float_scales, st.booleans())
def test_full_rank_matches_numpy(rng, m, n, scale, is_real):
    a = make_complex(rng, m, n) * scale
    if is_real:
        a = a.real
    b = make_complex(rng, m, 2)
    expected = np.linalg.lstsq(a, b)[0]

    A = Matrix(a)

    for rtol in (None, 1e-12):
        assert compute_relative_error(A.lstsq(b, rtol), expected) < 1e-10
        assert compute_relative_error(A.pinv(rtol) @ b, expected) < 1e-10
        assert A.rank(rtol) == min(m, n)
    assert compute_relative_error(A.qr().solve(b), expected) < 1e-10
    assert compute_relative_error(A.lstsq(b.real), np.linalg.pinv(a) @ b.real) < 1e-10
    assert A.cond() == pytest.approx(np.linalg.cond(a), rel=1e-10)
    assert A.norm(2) == pytest.approx(np.linalg.norm(a, 2), rel=1e-13, abs=0)


@given(random_generators, matrix_sizes, matrix_sizes, st.sampled_from([None, 1e-10]))
def test_computed_low_rank_matches_numpy(rng, m, n, rtol):
    rank = rng.integers(1, min(m, n) + 1)
    a = make_complex(rng, m, rank) @ make_complex(rng, rank, n)
    b = make_complex(rng, m)
    expected = np.linalg.pinv(a, 1e-10)

    A = Matrix(a)
    basis = np.asarray(A.null_space(rtol))

    assert A.rank(rtol) == rank == n - basis.shape[1]
    assert np.linalg.norm(a @ basis) <= 1e-12 * np.linalg.norm(basis)
    assert compute_relative_error(A.pinv(rtol), expected) < 1e-9
    assert compute_relative_error(A.lstsq(b, rtol), expected @ b) < 1e-9
    assert (A.cond() == float("inf")) == (rank < min(m, n))


@given(random_generators, small_sizes, small_sizes, st.sampled_from([0, 60]))
def test_rref_matches_sympy_in_any_units(rng, m, n, max_exponent):
    rank = rng.integers(1, min(m, n) + 1)
    a = make_gaussian_integers(rng, m, rank) @ make_gaussian_integers(rng, rank, n)
    exact = sympy.Matrix(m, n, [int(z.real) + int(z.imag) * sympy.I for z in a.flat])
    reduced, pivot_columns = exact.to_DM().rref()
    expected = convert_to_array(reduced.to_Matrix())
    row_scales = make_complex(rng, m) * 2.0 ** rng.integers(-max_exponent, 1, m)
    units = 2.0 ** rng.integers(-max_exponent, max_exponent + 1, n)

    A = Matrix(a * row_scales[:, None] * units)

    actual = np.asarray(A.rref()) / units
    actual[: len(pivot_columns)] *= units[list(pivot_columns), None]
    assert A.rank() == len(pivot_columns) == n - A.null_space().cols
    np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-11)


def test_component_error_is_relative_to_entry():
    minus_one = complex(np.exp(1j * np.pi))  # its imaginary part is a rounding error
    A = Matrix([[1, minus_one, 1], [1, -1, 1], [minus_one, 1, -1]])

    assert (A.rank(), A[:2, :].rank(), A.null_space().cols) == (1, 1, 2)


@given(random_generators, st.integers(2, 8))
def test_eigenvalue_shift_has_a_null_vector(rng, n):
    a = make_complex(rng, n, n)

    shifted = Matrix(a - Matrix(a).eig().values[0] * np.eye(n))

    assert shifted.null_space().cols == 1
    for function in (shifted.inverse, lambda: shifted.solve([1] * n)):
        with pytest.raises(SingularMatrixError) as error_info:
            function()
        assert 0 <= error_info.value.index < n


@given(random_generators, small_sizes, st.integers(0, 9))
def test_ill_conditioned_lstsq_matches_mpmath(rng, n, digits):
    a = make_conditioned(rng, n + 3, n, digits)
    b = make_complex(rng, n + 3)
    with mpmath.workdps(80):
        A = mpmath.matrix(a.tolist())
        expected = mpmath.lu_solve(A.H * A, A.H * mpmath.matrix(b.tolist()))

    solution = Matrix(a).lstsq(b)

    assert compute_relative_error(solution, convert_to_array(expected)[:, 0]) < 1e-15


@given(random_generators, matrix_sizes, st.integers(0, 18), st.sampled_from([0, 10]))
def test_determinant_has_ten_digits(rng, n, digits, max_exponent):
    units = 10 ** rng.uniform(-max_exponent, max_exponent, (2, n))
    a = make_conditioned(rng, n, n, digits) * np.outer(*units)
    with mpmath.workdps(200):
        expected = complex(mpmath.det(mpmath.matrix(a.tolist())))

    assert Matrix(a).determinant() == pytest.approx(expected, rel=1e-10, abs=0)


def test_determinant_is_zero_only_if_singular():
    singular = Matrix([[1, 2, 3], [4, 5, 6], [7, 8, 9]]) * (3 + 1j)
    regular = Matrix([[1e8 + 1j, 1e8], [1e8, 1e8 - 1j]])

    assert singular.determinant() == 0
    assert regular.determinant() == 1
    assert type(singular.determinant()) is complex


@given(random_generators, matrix_sizes)
def test_lu_solves(rng, n):
    a = make_complex(rng, n, n)
    b = make_complex(rng, n)
    condition = np.linalg.cond(a)

    factors = Matrix(a).lu()

    for solve in (factors.solve, factors.solve_unchecked):
        assert compute_relative_error(solve(b.tolist()), np.linalg.solve(a, b)) < 1e-10
    assert factors.has_condition_below(4 * n * condition)
    assert not factors.has_condition_below(condition / 4)


@given(random_generators, matrix_sizes, float_scales)
def test_cholesky_matches_numpy(rng, n, scale):
    root = make_complex(rng, n + 2, n)
    a = root.conj().T @ root * scale

    L = Matrix(a).cholesky()

    assert compute_relative_error(L, np.linalg.cholesky(a)) < 1e-11
    assert {type(z) for z in L.flatten()} == {complex}


def test_cholesky_rejects_indefinite_matrix():
    with pytest.raises(NotPositiveDefiniteError):
        Matrix([[1, 2j], [-2j, 1]]).cholesky()


@pytest.mark.parametrize("method", [Matrix.cholesky, Matrix.eigh])
def test_hermitian_method_rejects_other_matrices(method):
    with pytest.raises(MatrixError, match=r"Hermitian.*\[1, 0\] is 1j and \[0, 1\]"):
        method(Matrix([[4, 1j], [1j, 4]]))
    with pytest.raises(MatrixError, match=r"Hermitian.*\[1, 1\] .* not real"):
        method(Matrix([[4, 0], [0, 4 + 1j]]))


@given(random_generators, matrix_sizes, st.sampled_from([0, 1e-170, 0.01, 1, 10]))
def test_expm_matches_scipy(rng, n, scale):
    a = make_complex(rng, n, n) * scale

    assert compute_relative_error(Matrix(a).expm(), scipy.linalg.expm(a)) < 1e-11


@given(random_generators, small_sizes, st.integers(0, 15))
def test_propagator_has_ten_digits(rng, n, digits):
    a = make_complex(rng, n, n)
    generator = -1j * 10.0**digits * (a + a.conj().T)
    with mpmath.workdps(80):
        expected = convert_to_array(mpmath.expm(mpmath.matrix(generator.tolist())))

    assert compute_relative_error(Matrix(generator).expm(), expected) < 1e-10


@pytest.mark.parametrize("n", [6, 13, 35])
@pytest.mark.parametrize("scale", [1e-200, 1e-30, 1, 1e200])
@pytest.mark.parametrize("gap", [1, 1e-3, 1e-8])
def test_complex_elimination_matches_real_form(n, scale, gap):
    rng = np.random.default_rng(n)
    a = rng.normal(size=(n, n)) + 1j * rng.normal(size=(n, n))
    a[0] = a[1] + gap * a[0]
    a *= scale
    real_form = Matrix(np.block([[a.real, -a.imag], [a.imag, a.real]]))
    parts = np.array(real_form.inverse())[:, :n]
    expected = Matrix(parts[:n] + 1j * parts[n:])

    inverse = Matrix(a).inverse()

    assert {type(x) for x in inverse.flatten()} == {complex}
    assert inverse.is_close(expected, rel_tol=1e-10)
    assert Matrix(a).solve(Matrix.identity(n)).is_close(expected, rel_tol=1e-10)
