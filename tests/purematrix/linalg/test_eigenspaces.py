"""The characteristic polynomial and the exact eigenspaces, against SymPy and mpmath."""

from fractions import Fraction

import mpmath
import numpy as np
import pytest
import scipy.linalg
import sympy
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from purematrix import MatrixError
from purematrix.linalg.characteristic import compute_charpoly
from purematrix.linalg.eigenspaces import (
    compute_eigenspaces,
    try_exact_eig,
    try_exact_eigenvalues,
)
from purematrix.numeric.dtypes import COMPLEX, FLOAT, FRACTION, INT
from purematrix.numeric.surd import Surd
from tests.helpers.strategies import random_generators

EPS = np.finfo(float).eps
SMALL_PRIMES = st.sampled_from([1, 2, 3, 7])
# Irreducible polynomials with distinct roots.
FACTORS = [[1, 0], [1, -2], [1, 0, -2], [1, -1, -1], [1, 0, 1], [1, 0, -1, -1]]


def make_companion(polynomial):
    return scipy.linalg.companion(polynomial).astype(int)


def make_exact_companion(polynomial):
    size = len(polynomial) - 1
    return [[-int(x) for x in polynomial[1:]], *np.eye(size, dtype=int).tolist()[:-1]]


def transform_unimodular(rng, matrix):
    """Return a similar integer matrix."""
    matrix = matrix.astype(object)
    for _ in range(3 * (len(matrix) - 1)):
        i, j = rng.choice(len(matrix), 2, replace=False)
        matrix[i] += matrix[j]
        matrix[:, j] -= matrix[:, i]
    return matrix.tolist()


def convert_to_sympy(x):
    if isinstance(x, Surd):
        return x.rational + x.coefficient * sympy.sqrt(x.radicand)
    return sympy.sympify(x)


def assert_eigenspace(rows, value, basis):
    A = np.array(rows, dtype=object)
    vectors = np.array(basis, dtype=object)
    if isinstance(value, float | complex):
        residual = (A @ vectors - value * vectors).astype(complex)
        assert abs(residual).max() <= 4 * len(A) * EPS * abs(A).max()
        assert np.linalg.cond(vectors.astype(complex)) < 100
    else:
        assert not (A @ vectors - vectors * value).any()


@given(random_generators, st.integers(1, 7), SMALL_PRIMES)
def test_charpoly_matches_sympy(rng, n, denominator):
    rows = rng.integers(-9, 10, (n, n)).tolist()
    fractions = [[Fraction(x, denominator + i) for i, x in enumerate(r)] for r in rows]

    for matrix, dtype, entry_type in (rows, INT, int), (fractions, FRACTION, Fraction):
        coefficients = compute_charpoly(matrix, dtype)

        assert coefficients == sympy.Matrix(matrix).charpoly().all_coeffs()
        assert set(map(type, coefficients)) == {entry_type}


@given(random_generators, st.integers(1, 6))
def test_charpoly_of_inexact_entries_matches_numpy(rng, n):
    real = rng.normal(size=(n, n))

    for A, dtype in (real, FLOAT), (real + 1j * rng.normal(size=(n, n)), COMPLEX):
        coefficients = compute_charpoly(A.tolist(), dtype)

        assert_allclose(coefficients, np.poly(A), rtol=1e-9)
        assert set(map(type, coefficients)) == {type(A[0, 0].item())}


@pytest.mark.parametrize(("entry", "message"), [(1e200, "over"), (1e-200, "under")])
def test_charpoly_outside_float_range_raises(entry, message):
    with pytest.raises(MatrixError, match=message + "flows the float range"):
        compute_charpoly([[entry, 0.0], [0.0, entry]], FLOAT)


@given(random_generators, st.integers(1, 6), SMALL_PRIMES)
def test_eigenvalues_are_correctly_rounded(rng, n, denominator):
    integers = rng.integers(-3, 4, (n, n)) * (rng.random((n, n)) < 0.6)
    rows = [[Fraction(x, denominator) for x in row] for row in integers.tolist()]
    expected = []
    for factor, multiplicity in sympy.Matrix(rows).charpoly().factor_list()[1]:
        for root in factor.nroots(n=60, maxsteps=500):
            value = complex(root.evalf(60, chop=1e-50))
            if factor.degree() == 1:
                value = -Fraction(int(factor.TC()), int(factor.LC()))
            expected.append((value, multiplicity))
    expected.sort(key=lambda pair: (float(pair[0].real), pair[0].imag))

    spaces = compute_eigenspaces(rows, FRACTION)

    assert [space[:2] for space in spaces] == expected
    for value, _, basis in spaces:
        assert_eigenspace(rows, value, basis)


@given(
    random_generators,
    st.lists(
        st.tuples(st.sampled_from(FACTORS), st.integers(1, 2)), min_size=1, max_size=4
    ),
    st.booleans(),
)
def test_multiplicities_match_jordan_structure(rng, blocks, use_surds):
    x = sympy.Symbol("x")
    powers = [(sympy.Poly(f, x) ** k).all_coeffs() for f, k in blocks]
    companions = [make_companion(np.array(power, dtype=int)) for power in powers]
    rows = transform_unimodular(rng, scipy.linalg.block_diag(*companions))

    spaces = compute_eigenspaces(rows, INT, use_surds=use_surds)

    assert sum(multiplicity for _, multiplicity, _ in spaces) == len(rows)
    for value, multiplicity, basis in spaces:
        point = complex(convert_to_sympy(value))
        own_blocks = [(f, k) for f, k in blocks if abs(np.polyval(f, point)) < 1e-12]
        assert multiplicity == sum(k for _, k in own_blocks)
        assert len(basis[0]) == len(own_blocks)
        degree = len(own_blocks[0][0]) - 1
        assert isinstance(value, int) == (degree == 1)
        assert isinstance(value, Surd) == (degree == 2 and use_surds)
        assert_eigenspace(rows, value, basis)


