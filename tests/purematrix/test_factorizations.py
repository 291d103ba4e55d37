"""The fields and the solvers of the factorization results."""

import pickle
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from purematrix import (
    Matrix,
    MatrixError,
    NotPositiveDefiniteError,
    ShapeError,
    SingularMatrixError,
)
from tests.helpers.oracles import (
    EPS,
    compute_relative_error,
    solve_exactly,
    to_float_array,
)
from tests.helpers.strategies import make_hilbert, random_generators

GRAM = Matrix([[2, 1], [1, 2]])


def test_fields_match_tuple_order():
    lu = GRAM.lu()
    qr = GRAM.qr()
    svd = GRAM.svd()
    eigen = GRAM.eigh()

    assert (lu.P, lu.L, lu.U) == lu
    assert (qr.Q, qr.R) == qr
    assert (svd.U, svd.s, svd.Vt) == svd
    assert (eigen.values, eigen.vectors) == eigen


@pytest.mark.parametrize("method", [Matrix.lu, Matrix.qr, Matrix.factor_gram])
def test_unpickled_result_solves(method):
    factors = pickle.loads(pickle.dumps(method(GRAM)))

    assert factors.solve([3, 3]) == pytest.approx([1, 1], rel=1e-15)


@pytest.mark.parametrize("n", [3, 10])
def test_lu_solve_keeps_accuracy_guarantee(n):
    A = Matrix(make_hilbert(n))
    b = [1.0] * n
    expected = [float(x) for x in A.exact().solve(b)]

    assert compute_relative_error(A.lu().solve(b), expected) < 1e-10


@pytest.mark.parametrize("method", ["solve", "solve_unchecked"])
def test_lu_solvers_reject_invalid_systems(method):
    with pytest.raises(SingularMatrixError) as error_info:
        getattr(Matrix([[1, 2], [2, 4]]).lu(), method)([1, 2])
    assert error_info.value.index == 1
    with pytest.raises(ShapeError, match="square"):
        getattr(Matrix([[1, 2]]).lu(), method)([1])
    with pytest.raises(ShapeError, match="b has 3 rows"):
        getattr(GRAM.lu(), method)([1, 2, 3])


def test_solve_unchecked_accepts_numerically_singular_matrix():
    A = Matrix(make_hilbert(13))
    b = A @ ([1.0] * 13)

    x = A.lu().solve_unchecked(b)

    assert A.rank() < 13
    assert compute_relative_error(A @ x, b) < 13 * EPS * max(map(abs, x))


def test_solve_unchecked_returns_floats_for_fractions():
    x = Matrix.parse("1/2 0; 0 4").lu().solve_unchecked([1.0, 1.0])

    assert x == [2, 0.25]
    assert set(map(type, x)) == {float}


def test_has_condition_below():
    factors = Matrix.diagonal([1, 1e-6]).lu()

    assert factors.has_condition_below(1e7)
    assert factors.has_condition_below(float("inf"))
    assert not factors.has_condition_below(1e5)
    assert not factors.has_condition_below(0)
    assert not Matrix([[1, 2], [2, 4]]).lu().has_condition_below(1e300)


@given(random_generators, st.integers(1, 6), st.sampled_from([1, 10**15]))
def test_gram_solve_matches_exact_solution(rng, n, offset):
    X = Matrix(rng.integers(-999, 999, (n + 3, n)) + offset)
    gram = X.T @ X
    B = rng.normal(size=(n, 2))
    expected = to_float_array(solve_exactly(gram.tolist(), B.tolist()))

    factors = gram.factor_gram()

    assert factors.independent_columns == list(range(n))
    assert compute_relative_error(factors.solve(B), expected) <= EPS
    assert compute_relative_error(factors.solve(B[:, 0]), expected[:, 0]) <= EPS


def test_gram_solve_returns_floats_in_form_of_b():
    factors = GRAM.factor_gram()

    assert repr(factors.solve([Fraction(3, 2), Fraction(3, 2)])) == "[0.5, 0.5]"
    assert repr(factors.solve(GRAM.exact())) == "Matrix([[1.0, 0.0], [0.0, 1.0]])"


def test_gram_fixed_point_methods():
    factors = GRAM.factor_gram()

    mantissas, exponent = factors.solve_fixed_point([4, 5])
    form, form_exponent = factors.evaluate_inverse_form([3, 3])
    root = np.array(factors.compute_inverse_root([0, 1]))

    assert [m * 2.0**exponent for m in mantissas] == [1, 2]
    assert form * 2.0**form_exponent == 6
    np.testing.assert_allclose(
        root.T @ root, np.linalg.inv([[2, 2], [2, 8]]), rtol=1e-15
    )


def test_noise_determines_redundant_columns():
    X = Matrix([[1000, 1000], [2000, 2001], [3000, 3000]])

    exact = (X.T @ X).factor_gram(noise=[0.0, 0.0])
    noisy = (X.T @ X).factor_gram(noise=[1e-3, 1e-3])

    assert (exact.independent_columns, exact.redundant_columns) == ([0, 1], [])
    assert (noisy.independent_columns, noisy.redundant_columns) == ([0], [1])
    assert noisy.solve(X.T @ [1000, 2000, 3000]) == [1, 0]


@pytest.mark.parametrize(
    ("call", "error_type", "message"),
    [
        (lambda: Matrix([[1, 2]]).factor_gram(), ShapeError, "square"),
        (lambda: Matrix([[1.0]]).factor_gram(), MatrixError, "int entries, got float"),
        (lambda: Matrix([[2, 1], [0, 2]]).factor_gram(), MatrixError, "symmetric"),
        (lambda: GRAM.factor_gram([0.0]), ShapeError, "noise must have 2"),
        (lambda: GRAM.factor_gram([0.0, -1.0]), MatrixError, r"noise\[1\]"),
        (lambda: GRAM.factor_gram([np.nan, 0.0]), MatrixError, r"noise\[0\]"),
        (lambda: GRAM.factor_gram(accuracy=1), MatrixError, "accuracy"),
        (lambda: (-GRAM).factor_gram([0.0, 0.0]), NotPositiveDefiniteError, "row 0"),
        (lambda: Matrix.zeros(1, 1).factor_gram(), NotPositiveDefiniteError, "row 0"),
        (lambda: GRAM.factor_gram().solve([1]), ShapeError, "b has 1 rows"),
        (lambda: GRAM.factor_gram().solve([1j, 1]), MatrixError, "real"),
    ],
)
def test_factor_gram_rejects_invalid_input(call, error_type, message):
    with pytest.raises(error_type, match=message):
        call()
