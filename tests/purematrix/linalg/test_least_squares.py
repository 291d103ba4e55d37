"""Least squares, the pseudoinverse, and the echelon forms of rank-deficient input."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from purematrix import Matrix, MatrixError
from purematrix.linalg import float_least_squares
from tests.helpers.oracles import compute_relative_error, fit_exactly
from tests.helpers.strategies import (
    make_conditioned,
    make_hilbert,
    matrix_sizes,
    random_generators,
)


def make_low_rank_matrix(rng, m, n):
    rank = rng.integers(1, min(m, n) + 1)
    return Matrix(rng.integers(-3, 4, (m, rank)) @ rng.integers(-3, 4, (rank, n)))


@given(random_generators, matrix_sizes, matrix_sizes)
def test_identities_hold_exactly_for_fractions(rng, m, n):
    A = make_low_rank_matrix(rng, m, n).exact() / 7

    P, L, U = A.lu()
    N = A.null_space()
    R = A.rref()
    X = A.pinv()

    assert P @ A == L @ U
    assert N.cols == N.rank() == n - A.rank()
    assert not any((A @ N).flatten() + (R @ N).flatten())
    assert R.rref() == R
    assert R.rank() == A.rank()
    assert (A @ X @ A, X @ A @ X, (A @ X).T, (X @ A).T) == (A, X, A @ X, X @ A)
    assert A.lstsq([1] * m) == X @ ([1] * m)


@given(random_generators, matrix_sizes, matrix_sizes, st.sampled_from([0, 30]))
def test_rounded_decimals_reduce_like_fractions(rng, m, n, max_exponent):
    exponents = rng.integers(-max_exponent, max_exponent + 1, n).tolist()
    scales = Matrix.diagonal([Fraction(2) ** k for k in exponents])
    exact = make_low_rank_matrix(rng, m, n).exact() / 10 @ scales
    A = exact.map(float)

    actual_basis = (scales @ A.null_space()).T
    expected_basis = (scales @ exact.null_space()).T

    assert (A.rref() @ scales.inverse()).is_close(exact.rref() @ scales.inverse())
    assert actual_basis.shape == expected_basis.shape
    for actual, expected in zip(actual_basis, expected_basis):
        assert Matrix([actual]).is_close([expected])
    assert A.pinv().is_close(exact.pinv())


@given(
    random_generators, matrix_sizes, matrix_sizes, st.sampled_from([1, 1e-170, 1e170])
)
def test_lstsq_pinv_and_cond_match_numpy(rng, m, n, scale):
    a = rng.normal(size=(m, n)) * scale
    b = rng.normal(size=(m, 2))

    A = Matrix(a)

    for solution in (A.lstsq(b), A.qr().solve(b), A.pinv() @ b):
        assert compute_relative_error(solution, np.linalg.lstsq(a, b)[0]) < 1e-10
    assert A.cond() == pytest.approx(np.linalg.cond(a), rel=1e-10)


def test_lstsq_is_correctly_rounded_with_timestamp_column():
    rows = [[1.0, 1.8e12 + 250 * k] for k in range(6)]
    b = [20.1, 20.4, 20.5, 20.9, 21.0, 21.4]
    expected = [float(x) for x in fit_exactly(rows, b, fit_intercept=False)]

    assert Matrix(rows).lstsq(b) == expected


@given(random_generators, st.integers(0, 4), st.sampled_from([0, 400]), st.booleans())
def test_refinement_equals_exact_solution(rng, digits, max_exponent, is_consistent):
    n = 16
    a = rng.normal(size=(40, n)) @ make_conditioned(rng, n, digits)
    b = a @ (rng.normal(size=n) * (rng.random(n) < 0.7))
    if not is_consistent:
        b += rng.normal(size=len(a))
    A = Matrix(a * 2.0 ** rng.integers(-max_exponent, max_exponent + 1, n))

    solution = A.lstsq(b)

    # Two right-hand sides for 16 columns are solved with the integer Gram matrix.
    assert tuple(solution) == A.lstsq(np.array([b, b]).T).T[0]


@given(random_generators, st.integers(0, 4), st.sampled_from([0, 400]))
def test_wide_refinement_equals_exact_solution(rng, digits, max_exponent):
    m = 16
    units = 2.0 ** rng.integers(-max_exponent, max_exponent + 1, m)
    a = make_conditioned(rng, m, digits) @ rng.normal(size=(m, 24))
    b = rng.normal(size=m)

    solution = Matrix(a * units[:, None]).lstsq(b * units)

    assert tuple(solution) == Matrix(a).lstsq(np.array([b, b]).T).T[0]


def test_refinement_rejects_unresolved_solution():
    rng = np.random.default_rng(0)
    a = rng.integers(-9, 10, (40, 16)).astype(float)
    x = np.arange(16.0)
    dependent = np.column_stack([a, a[:, 0] / 3])

    def try_solve(a, b):
        return float_least_squares.try_solve(a.tolist(), [b.tolist()], 0.0)

    assert try_solve(a, a @ (x + 1)) == [(x + 1).tolist()]
    assert try_solve(a, a @ x) is None  # x[0] is 0
    assert try_solve(dependent, a @ x) is None
    assert Matrix(a).lstsq(a @ x) == pytest.approx(x, abs=1e-30)


@pytest.mark.parametrize("offset", [0, 2**60])
def test_integer_right_side_is_not_rounded(offset):
    rng = np.random.default_rng(0)
    rows = np.column_stack([np.ones(40), rng.integers(-9, 10, (40, 15))]).tolist()
    b = [offset + k * k for k in range(40)]
    expected = [float(x) for x in fit_exactly(rows, b, fit_intercept=False)]

    assert Matrix(rows).lstsq(b) == expected


@given(
    random_generators,
    st.sampled_from([(12, 11), (30, 12), (12, 20)]),
    st.integers(0, 5),
    st.sampled_from([0, 1j]),
)
def test_large_pinv_and_lstsq_match_numpy(rng, shape, digits, imaginary_unit):
    a = rng.normal(size=shape) + imaginary_unit * rng.normal(size=shape)
    left, _, right = np.linalg.svd(a, full_matrices=False)
    a = left * np.logspace(0, -digits, min(shape)) @ right
    b = a @ rng.normal(size=shape[1])
    expected = np.linalg.pinv(a)

    assert compute_relative_error(Matrix(a).pinv(), expected) < 1e-10
    assert compute_relative_error(Matrix(a).lstsq(b), expected @ b) < 1e-10


def test_large_pinv_in_any_units():
    a = np.random.default_rng(0).normal(size=(30, 12))
    units = np.logspace(-200, 200, 12)

    inverse = np.asarray(Matrix(a * units).pinv())

    assert compute_relative_error(units[:, None] * inverse, np.linalg.pinv(a)) < 1e-14
    with pytest.raises(MatrixError, match="overflows"):
        Matrix(a * 1e-312).pinv()


def test_cond_of_ill_conditioned_matrix():
    hilbert = Matrix(make_hilbert(10))

    assert hilbert.cond() == pytest.approx(1.60248412585e13, rel=1e-10)
    assert Matrix([[1, 2], [2, 4]]).cond() == float("inf")


@pytest.mark.parametrize(
    ("m", "n", "rank"), [(12, 12, 12), (12, 12, 11), (30, 17, 17), (17, 30, 17)]
)
def test_large_exact_matrix_has_exact_pseudoinverse(m, n, rank):
    rng = np.random.default_rng(m + rank)
    A = Matrix(rng.integers(-9, 10, (m, rank)) @ rng.integers(-9, 10, (rank, n)))
    b = rng.integers(-9, 10, m).tolist()

    X = A.exact().pinv()

    assert A @ X @ A == A and X @ A @ X == X
    assert (A @ X).T == A @ X and (X @ A).T == X @ A
    assert A.exact().lstsq(b) == X @ b
    assert A.lstsq(b) == [float(x) for x in X @ b]
    assert A.pinv().is_close(X, rel_tol=1e-10)
