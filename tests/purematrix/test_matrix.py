"""Construction, access, arithmetic and input validation of Matrix."""

import copy
import pickle
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from purematrix import (
    Matrix,
    MatrixError,
    SingularMatrixError,
    hstack,
    vstack,
)
from tests.helpers.strategies import matrix_sizes, random_generators

A = Matrix([[1, 2, 3], [4, 5, 6]])


def test_shape_and_indexing():
    assert (A.rows, A.cols, A.shape, len(A)) == (2, 3, (2, 3), 2)
    assert (A[1, 2], A[-1, -3], A[0], A.data[1][0]) == (6, 4, (1, 2, 3), 4)
    assert A[:, 1] == Matrix.column([2, 5])
    assert A[1, ::-2] == Matrix([[6, 4]])
    assert A[:1] == Matrix([[1, 2, 3]])


def test_conversion_to_lists():
    assert list(A) == [(1, 2, 3), (4, 5, 6)]
    assert np.asarray(A).tolist() == A.tolist()
    assert A.flatten() == [1, 2, 3, 4, 5, 6]
    assert A.diagonal_entries() == [1, 5]


def test_index_out_of_range():
    with pytest.raises(IndexError, match=r"\(2, 0\) is out of range for a 2 x 3"):
        A[2, 0]


def test_constructors():
    assert Matrix.identity(2) == Matrix.diagonal([1, 1]) == Matrix([[1, 0], [0, 1]])
    assert Matrix.zeros(1, 2).data == ((0, 0),)
    assert Matrix(iter([range(2), (x for x in (2, 3))])) == Matrix([[0, 1], [2, 3]])


def test_modified_copies():
    assert A.with_entry(0, 0, 0.5)[0] == (0.5, 2, 3)
    assert A.map(lambda x: x * x)[1, 2] == 36
    assert Matrix([[0.1]]).exact()[0, 0] == Fraction(0.1)


def test_stacking():
    assert hstack(A, A[:, :1]).data == ((1, 2, 3, 1), (4, 5, 6, 4))
    assert vstack(A, [[7, 8, 9.5]]) == vstack([A, Matrix([[7, 8, 9.5]])])


def test_third_party_numbers_convert_to_builtin_types():
    integers = Matrix([[np.int64(2**60 + 1), np.True_, True]])
    data_frame = pd.DataFrame({"a": [1, 2], "b": [3, 4]})

    assert integers.data == ((2**60 + 1, 1, 1),)
    assert set(map(type, integers[0])) == {int}
    assert type(Matrix(np.ones((2, 2), dtype=np.float32))[0, 0]) is float
    assert Matrix([[Decimal("0.1")]])[0, 0] == Fraction(1, 10)
    assert Matrix(data_frame) == Matrix([[1, 3], [2, 4]])


def test_numpy_left_operand_defers_to_matrix():
    assert np.float64(2) * A == 2 * A
    assert np.eye(2) @ A == A


def test_matrix_is_immutable():
    rows = [[1.0, 2.0]]
    B = Matrix(rows)

    rows[0][0] = 9
    B.tolist()[0][0] = 9

    assert B[0, 0] == 1
    with pytest.raises(AttributeError):
        B.data = ()
    with pytest.raises(TypeError):
        B[0, 0] = 1


def test_equal_matrices_have_equal_hashes():
    B = Matrix([[1.0, 2.0]])

    copies = [pickle.loads(pickle.dumps(B)), copy.deepcopy(B)]

    assert len({B, Matrix([[1, 2]]), B.exact(), *copies}) == 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Matrix([[], [1]]), "row 1 has 1 entries"),
        (lambda: Matrix([1, 2]), "Matrix.column"),
        (lambda: Matrix("1 2"), "Matrix.parse"),
        (lambda: Matrix(["12", "34"]), "row 0 is of type str"),
        (lambda: Matrix([{0: 1}]), "row 0 is of type dict"),
        (lambda: Matrix([[1, 2], [3]]), "row 1 has 1 entries"),
        (lambda: Matrix([[1, 2], [3, "4"]]), "row 1, column 1 is '4'"),
        (lambda: Matrix([[1.0, float("nan")]]), "row 0, column 1 is nan"),
        (lambda: Matrix([[1], [float("inf")]]), "row 1, column 0 is inf"),
        (lambda: Matrix([[None]]), "is None"),
        (lambda: Matrix([[Decimal("NaN")]]), "not a number"),
        (lambda: Matrix([[10**400, 1.0]]), "overflows the float range"),
        (lambda: Matrix.identity(10**6), "limit"),
        (lambda: Matrix.zeros(2, -1), ">= 0, got -1"),
        (lambda: A + A.T, "2 x 3 and a 3 x 2"),
        (lambda: A @ A, "2 x 3 by 2 x 3"),
        (lambda: A @ [1, 2], "2 x 3 by 2 x 1"),
        (lambda: A @ [1, 2, "x"], "row 2"),
        (lambda: (A * 1.0) @ [1.0, float("nan"), 2.0], "row 1, column 0 is nan"),
        (lambda: (A * 1.0) @ [1.0, 2.0, 1e308], "overflows"),
        (lambda: A.inverse(), "square"),
        (lambda: hstack(A, A.T), "matrix 1 has 3 rows"),
        (lambda: A * float("nan"), "factor is nan"),
        (lambda: A * 1e308, "row 0, column 1 overflows"),
        (lambda: Matrix([[1e200]]) @ Matrix([[1e200]]), "overflows"),
        (lambda: Matrix([[1e-310]]).inverse(), "overflows"),
        (lambda: Matrix.diagonal([1e200, 1e200]).determinant(), "overflows"),
        (lambda: Matrix.diagonal([1e-200, 1e-200]).determinant(), "underflows"),
        (lambda: Matrix([[2]]) ** 10**12, "limit"),
        (lambda: Matrix.identity(2).regularized_inverse(1, 2), "exclude_index"),
        (
            lambda: Matrix.identity(2).regularized_inverse(-1),
            "lam must be real and >= 0",
        ),
        (lambda: Matrix([[1e308]]).regularized_inverse(1e308), "overflows"),
    ],
)
def test_invalid_input_message(call, message):
    with pytest.raises(MatrixError, match=message):
        call()


