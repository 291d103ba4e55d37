"""Matrices with a dimension of 0 give the results of NumPy and SciPy."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.linalg

from purematrix import Matrix, ShapeError, hstack, vstack

SHAPES = [(0, 0), (0, 3), (3, 0)]
ONES = [1, 1.0, 1j, Matrix.parse("1")[0, 0]]


@pytest.fixture(params=ONES, ids=lambda one: type(one).__name__)
def make_empty(request):
    """Return a function from a shape to an empty matrix of each dtype."""
    full = Matrix([[request.param] * 3] * 3)
    return lambda shape: full[: shape[0], : shape[1]]


def assert_matches(actual, expected):
    """Compare shapes and values; a tuple is compared item by item."""
    if isinstance(expected, tuple):
        for pair in zip(actual, expected, strict=True):
            assert_matches(*pair)
        return
    assert np.asarray(actual).shape == np.shape(expected)
    assert np.asarray(actual).tolist() == np.asarray(expected).tolist()


@pytest.mark.parametrize("shape", SHAPES)
def test_construction_keeps_shape(shape):
    array = np.zeros(shape)
    A = Matrix.zeros(*shape)

    assert A.shape == shape
    assert Matrix(array) == Matrix(pd.DataFrame(array)) == Matrix(A) == A
    assert pickle.loads(pickle.dumps(A)) == eval(repr(A)) == A
    assert (str(A), A.flatten(), A.diagonal_entries()) == ("[ ]", [], [])
    assert "array" in A.latex()


def test_empty_lists():
    assert Matrix([]) == Matrix.identity(0) == Matrix.diagonal([]) == Matrix.zeros(0, 0)
    assert Matrix([[], []]).shape == (2, 0)
    assert Matrix.column([]).shape == (0, 1)
    assert Matrix(pl.DataFrame({"a": [], "b": []})).shape == (0, 2)
    assert Matrix.zeros(0, 2) != Matrix.zeros(0, 3)


@pytest.mark.parametrize("shape", SHAPES)
def test_arithmetic(shape, make_empty):
    A = make_empty(shape)
    a = np.zeros(shape)
    m, n = shape

    for result in A + a, a - A, -A, 2.5 * A, A / 2, A.hadamard(a), A.map(abs):
        assert_matches(result, a)
    assert_matches((A.T, A.H, A.conjugate()), (a.T, a.T, a))
    assert_matches((A @ A.T, A @ a.T, a.T @ A), (a @ a.T, a @ a.T, a.T @ a))
    assert_matches((A @ ([1.0] * n), [1] * m @ A), (np.zeros(m), np.zeros(n)))
    assert_matches(A.kron([[1, 2]]), np.kron(a, [[1, 2]]))
    assert_matches((vstack(A, a), hstack(A, a)), (np.vstack([a, a]), np.hstack([a, a])))
    assert_matches((A[::-1], A[:, 1:]), (a[::-1], a[:, 1:]))
    assert [A.norm(order) for order in ("fro", 1, 2, "inf")] == [0] * 4
    assert A.is_close(a)


def test_empty_sum_has_common_dtype():
    tall = Matrix([[1.5], [2.5]])[:, :0]

    assert repr(tall @ Matrix.zeros(0, 1)) == "Matrix([[0.0], [0.0]])"


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("rtol", [None, 1e-9])
def test_least_squares_and_subspaces(shape, rtol, make_empty):
    A = make_empty(shape)
    a = np.zeros(shape)

    for b in np.ones(len(a)), np.ones((len(a), 2)), np.ones((len(a), 0)):
        expected = np.linalg.lstsq(a, b)[0]
        assert_matches((A.lstsq(b, rtol), A.qr().solve(b)), (expected, expected))
    assert_matches(A.pinv(rtol), np.linalg.pinv(a))
    assert_matches(A.null_space(rtol), scipy.linalg.null_space(a))
    assert_matches(A.column_space(rtol), scipy.linalg.orth(a))
    assert (A.rank(rtol), A.rref()) == (0, A)


@pytest.mark.parametrize("shape", SHAPES)
def test_factorizations(shape, make_empty):
    A = make_empty(shape)
    a = np.zeros(shape)
    P, L, U = A.lu()

    assert_matches(A.qr(), np.linalg.qr(a))
    assert_matches(A.svd(), np.linalg.svd(a, full_matrices=False))
    assert_matches((L, U), scipy.linalg.lu(a)[1:])
    assert P @ A == L @ U
    assert A.singular_values() == []


def test_square_operations(make_empty):
    A = make_empty((0, 0))

    for result in A.inverse(), A.regularized_inverse(1), A**0, A**-2, A.expm():
        assert result == A
    assert A.cholesky() == A.adjugate() == A
    assert A.eig() == A.eigh() == ([], A)
    assert (A.eigvals(), A.charpoly(), Matrix([]).eigenspaces()) == ([], [1], [])
    assert A.lu().has_condition_below(10)
    assert (A.determinant(), A.trace()) == (1, 0)
    assert A.solve([]) == A.lu().solve([]) == A.lu().solve_unchecked([]) == []
    assert A.solve(np.zeros((0, 2))).shape == (0, 2)
    assert Matrix([]).factor_gram().solve([]) == []


def test_right_hand_side_without_columns():
    A = Matrix([[2.0, 1.0], [7.0, 4.0]])

    for b in Matrix.zeros(2, 0), [[], []], iter([[], []]), np.zeros((2, 0)):
        assert A.solve(b) == Matrix.zeros(2, 0)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Matrix([]).cond(), "cond requires a nonempty matrix"),
        (lambda: Matrix.zeros(0, 3).inverse(), "square matrix, got 0 x 3"),
        (lambda: Matrix.zeros(0, 3) + Matrix.zeros(0, 2), "0 x 3 and a 0 x 2"),
        (lambda: Matrix.zeros(0, 3) @ [1, 2], "0 x 3 by 2 x 1"),
        (lambda: Matrix.identity(2).solve([]), "b has 0 rows"),
        (lambda: Matrix.identity(2).solve(Matrix.zeros(3, 0)), "b has 3 rows"),
        (lambda: Matrix.zeros(10**9, 0), "limit"),
        (lambda: Matrix.zeros(10**5, 0) @ Matrix.zeros(0, 10**5), "limit"),
    ],
)
def test_invalid_shape_message(call, message):
    with pytest.raises(ShapeError, match=message):
        call()