def test_equal_multiplicities_with_different_dimensions():
    blocks = [[1, 0, -4, 0, 4], [1, 0, -3], [1, 0, -3]]
    rows = scipy.linalg.block_diag(*map(make_companion, blocks)).tolist()

    spaces = compute_eigenspaces(rows, INT)

    assert [(value, count, len(basis[0])) for value, count, basis in spaces] == [
        (-(3**0.5), 2, 2),
        (-(2**0.5), 2, 1),
        (2**0.5, 2, 1),
        (3**0.5, 2, 2),
    ]


@pytest.mark.parametrize(
    "expression",
    [
        "x**7 - 2 * (10**20 * x - 1)**2",  # two roots that agree to 50 digits
        "x**7 + 2 * (10**20 * x - 1)**2",  # the same, but not real
        "(x - 1) * (x**3 - 10**120 * (x - 1))",  # 1, and 1 + 1e-120
        "(x**2 - 2) * (x**5 - 10**120 * (x**2 - 2))",
        "(x - 10**30)**5 - 2",
        "x**4 - 10**150 * x**3 + 1",
        "(x**2 + 1) * (x**2 + 2) * x",
    ],
)
def test_close_and_graded_eigenvalues(expression):
    polynomial = sympy.Poly(expression)
    coefficients = list(map(int, polynomial.all_coeffs()))
    rows = make_exact_companion(coefficients)
    with mpmath.workdps(300):
        roots = mpmath.polyroots(coefficients, maxsteps=3000, extraprec=2000)
    expected = sorted(map(complex, roots), key=lambda z: (z.real, z.imag))
    degrees = [factor.degree() for factor, _ in polynomial.factor_list()[1]]

    spaces = compute_eigenspaces(rows, INT)
    surd_spaces = compute_eigenspaces(rows, INT, use_surds=True)

    assert [complex(value) for value, _, _ in spaces] == expected
    types = [type(value) for value, _, _ in surd_spaces]
    assert types.count(int) == degrees.count(1)
    assert types.count(Surd) == 2 * degrees.count(2)
    for value, _, basis in spaces + surd_spaces:
        assert_eigenspace(rows, value, basis)


def test_eigenvectors_of_nearly_repeated_eigenvalues_are_accurate():
    tiny = Fraction(1, 10**60)
    rows = [[1 + tiny, tiny], [tiny, Fraction(1)]]
    expected = np.linalg.eigh([[1, 1], [1, 0]])[1]

    values, vectors = try_exact_eig(rows, FRACTION)

    assert values == [1.0, 1.0]
    assert_allclose(abs(np.array(vectors)), abs(expected), rtol=4 * EPS)


@given(random_generators, st.integers(1, 10), st.booleans())
def test_exact_eig_has_unit_eigenvectors(rng, n, is_symmetric):
    A = rng.integers(-2, 3, (n, n)) * (rng.random((n, n)) < rng.random())
    if is_symmetric:
        A = A + A.T

    values, vectors = try_exact_eig(A.tolist(), INT)

    V = np.array(vectors)
    assert values == try_exact_eigenvalues(A.tolist(), INT)
    assert values == sorted(values, key=lambda z: (z.real, z.imag))
    assert_allclose(A @ V, V * values, atol=20 * n * EPS)
    assert_allclose(np.linalg.norm(V, axis=0), 1, rtol=4 * EPS)
    if is_symmetric:
        assert_allclose(V.T @ V, np.eye(n), atol=4 * n * EPS)


def test_exact_eig_of_defective_matrix():
    values, _ = try_exact_eig([[0, 1, 0], [0, 0, 1], [1, -3, 3]], INT)

    assert repr(values) == "[1.0, 1.0, 1.0]"


@pytest.mark.parametrize(
    ("rows", "dtype"),
    [([[1.0]], FLOAT), ([[2**256]], INT), (np.eye(11, dtype=int).tolist(), INT)],
)
def test_exact_eig_excludes_inexact_and_large_input(rows, dtype):
    assert try_exact_eig(rows, dtype) is None
    assert try_exact_eigenvalues(rows, dtype) is None


@pytest.mark.parametrize(
    ("function", "size", "entry", "message"),
    [
        (compute_charpoly, 151, 1, "limited to 150 x 150; got 151 x 151"),
        (compute_charpoly, 150, 2**16, "at 150 x 150 to entries of 16 bits"),
        (compute_eigenspaces, 51, 1, "limited to 50 x 50"),
        (compute_eigenspaces, 50, Fraction(1, 2**16), "entries of 16 bits"),
    ],
)
def test_expensive_input_is_rejected(function, size, entry, message):
    with pytest.raises(MatrixError, match=message):
        function([[entry] * size] * size, FRACTION)


def test_eigenspaces_rejects_floats():
    with pytest.raises(MatrixError, match="requires ints or Fractions"):
        compute_eigenspaces([[0.5]], FLOAT)
