"""Rank decisions: on computed matrices, in any units, and the same in every method."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from purematrix import Matrix, MatrixError, SingularMatrixError
from purematrix.linalg import bareiss
from purematrix.linalg.equilibration import Equilibration
from tests.helpers.oracles import compute_relative_error
from tests.helpers.strategies import make_hilbert, matrix_sizes, random_generators


def shift_by_eigenvalue(rng, upper):
    A = Matrix(np.triu(upper) + np.triu(upper, 1).T)
    values = A.eigh().values
    value = values[rng.integers(A.rows)]
    rank = sum(abs(other - value) > 1e-9 for other in values)
    return A - value * Matrix.identity(A.rows), rank


def make_shifted_floats(rng):
    n = rng.integers(2, 7)
    return shift_by_eigenvalue(rng, rng.normal(size=(n, n)))


def make_shifted_integers(rng):
    n = rng.integers(2, 5)
    return shift_by_eigenvalue(rng, rng.integers(-2, 3, (n, n)))


def make_projector(rng):
    m = rng.integers(3, 9)
    X = Matrix(rng.normal(size=(m, rng.integers(1, m))))
    return Matrix.identity(m) - X @ X.pinv(), m - X.cols


def make_centered_wide(rng):
    m = rng.integers(3, 8)
    x = rng.normal(10, 1, size=(m, m + rng.integers(3)))
    return Matrix(x - x.mean(axis=0)), m - 1


def make_centered_collinear(rng):
    celsius = np.round(rng.normal(20, 5, rng.integers(5, 60)), 1)
    x = np.c_[celsius, 1.8 * celsius + 32]
    return Matrix(x - x.mean(axis=0)), 1


@pytest.mark.parametrize(
    "make_case",
    [
        make_shifted_floats,
        make_shifted_integers,
        make_projector,
        make_centered_wide,
        make_centered_collinear,
    ],
)
def test_computed_matrix_rank_is_exact(make_case):
    rng = np.random.default_rng(0)
    miss_count = 0
    for _ in range(200):
        A, rank = make_case(rng)
        if A.rank() != rank:
            miss_count += 1
            continue
        b = rng.normal(size=A.rows)
        expected = np.linalg.pinv(np.array(A), rtol=1e-11) @ b

        assert A.cols - A.null_space().cols == rank
        assert (A @ A.null_space()).norm() <= 1e-11 * A.norm() * A.null_space().norm()
        assert A.lstsq(b) == pytest.approx(expected, rel=1e-8, abs=1e-9)
        if A.rows == A.cols:
            with pytest.raises(SingularMatrixError):
                A.solve(b)
    # In about 1 of 1000 cases, the shift cancels over 4 digits of a diagonal entry.
    assert miss_count <= (1 if make_case is make_shifted_floats else 0)


def test_mean_row_adds_no_rank():
    A = Matrix([[-1, -1.8], [0, 7e-15], [1, 1.8]])

    assert A.rank() == 1
    assert A.lstsq([-1, 1, 1]) == pytest.approx([1 / 4.24, 1.8 / 4.24])


def test_projector_with_a_row_of_rounding_errors():
    X = Matrix([[0.3, 0.7], [0.1, 0], [0.9, 0], [0.2, 0]])  # row 0 has leverage 1
    projector = Matrix.identity(4) - X @ X.pinv()

    assert projector.rank() == 2
    assert projector.eigh().values == pytest.approx([0, 0, 1, 1])
    assert Matrix.diagonal([1, 1e-17]).rank() == 2


@pytest.mark.parametrize("factor", [2, -1, 0.37, 1e-200, 1e200, 1 + 0j])
@pytest.mark.parametrize(("m", "n"), [(4, 2), (4, 3), (9, 3), (30, 4)])
def test_scaled_projector_keeps_rank(factor, m, n):
    rng = np.random.default_rng(m + n)
    for _ in range(5):
        x = rng.normal(size=(m, n))
        x[1:, 0] = 0  # row 0 has leverage 1
        X = Matrix(x @ rng.normal(size=(n, n)))
        projector = Matrix.identity(m) - X @ X.pinv()

        assert (factor * projector).rank() == projector.rank() == m - n


@pytest.mark.parametrize(
    "means_and_deviations",
    [
        [(1e8, 3e7), (5e4, 1e4), (0.02, 0.01)],
        [(1.7e9, 1e6), (1e5, 1e3), (1, 0)],
        [(1.7e9, 1e6), (1.7e9, 1e6), (1, 0)],
    ],
)
def test_gram_matrix_with_dominant_column_is_not_a_projector(means_and_deviations):
    means, deviations = zip(*means_and_deviations)
    x = np.random.default_rng(0).normal(means, deviations, size=(50, 3))

    assert Matrix(x.T @ x).rank() == 3


@given(random_generators, matrix_sizes, matrix_sizes, st.sampled_from([0, 8, 40, 150]))
def test_methods_agree_with_fractions_in_any_units(rng, m, n, max_exponent):
    rank = rng.integers(1, min(m, n) + 1)
    if m > n:  # the guarantee for rows in other units needs rows in general position
        left = rng.integers(-999, 1000, (m, rank))
    else:
        left = rng.integers(-3, 4, (m, rank)) * (rng.random((m, rank)) < 0.6)
    base = left @ (rng.integers(-3, 4, (rank, n)) * (rng.random((rank, n)) < 0.6))
    row_scales = 2.0 ** rng.integers(-max_exponent, max_exponent + 1, (m, 1))
    column_scales = 2.0 ** rng.integers(-max_exponent, max_exponent + 1, n)
    A = Matrix(base * row_scales * column_scales)
    exact = A.exact()
    b = (rng.normal(size=m) * row_scales[:, 0]).tolist()
    expected = [float(x) for x in exact.lstsq(list(map(Fraction, b)))]

    assert A.rank() == exact.rank() == n - A.null_space().cols
    assert A.rref() == exact.rref().map(float)
    assert Matrix([A.lstsq(b)]).is_close([expected], rel_tol=1e-10)
    assert A.pinv().is_close(exact.pinv())


def test_pinv_keeps_unknowns_of_small_rows():
    A = Matrix([[1, 1, 0], [2**200, 0, 2**200], [0, 0, 1], [0, 0, 0]]) * 1.0

    expected = A.exact().pinv()

    assert A.pinv().flatten() == pytest.approx(expected.flatten(), rel=1e-15, abs=0)


def test_lstsq_and_pinv_on_scaled_rows():
    square = Matrix([[1, 1], [1e-17, 2e-17]])
    wide = Matrix([[1, 0, 1], [0, 1e-20, 1e-20]])

    assert square.lstsq([3, 4e-17]) == square.solve([3, 4e-17]) == [2, 1]
    assert square.pinv() == square.inverse()
    assert wide.lstsq([3, 3e-20]) == pytest.approx([1, 1, 2])


@given(random_generators)
def test_hilbert_matrix_is_regular_in_any_units(rng):
    scales = 10.0 ** rng.uniform(-9, 9, (2, 10))
    A = Matrix(make_hilbert(10) * scales[0] * scales[1, :, None])

    assert A.rank() == 10
    assert A.null_space().cols == 0
    assert A.pinv() == A.inverse()


@pytest.mark.parametrize("type_name", ["float32", "float16"])
@pytest.mark.parametrize("shape", [(3, 3), (4, 4), (9, 3), (3, 5)])
def test_short_float_rank_uses_type_rounding(type_name, shape):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(shape[0], 2)) @ rng.normal(size=(2, shape[1]))
    A = Matrix(values.astype(type_name))
    b = [1.0] * A.rows
    expected = np.linalg.pinv(values, rtol=1e-9) @ b

    assert Matrix(A.tolist()).rank() == min(shape)
    assert A.rank() == A.T.rank() == A.cols - A.null_space().cols == 2
    assert A.cond() == np.inf
    for x in A.lstsq(b), A.pinv() @ b, A.qr().solve(b):
        assert compute_relative_error(x, expected) < 20 * A.rounding
    if A.rows == A.cols:
        for operation in A.inverse, lambda: A.solve(b), lambda: A.lu().solve(b):
            with pytest.raises(SingularMatrixError):
                operation()


@pytest.mark.parametrize("row_count", [24, 1440, 14_400])
def test_float32_margin_is_independent_of_row_count(row_count):
    timestamps = np.linspace(1.8e9, 1.8e9 + 86_400, row_count, dtype="float32")
    A = Matrix(np.c_[timestamps, np.ones_like(timestamps)])
    b = [0.002 * (t - 1.8e9) + 5 for t in timestamps.tolist()]

    assert A.lstsq(b)[0] == pytest.approx(0.002)


@pytest.mark.parametrize("width", [40, 20])
def test_gaussian_kernel_is_reduced_in_narrow_integers(width):
    points = np.linspace(0, width, 120)
    kernel = np.exp(-((points[:, None] - points) ** 2) / 2)
    A = Matrix(kernel)
    b = kernel @ np.sin(points)
    basis = np.array(A.null_space())

    assert Equilibration(A.data).count_range_bits() == 0
    rank = A.cols - basis.shape[1]
    assert np.linalg.matrix_rank(kernel, rtol=1e-11) <= rank
    assert rank <= np.linalg.matrix_rank(kernel)
    assert np.linalg.matrix_rank(basis) == basis.shape[1]
    assert abs(kernel @ basis).max() < 1e-9
    assert compute_relative_error(kernel @ A.lstsq(b), b) < 1e-10


@given(random_generators, matrix_sizes, matrix_sizes, st.sampled_from([0, 1e-4, 0.5]))
def test_rtol_matches_numpy(rng, m, n, rtol):
    rank = rng.integers(1, min(m, n) + 1)
    a = rng.normal(size=(m, rank)) @ rng.normal(size=(rank, n))
    a += 1e-6 * rng.normal(size=(m, n))
    b = rng.normal(size=(m, 2))
    expected_rank = np.linalg.matrix_rank(a, rtol=rtol)
    expected_inverse = np.linalg.pinv(a, rtol=rtol)
    A = Matrix(a)
    basis = np.array(A.null_space(rtol))

    assert A.rank(rtol) == (1j * A).rank(rtol) == A.exact().rank(rtol) == expected_rank
    assert compute_relative_error(A.pinv(rtol), expected_inverse) < 1e-6
    assert compute_relative_error(A.lstsq(b, rtol), expected_inverse @ b) < 1e-6
    assert basis.T @ basis == pytest.approx(np.eye(n - expected_rank))
    assert np.linalg.norm(a @ basis) <= (rtol + 1e-14) * n * np.linalg.norm(a)


@pytest.mark.parametrize("rtol", [-1e-9, 1, 1j, float("nan"), "1e-9"])
def test_invalid_rtol_raises(rtol):
    with pytest.raises(MatrixError, match="rtol"):
        Matrix([[1.0]]).rank(rtol)


@given(random_generators, st.integers(2, 8), st.sampled_from([0, 30]))
def test_symmetry_check_is_entrywise(rng, n, max_exponent):
    x = rng.normal(size=(2 * n, n)) * 2.0 ** rng.integers(0, max_exponent + 1, n)
    inverse = Matrix(x.T @ x).inverse()
    scale = (inverse[0, 0] * inverse[1, 1]) ** 0.5
    asymmetric = inverse.with_entry(0, 1, inverse[0, 1] + 1e-6 * scale)

    assert (inverse.cholesky() @ inverse.cholesky().T).is_close(inverse)
    assert len(inverse.eigh().values) == n
    with pytest.raises(MatrixError, match="symmetric"):
        asymmetric.cholesky()


@pytest.mark.parametrize("large", [1e11, 1e200])
def test_asymmetry_beside_a_large_entry_raises(large):
    with pytest.raises(MatrixError, match=r"\[2, 1\] is 0"):
        Matrix([[large, 0, 0], [0, 4, 2], [0, 0, 3]]).eigh()


def test_large_exact_matrix_of_moderate_condition_needs_no_elimination(monkeypatch):
    rows = np.random.default_rng(0).integers(-9999, 10000, (40, 40))
    rows[0] = rows[1] + (np.arange(40) % 3)
    assert 1e5 < np.linalg.cond(rows, "fro") < 1e6
    monkeypatch.delattr(bareiss, "compute_echelon_form")

    assert Matrix(rows).rank() == Matrix(rows).exact().rank() == 40
    assert Matrix(rows).slogdet() == pytest.approx(tuple(np.linalg.slogdet(rows)))
