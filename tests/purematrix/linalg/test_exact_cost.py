"""Exact least squares and powers, on both sides of their limits."""

from fractions import Fraction

import numpy as np
import pytest

from purematrix import Matrix, MatrixError, hstack


def make_random_matrix(m, n):
    return Matrix(np.random.default_rng(0).integers(-99, 100, (m, n)))


@pytest.mark.parametrize(
    ("m", "n", "rank"), [(40, 40, 39), (40, 41, 40), (41, 40, 40), (40, 40, 40)]
)
def test_large_pseudoinverse_satisfies_penrose_conditions(m, n, rank):
    A = (make_random_matrix(m, rank) @ make_random_matrix(n, rank).T).exact() / 7
    b = [Fraction(1, i + 1) for i in range(m)]

    X = A.pinv()

    AX = A @ X
    XA = X @ A
    assert (AX @ A, X @ AX, AX.T, XA.T) == (A, X, AX, XA)
    assert A.lstsq(b) == X @ b


def test_least_squares_limit_depends_on_rank():
    A = make_random_matrix(200, 199).exact()
    deficient = hstack(A, A[:, 0])
    rank_one = Matrix([[Fraction(1, 3)] * 200] * 200)

    with pytest.raises(MatrixError, match="limit for exact arithmetic"):
        deficient.pinv()
    with pytest.raises(MatrixError, match=r"at 200 x 200 is entries of \d+ bits"):
        deficient.lstsq([1] * 200)
    assert rank_one.lstsq([1] * 200) == [Fraction(3, 200)] * 200


@pytest.mark.parametrize("scale", [1, Fraction(1, 1000)])
def test_power_limit_depends_on_size(scale):
    with pytest.raises(MatrixError, match=r"at 60 x 60 is a result with entries of"):
        (make_random_matrix(60, 60) * scale) ** 10_000

    assert (Matrix([[99 * scale]]) ** 10_000)[0, 0] == (99 * scale) ** 10_000


def test_power_with_zero_traces_is_limited():
    with pytest.raises(MatrixError, match="limit for exact arithmetic"):
        Matrix([[0, 2, 0], [0, 0, 2], [2, 0, 0]]) ** 2**40


def test_power_accepts_bounded_entries():
    shear = Matrix([[1, 10**2000], [0, 1]])
    projector = Matrix([[Fraction(1, 3)] * 3] * 3)

    assert shear**1000 == Matrix([[1, 10**2003], [0, 1]])
    assert projector**10**12 == projector
