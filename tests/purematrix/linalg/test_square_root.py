"""The principal square root, against SciPy and against its definition."""

import numpy as np
import pytest
import scipy.linalg
from hypothesis import given
from hypothesis import strategies as st

from purematrix import Matrix, MatrixError, ShapeError
from tests.helpers.strategies import make_orthogonal, matrix_sizes, random_generators


def draw_array(rng, shape, is_complex):
    real = rng.normal(size=shape)
    return real + 1j * rng.normal(size=shape) if is_complex else real


@given(
    random_generators,
    matrix_sizes,
    st.booleans(),
    st.booleans(),
    st.sampled_from([1.0, 1e-150, 1e150]),
)
def test_square_root_matches_scipy(rng, size, is_complex, is_hermitian, root_scale):
    a = draw_array(rng, (size, size), is_complex)
    if is_hermitian:
        a = a + a.conj().T
        values, vectors = np.linalg.eigh(a)
        expected = vectors * np.emath.sqrt(values) @ vectors.conj().T
    else:
        expected = scipy.linalg.sqrtm(a)

    root = Matrix(a * root_scale**2).sqrtm()

    assert root.is_close(expected * root_scale, rel_tol=1e-10)
    assert isinstance(root[0, 0], complex) == np.iscomplexobj(expected)


@given(random_generators, matrix_sizes, matrix_sizes, st.booleans())
def test_covariance_root_keeps_rank_and_dtype(rng, size, rank, is_complex):
    X = Matrix(draw_array(rng, (size, rank), is_complex))
    weights = Matrix.diagonal(rng.uniform(1, 2, rank))

    for A in X @ X.H, X @ weights @ X.H:  # the second is not exactly Hermitian
        root = A.sqrtm()
        assert (root @ root).is_close(A, rel_tol=1e-12)
        assert root.is_close(root.H, rel_tol=1e-10)
        assert root.rank(rtol=1e-10) == min(size, rank)
        assert type(root[0, 0]) is type(A[0, 0])


@pytest.mark.parametrize(
    "rows",
    [
        [[2, 1], [0, 2]],
        [[1, 1], [-1, 1]],
        [[0, 0], [0, 0]],
        [[0, 1, 1], [0, 1, 1], [0, 0, 0]],
        [[1, 2, 3], [2, 4, 6], [1, 1, 3]],
        [[1, 0], [1, 2**-35]],
        [[1j, 0], [0, 2j]],
        [[1j, 1], [0, 1j]],
        [[1j, 0], [0, 0]],
    ],
)
def test_root_of_square_is_recovered(rows):
    X = Matrix(rows)

    for A in X @ X, X @ X * 1.0, (X @ X).map(complex):
        assert A.sqrtm().is_close(X, rel_tol=1e-12)


@given(random_generators, st.integers(2, 6))
def test_root_is_independent_of_units(rng, size):
    a = rng.normal(size=(size, size)) + 4 * np.eye(size)
    units = 10.0 ** rng.integers(-9, 10, size)
    ratios = np.outer(units, 1 / units)

    root = np.asarray(Matrix(a * ratios).sqrtm())

    assert Matrix(root / ratios).is_close(scipy.linalg.sqrtm(a), rel_tol=1e-10)


def test_graded_diagonal_is_not_rounded_to_zero():
    root = Matrix.diagonal([2.0**-80, -(2.0**-100), 1.0]).sqrtm()

    assert root == Matrix.diagonal([2.0**-40, 2.0**-50 * 1j, 1])


@given(random_generators, st.integers(2, 4))
def test_defective_negative_eigenvalue(rng, size):
    q = make_orthogonal(rng, size)
    jordan = np.eye(size, k=1) - np.eye(size)
    expected = 1j * q @ scipy.linalg.sqrtm(-jordan) @ q.T

    assert Matrix(q @ jordan @ q.T).sqrtm().is_close(expected, rel_tol=1e-10)


@pytest.mark.parametrize(
    "rows",
    [
        [[0, 1], [0, 0]],
        [[2, -4], [1, -2]],
        [[0.3, -0.9], [0.1, -0.3]],
        [[1j, 1], [1, -1j]],
        [[5, 0, 0], [0, 2, -4], [0, 1, -2]],
        [[0, 1, 0], [0, 0, 1], [0, 0, 0]],
    ],
)
def test_defective_zero_eigenvalue_is_rejected(rows):
    with pytest.raises(MatrixError, match="no principal square root"):
        Matrix(rows).sqrtm()


def test_square_root_shapes():
    assert Matrix([]).sqrtm() == Matrix([])
    with pytest.raises(ShapeError, match="sqrtm requires a square matrix"):
        Matrix([[1, 2]]).sqrtm()
