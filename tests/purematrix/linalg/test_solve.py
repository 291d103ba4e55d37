"""The accuracy guarantee of inverse, solve, determinant and rank."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from purematrix import Matrix, SingularMatrixError
from tests.helpers.oracles import (
    compute_relative_error,
    invert_exactly,
    solve_exactly,
    to_float_array,
)
from tests.helpers.strategies import (
    make_conditioned,
    make_hilbert,
    matrix_sizes,
    random_generators,
)

ENTRY_ERROR = 2**-42  # as docs/purematrix.md states


def assert_accurate_or_singular(base, row_scales=1.0, column_scales=1.0):
    """Require 10 digits in the units of `base`, or an error that rho justifies."""
    n = len(base)
    row_scales = row_scales * np.ones(n)
    column_scales = column_scales * np.ones(n)
    A = Matrix(base * row_scales[:, None] * column_scales)
    b = np.cos(np.arange(n))
    exact_inverse = invert_exactly(base.tolist())
    spectral_radius = np.inf
    if exact_inverse:
        magnitudes = abs(to_float_array(exact_inverse)) @ abs(base)
        spectral_radius = max(abs(np.linalg.eigvals(magnitudes)))

    if A.rank() < n:
        assert ENTRY_ERROR * spectral_radius > 0.9
        with pytest.raises(SingularMatrixError):
            A.inverse()
        with pytest.raises(SingularMatrixError):
            A.solve(b)
        return

    inverse = np.asarray(A.inverse()) * column_scales[:, None] * row_scales
    x = np.array(A.solve(b * row_scales)) * column_scales
    expected_x = to_float_array(solve_exactly(base.tolist(), b[:, None].tolist()))[:, 0]
    assert ENTRY_ERROR * spectral_radius < 1.1
    assert compute_relative_error(inverse, to_float_array(exact_inverse)) < 1e-10
    assert compute_relative_error(x, expected_x) < 1e-10


def draw_scales(rng, n, max_exponent):
    return 2.0 ** rng.integers(-max_exponent, max_exponent + 1, n)


@given(
    random_generators,
    matrix_sizes,
    st.floats(0, 18),
    st.sampled_from([0, 0, 8, 40, 300]),
)
def test_dense_matrix_at_any_condition_and_scale(rng, n, digits, max_exponent):
    base = make_conditioned(rng, n, digits)
    row_scales = draw_scales(rng, n, max_exponent)
    column_scales = draw_scales(rng, n, max_exponent)

    assert_accurate_or_singular(base, row_scales, column_scales)


@example(np.random.default_rng(3), 3, 300)
@example(np.random.default_rng(4), 4, 300)
@example(np.random.default_rng(2146), 5, 300)
@given(random_generators, matrix_sizes, st.sampled_from([0, 8, 40, 300]))
def test_sparse_matrix_at_any_scale(rng, n, max_exponent):
    base = np.round(rng.normal(size=(n, n)), 1) * (rng.random((n, n)) < 0.3)
    base += np.eye(n)[rng.permutation(n)]
    row_scales = draw_scales(rng, n, max_exponent)
    column_scales = draw_scales(rng, n, max_exponent)

    assert_accurate_or_singular(base, row_scales, column_scales)


@pytest.mark.parametrize("n", range(2, 15))
def test_hilbert_matrix_is_regular_up_to_order_10(n):
    rows = make_hilbert(n)

    assert_accurate_or_singular(np.array(rows))
    assert (Matrix(rows).rank() == n) == (n <= 10)


def test_pivot_growth_is_detected():
    wilkinson = np.eye(60) - np.tril(np.ones((60, 60)), -1) * 0.99
    wilkinson[:, -1] = 0.7
    x = np.sin(np.arange(60))

    solution = Matrix(wilkinson).solve(wilkinson @ x)
    inverse = Matrix(wilkinson).inverse()

    assert compute_relative_error(solution, x) < 1e-10
    assert compute_relative_error(inverse @ wilkinson, np.eye(60)) < 1e-10


@pytest.mark.parametrize("diagonal_offset", [-1, 1])
def test_triangular_matrix_with_large_inverse_is_regular(diagonal_offset):
    A = Matrix(np.eye(30) - 1000 * np.eye(30, k=diagonal_offset))

    assert A.rank() == 30
    assert A.inverse().norm(1) == pytest.approx(1.001001001001e87)


@pytest.mark.parametrize("n", [3, 9, 13])
def test_subnormal_entries_fail_condition_check(n):
    rows = (np.random.default_rng(0).normal(size=(n, n)) * 1e-318).tolist()
    b = [row[0] + row[1] for row in rows]

    x = Matrix(rows).solve(b)

    assert x == pytest.approx([1, 1] + [0] * (n - 2), abs=1e-12)


@given(random_generators, st.integers(2, 14), st.sampled_from([0, 30]))
def test_rounded_singular_matrix_is_singular(rng, n, max_exponent):
    rank = int(rng.integers(1, n))
    integers = rng.integers(-99, 99, (n, rank)) @ rng.integers(-9, 9, (rank, n))
    decimals = integers / 100 * draw_scales(rng, n, max_exponent)
    A = Matrix(decimals * draw_scales(rng, n, max_exponent)[:, None])
    exact = Matrix(integers)

    assert A.rank() - A[: n - 1].rank() == exact.rank() - exact[: n - 1].rank()
    assert A.rank() == exact.rank() == np.linalg.matrix_rank(integers)
    with pytest.raises(SingularMatrixError):
        A.inverse()
    assert exact.determinant() == Matrix(integers * 1.0).determinant() == 0


@given(random_generators, st.integers(1, 14), st.sampled_from([3, 10**6]))
def test_ints_and_fractions_have_no_rounding_error(rng, n, max_magnitude):
    rows = rng.integers(-max_magnitude, max_magnitude, (n, n)).tolist()
    A = Matrix(rows)
    exact_inverse = invert_exactly(rows)

    assert type(A.determinant()) is int
    assert A.determinant() == A.exact().determinant()
    assert (A.determinant() == 0) == (exact_inverse is None) == (A.rank() < n)
    if exact_inverse:
        zeros = [0] * (n - 1)
        expected = to_float_array(exact_inverse)
        tolerance = 0 if n <= 10 else 1e-10
        assert A.exact().inverse().tolist() == exact_inverse
        assert A.solve([Fraction(1), *zeros]) == [row[0] for row in exact_inverse]
        assert compute_relative_error(A.inverse(), expected) <= tolerance
        assert compute_relative_error(A.solve([1, *zeros]), expected[:, 0]) <= tolerance


def test_regular_int_matrix_is_singular_as_floats():
    A = Matrix([[2**52, 2**52 + 1], [2**52 - 1, 2**52]])

    assert A.inverse().data == ((2**52, -(2**52) - 1), (1 - 2**52, 2**52))
    with pytest.raises(SingularMatrixError, match="rounding"):
        (A * 1.0).inverse()


def test_singular_error_has_column_index():
    A = Matrix([[1, 2, 0], [2, 4, 0], [0, 0, 1]])

    with pytest.raises(SingularMatrixError) as error_info:
        A.inverse()

    assert error_info.value.index == 1


@given(random_generators, st.integers(1, 40), st.booleans(), st.booleans())
def test_results_match_numpy(rng, n, is_a_complex, is_b_complex):
    a = rng.normal(size=(n, n))
    if is_a_complex:
        a = a + 1j * rng.normal(size=(n, n))
    b = rng.normal(size=(n, 2))
    if is_b_complex:
        b = b + 1j * rng.normal(size=(n, 2))

    A = Matrix(a)

    assert compute_relative_error(A.inverse(), np.linalg.inv(a)) < 1e-10
    assert compute_relative_error(A.solve(b), np.linalg.solve(a, b)) < 1e-10
    assert A.determinant() == pytest.approx(np.linalg.det(a), rel=1e-10)
    assert A.rank() == n


def test_ill_conditioned_determinant_is_accurate():
    A = Matrix(make_hilbert(11))
    expected = float(A.exact().determinant())

    assert A.determinant() == pytest.approx(expected, rel=1e-14, abs=0)
