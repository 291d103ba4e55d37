"""Iterative refinement gives the results of the elimination in integers."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from purematrix import Matrix
from purematrix.errors import NotPositiveDefiniteError
from purematrix.kernels import exact_gram
from purematrix.linalg.gram import SymmetricSolver
from purematrix.linalg.gram_refinement import RefinementSolver
from tests.helpers.strategies import random_generators

ACCURACY = 106


def make_columns(rng, column_count, offset=0, collinearity=0):
    """Return a constant column, and then columns in very different units."""
    values = rng.integers(-1000, 1000, (column_count - 1, 3 * column_count))
    values += collinearity * values[0]
    units = [int(bits) for bits in rng.integers(0, 300, column_count)]
    return [[1] * (3 * column_count)] + [
        [(x + offset) << bits for x in row] for row, bits in zip(values.tolist(), units)
    ]


def convert_to_fractions(mantissas, exponent):
    return [m * Fraction(2) ** exponent for m in mantissas]


@given(
    random_generators,
    st.integers(2, 9),
    st.sampled_from([0, 3000, 10**15]),
    st.sampled_from([0, 5, 1000]),
)
def test_results_equal_elimination(rng, size, offset, collinearity):
    gram = exact_gram(make_columns(rng, size, offset, collinearity))
    right = [row[-1] * int(rng.integers(-9, 9)) + 1 for row in gram]
    solver = RefinementSolver(gram, None, ACCURACY)
    reference = SymmetricSolver(gram, None, 2 * ACCURACY)

    assert solver.is_applicable
    actual = convert_to_fractions(*solver.solve(right))
    expected = convert_to_fractions(*reference.solve(right))
    squares = [row[j] for j, row in enumerate(gram)]
    error = sum((a - b) ** 2 * s for a, b, s in zip(actual, expected, squares))
    total = sum(b**2 * s for b, s in zip(expected, squares))
    assert error * 4 ** (ACCURACY - 3) <= total
    for vector in (right, [1] + [0] * (size - 1), [0] * (size - 1) + [1]):
        forms = [s.inverse_form(vector) for s in (solver, reference)]
        actual_form, expected_form = [q * Fraction(2) ** e for q, e in forms]
        assert float(actual_form / expected_form) == pytest.approx(1, rel=1e-12)


@given(random_generators)
def test_zero_solution_entries_are_exact(rng):
    gram = Matrix(exact_gram(make_columns(rng, 26, offset=5000)))
    expected = [float(j % 2) for j in range(26)]
    scaled = [x / 2 ** (gram[j, j].bit_length() // 2) for j, x in enumerate(expected)]
    right = gram.exact() @ list(map(Fraction, scaled))

    assert gram.factor_gram().solve(right) == scaled


@given(random_generators, st.sampled_from([0, 1]))
def test_redundant_column_is_found(rng, error):
    columns = make_columns(rng, 26)
    columns[-1] = [(x << 60) + error * (i % 2) for i, x in enumerate(columns[3])]

    factorization = Matrix(exact_gram(columns)).factor_gram([1e-15] * 26)

    assert factorization.redundant_columns == [25]


def test_indefinite_matrix_is_rejected():
    rows = [
        [1 if i == j else 10**400 * (i + j == 7) for j in range(26)] for i in range(26)
    ]

    with pytest.raises(NotPositiveDefiniteError):
        Matrix(rows).factor_gram()
