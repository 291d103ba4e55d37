"""The eliminations: their blocked and unrolled forms, and their condition numbers."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from purematrix import Matrix, NotPositiveDefiniteError, kernels
from purematrix.kernels import portable, tuned
from purematrix.linalg import bareiss, gauss_jordan, lu, row_reduction
from tests.helpers.oracles import (
    EPS,
    compute_relative_error,
    solve_exactly,
    to_float_array,
)
from tests.helpers.strategies import make_orthogonal, random_generators


def make_with_singular_values(rng, values):
    left = make_orthogonal(rng, len(values))
    right = make_orthogonal(rng, len(values))
    return left * values @ right


def make_nearly_singular(rng, n, digits):
    return make_with_singular_values(rng, np.r_[np.ones(n - 1), 10**-digits])


def assert_inverse_within_condition(invert, a, expected):
    inverse, condition = invert(a.tolist())

    assert compute_relative_error(inverse, expected) < 1e-15 * condition
    assert 1 <= condition / np.linalg.cond(a, "fro") < 10


@given(random_generators, st.integers(1, 20))
def test_gauss_jordan_matches_exact_row_reduction(rng, n):
    a = rng.normal(size=(n, n))
    augmented = Matrix(np.hstack([a, np.eye(n)])).exact()

    rows = augmented.rref().data

    assert np.array_equal(to_float_array(rows)[:, :n], np.eye(n))
    expected = to_float_array(rows)[:, n:]
    assert_inverse_within_condition(kernels.invert, a, expected)
    if n <= tuned.MAX_UNROLLED_SIZE:
        assert_inverse_within_condition(tuned.get_kernel("inverse", n), a, expected)


@given(random_generators, st.integers(1, 14), st.integers(1, 14), st.integers(1, 14))
def test_fraction_free_rref_equals_row_operations(rng, m, n, rank):
    right = rng.integers(-3, 4, (rank, n)) * (rng.random((rank, n)) < 0.6)
    A = Matrix(rng.integers(-3, 4, (m, rank)) @ right)
    F = A.exact() @ Matrix.diagonal([Fraction(1, j + 1) for j in range(n)])

    def reduce_rows(M):
        rows = M.exact().tolist()
        list(row_reduction.generate_row_operations(rows, n))
        return Matrix(rows)

    assert F.rref() == reduce_rows(F)
    assert A.rref() == reduce_rows(A).map(float)


@pytest.mark.parametrize("n", [33, 36, 37, 70])
def test_blocked_gauss_jordan_matches_unblocked(n, monkeypatch):
    a = np.random.default_rng(n).normal(size=(n, n))

    inverse, condition = gauss_jordan.invert(a.tolist())
    monkeypatch.setattr(gauss_jordan, "MAX_UNBLOCKED_SIZE", n)
    expected, _ = gauss_jordan.invert(a.tolist())

    assert compute_relative_error(inverse, expected) < 1e-15 * condition
    assert 1 <= condition / np.linalg.cond(a, "fro") < 10


def test_matrix_inverse_runs_gauss_jordan():
    rows = np.random.default_rng(0).normal(size=(9, 9)).tolist()

    assert Matrix(rows).inverse().data == gauss_jordan.invert(rows)[0]


@given(random_generators, st.integers(1, 70), st.integers(1, 70))
def test_blocked_unrolled_lu_equals_portable_loop(rng, m, n):
    rows = (rng.normal(size=(m, n)) * (rng.random(n) < 0.95)).tolist()
    portable_kernels = (portable.compute_crout_column, portable.compute_crout_row)

    actual = kernels.LUFactors(rows)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lu, "BLOCK_SIZE", max(m, n))
        patch.setattr(lu, "HAS_LARGE_HEAP", False)
        patch.setattr(lu, "get_crout_kernels", lambda k: portable_kernels)
        expected = kernels.LUFactors(rows)

    assert vars(actual) == vars(expected)


@given(
    random_generators,
    st.integers(2, 30),
    st.floats(0, 9),
    st.sampled_from([1e-250, 1, 1e250]),
    st.booleans(),
)
def test_condition_estimate_bounds(rng, n, digits, scale, is_graded):
    """The determinant bound is tight with one small singular value, not with many."""
    values = np.r_[np.ones(n - 1), 10**-digits]
    if is_graded:
        values = np.logspace(0, -digits, n)
    factors = kernels.LUFactors(
        (make_with_singular_values(rng, values) * scale).tolist()
    )
    condition = factors.norms()[1] / scale / values[-1]

    assert factors.condition_below(1.01 * condition)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(factors, "_estimate_inverse_norm", lambda: np.inf)
        assert not factors.condition_below(0.99 * condition)
        assert is_graded or factors.condition_below(2 * condition)


@given(random_generators, st.integers(1, 12), st.floats(0, 9))
def test_unrolled_determinant_equals_lu(rng, n, digits):
    a = make_nearly_singular(rng, n, digits)
    factors = kernels.LUFactors(a.tolist())

    value, bound = tuned.get_kernel("determinant", n)(a.tolist())

    assert value == math.prod(factors.pivots) * factors.sign
    assert bound >= 0.99 * np.linalg.norm(a) * 10**digits


@given(random_generators, st.integers(1, 12), st.floats(0, 9))
def test_unrolled_solve_matches_lu(rng, n, digits):
    """The factors are identical; only `sum` in the substitution rounds differently."""
    rows = make_nearly_singular(rng, n, digits).tolist()
    b = rng.normal(size=n).tolist()
    expected = kernels.LUFactors(rows).solve(b)

    x, bound, _ = tuned.get_kernel("solve", n)(rows, b)

    assert compute_relative_error(x, expected) <= EPS * bound
    assert bound == tuned.get_kernel("determinant", n)(rows)[1]


@given(random_generators, st.integers(1, 12))
def test_unrolled_bareiss_equals_loop(rng, n):
    A = Matrix(rng.integers(-2, 3, (n, n)))

    def compute_results():
        if A.rank() < n:
            return A.determinant()
        return A.determinant(), A.inverse(), A.exact().solve(list(range(n)))

    actual = compute_results()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(bareiss, "MAX_UNROLLED_SIZE", 0)
        expected = compute_results()

    assert actual == expected


@given(random_generators, st.integers(1, 8), st.sampled_from([0, 30, 200]))
def test_symmetric_solver_at_any_condition(rng, n, shared_bits):
    base, *perturbations = rng.integers(-999, 999, (n + 1, n + 3)).tolist()
    columns = [
        [(x << shared_bits) + dx for x, dx in zip(base, perturbation)]
        for perturbation in perturbations
    ]
    dependent_column = [3 * x - y for x, y in zip(columns[0], columns[-1])]
    gram = kernels.exact_gram(columns)
    singular_gram = kernels.exact_gram([*columns, dependent_column])
    b = rng.integers(1, 99, n).tolist()
    expected = [row[0] for row in solve_exactly(gram, [[value] for value in b])]

    solver = kernels.SymmetricSolver(gram, [0.0] * n)
    mantissas, exponent = solver.solve(b)
    form, form_exponent = solver.inverse_form(b)

    errors = [m * Fraction(2) ** exponent - x for m, x in zip(mantissas, expected)]
    assert max(map(abs, errors)) <= max(map(abs, expected)) / 2**100
    assert kernels.quotient(form, 1, form_exponent) == float(portable.dot(b, expected))
    assert kernels.SymmetricSolver(singular_gram, [0.0] * (n + 1)).redundant == [n]


def test_symmetric_solver_rejects_indefinite_matrix():
    with pytest.raises(NotPositiveDefiniteError) as error_info:
        kernels.SymmetricSolver([[1, 2], [2, 1]])

    assert error_info.value.index == 1
