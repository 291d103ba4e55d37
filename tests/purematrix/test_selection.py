"""Indexing by lists, the column space, values without vectors, and vector products."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import scipy.linalg
import sympy
from hypothesis import given
from hypothesis import strategies as st

from purematrix import Matrix, MatrixError, ShapeError, cross, outer
from tests.helpers.strategies import matrix_sizes, random_generators

ARRAY = np.arange(12).reshape(3, 4)
A = Matrix(ARRAY)


@given(st.lists(st.integers(-3, 2)), st.lists(st.integers(-4, 3)))
def test_index_lists_match_numpy(rows, columns):
    assert A[rows] == A[rows, :] == Matrix(ARRAY[rows])
    assert A[1:, columns] == Matrix(ARRAY[1:, columns])
    assert A[rows, columns] == Matrix(ARRAY[np.ix_(rows, columns)])
    assert A[rows, 1] == Matrix(ARRAY[rows, 1:2])


@pytest.mark.parametrize(
    "key",
    [
        (0, 2),
        range(0, 4, 2),
        np.array([0, 2]),
        [np.int64(0), np.uint8(2)],
        pd.Series([0, 2], index=[5, 6]),
        [True, False, True, False],
        np.array([True, False, True, False]),
        list(np.array([True, False, True, False])),
    ],
)
def test_index_containers_and_masks(key):
    assert A[:, key] == A[:, ::2]


def test_numpy_integer_is_one_index():
    assert A[np.int64(1), np.int32(2)] == A[np.int64(1)][2] == 6
    assert A[np.array([1])] == A[1:2]


@pytest.mark.parametrize(
    ("key", "error_type", "message"),
    [
        ([0, 3], IndexError, r"\[0, 3\] is out of range for a 3 x 4"),
        ([True, False], ShapeError, "mask has 2 items, expected 3"),
        ([0, True], TypeError, "only integers or only booleans, got True"),
        ([0.0], TypeError, "got 0.0"),
        ([[0, 1]], TypeError, r"got \[0, 1\]"),
    ],
)
def test_invalid_index_list(key, error_type, message):
    with pytest.raises(error_type, match=message):
        A[key]


@given(random_generators, matrix_sizes, matrix_sizes, st.integers(0, 5))
def test_column_space_matches_sympy(rng, m, n, rank):
    a = rng.integers(-2, 3, (m, rank)) @ rng.integers(-1, 2, (rank, n))
    _, pivot_columns = sympy.Matrix(a).rref()

    for factor in 1, Fraction(1, 3), 0.1, 0.1 + 0.3j:
        B = Matrix(a) * factor
        assert B.column_space() == B[:, pivot_columns]


@given(random_generators, matrix_sizes, matrix_sizes, st.sampled_from([0, 1j]))
def test_orthonormal_column_space_matches_scipy(rng, m, n, unit):
    left = rng.normal(size=(m, 3)) + unit * rng.normal(size=(m, 3))
    a = left @ rng.normal(size=(3, n)) + 1e-13 * rng.normal(size=(m, n))
    expected = scipy.linalg.orth(a, rcond=1e-9)

    basis = Matrix(a).column_space(rtol=1e-9)

    assert basis.shape == expected.shape
    assert (basis @ basis.H).is_close(expected @ expected.conj().T)


@given(random_generators, matrix_sizes, st.sampled_from([1, 0.5, 1 + 1j]))
def test_values_without_vectors_match_numpy(rng, size, factor):
    a = rng.integers(-999, 999, (size, size)) * factor
    tolerance = 1e-11 * np.abs(a).max()

    values = Matrix(a).eigvals()

    distances = np.abs(np.subtract.outer(values, np.linalg.eigvals(a)))
    assert max(*distances.min(axis=0), *distances.min(axis=1)) <= tolerance
    assert values == pytest.approx(Matrix(a).eig().values, rel=0, abs=tolerance)
    expected = np.linalg.svdvals(a[1:])
    assert Matrix(a[1:]).singular_values() == pytest.approx(expected, abs=tolerance)


@given(random_generators, st.sampled_from([1, 0.5, 1 + 2j]))
def test_vector_products_match_numpy(rng, factor):
    u, v = rng.integers(-99, 99, (2, 3)) * factor
    expected = np.cross(u, v)

    assert cross(u, v) == cross(u.tolist(), Matrix([v])) == expected.tolist()
    assert cross(Matrix.column(u), v) == Matrix.column(expected)
    assert cross(Matrix([u]), Matrix.column(v)) == Matrix([expected])
    assert outer(u, v[:2]) == outer(Matrix([u]), v[:2]) == Matrix(np.outer(u, v[:2]))


def test_vector_products_are_exact():
    third = Fraction(1, 3)

    assert cross([third, 0, 0], [0, 10**30, 0]) == [0, 0, third * 10**30]
    assert outer([third], [1, 2]).data == ((third, 2 * third),)
    assert outer([], [1, 2]).shape == (0, 2)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cross([1, 2], [1, 2, 3]), "length 3, got 2 and 3"),
        (lambda: cross([1, 2, 3], A), "v must have one row or one column, got 3 x 4"),
        (lambda: cross([1e200, 0, 0], [0, 1e200, 0]), "overflows"),
        (lambda: outer([1, None], [1]), "row 1, column 0 is None"),
        (lambda: outer(1, [1]), "sequence, got int"),
    ],
)
def test_invalid_vector_message(call, message):
    with pytest.raises(MatrixError, match=message):
        call()