def test_error_has_position_of_entry():
    with pytest.raises(MatrixError) as overflow_info:
        A * 1e308
    with pytest.raises(MatrixError) as entry_info:
        A @ [1, 2, None]

    assert overflow_info.value.position == (0, 1)
    assert entry_info.value.position == (2, 0)


def test_star_operator_error_names_both_products():
    with pytest.raises(TypeError, match="@.*hadamard"):
        A * A


def test_intermediate_overflow_is_avoided():
    large = Matrix([[1e308, 1e308]])
    graded = Matrix.diagonal([1e200, 1e200, 1e-200, 1e-200])

    assert (large * 1.0).norm() == pytest.approx(2**0.5 * 1e308)
    assert graded.determinant() == pytest.approx(1)


@given(random_generators, matrix_sizes, matrix_sizes, matrix_sizes, st.booleans())
def test_arithmetic_matches_numpy(rng, m, n, k, is_complex):
    def draw_array(*shape):
        real = rng.normal(size=shape)
        return real + 1j * rng.normal(size=shape) if is_complex else real

    a, b, c = draw_array(m, n), draw_array(m, n), draw_array(n, k)
    X, Y, Z = Matrix(a), Matrix(b), Matrix(c)

    comparisons = [
        (X + Y, a + b),
        (X - Y, a - b),
        (-X * 3 / 7, -a * 3 / 7),
        (X.T, a.T),
        (X.conjugate(), a.conj()),
        (X.H, a.conj().T),
        (X @ Z, a @ c),
        (X @ c[:, 0].tolist(), a @ c[:, 0]),
        (b[:, 0].tolist() @ X, b[:, 0] @ a),
        (X.hadamard(Y), a * b),
        (X.kron(Z), np.kron(a, c)),
        ((X @ Y.T).trace(), np.trace(a @ b.T)),
        (X.norm(), np.linalg.norm(a, "fro")),
        (X.norm(1), np.linalg.norm(a, 1)),
        (X.norm("inf"), np.linalg.norm(a, np.inf)),
    ]

    for actual, expected in comparisons:
        np.testing.assert_allclose(np.asarray(actual), expected, rtol=1e-13, atol=1e-13)


@pytest.mark.parametrize("inner_size", [17, 40, 129, 300])
def test_product_with_large_inner_dimension(inner_size):
    rng = np.random.default_rng(inner_size)
    a = rng.integers(-99, 99, (9, inner_size))
    b = rng.integers(-99, 99, (inner_size, 10))

    int_product = Matrix(a) @ Matrix(b)
    float_product = Matrix(a * 1.0) @ Matrix(b)

    assert int_product.tolist() == float_product.tolist() == (a @ b).tolist()


@given(random_generators, st.integers(1, 5), st.booleans())
def test_algebraic_laws_hold_exactly(rng, n, use_fractions):
    X, Y, Z = (Matrix(rng.integers(-(10**12), 10**12, (n, n))) for _ in range(3))
    if use_fractions:
        X = X.map(lambda x: Fraction(x, x % 11 + 1))
        Y = Y.exact() / 3

    assert (X @ Y) @ Z == X @ (Y @ Z)
    assert X @ (Y + Z) == X @ Y + X @ Z
    assert (X @ Y).T == Y.T @ X.T
    assert (X @ Y).determinant() == X.determinant() * Y.determinant()
    assert X**5 == X @ X @ X @ X @ X
    assert X.exact() ** -2 @ X**2 == X**0 == Matrix.identity(n)


def test_division_result_dtype():
    assert (Matrix([[1, 10**400]]) / 10**399).data == ((0.0, 10.0),)
    assert type(Matrix([[2]]).inverse()[0, 0]) is float
    assert (Matrix.parse("1") / 3)[0, 0] == Fraction(1, 3)
    assert Matrix.parse("3").inverse()[0, 0] == Fraction(1, 3)


def test_large_power_of_permutation():
    permutation = Matrix([[0, 1], [1, 0]])

    assert permutation ** (10**12 + 1) == permutation


def test_regularized_inverse_excludes_index():
    singular = Matrix([[1, 1], [1, 1]])
    expected = np.linalg.inv([[1.5, 1], [1, 1]])

    assert singular.regularizedInverse(0.5, 1).is_close(expected)
    assert singular.regularized_inverse(1) == Matrix([[2, 1], [1, 2]]).inverse()
    with pytest.raises(SingularMatrixError):
        singular.regularized_inverse()


def test_is_close_is_relative_to_largest_entry():
    assert Matrix([[1.0, 1e-17]]).is_close([[1, 0]])
    assert not Matrix([[1e-20]]).is_close([[2e-20]])
    assert Matrix([[1e-20]]).is_close([[0]], abs_tol=1e-15)
    assert not A.is_close(A.T)
