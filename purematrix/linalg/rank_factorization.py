"""Least squares from the rank factorization A = C K. Domain: integers.

C consists of independent columns of A, and K expresses every column in them. Then

    x = K' inverse(K K') inverse(C'C) C' b

is the x of minimum norm that minimizes |A x - b|. In integers, the normal equations
lose no digits and units do not matter. For floats, `rank` supplies C and K. An exact K
has long entries, so Fractions use independent rows R of A in its place:

    x = R' inverse(C' A R') C' b

Cost: about m n^2 multiplications.
"""

from math import ldexp

from .. import linalg
from ..kernels.gram_products import exact_gram
from ..kernels.tuned import compute_dot_table
from ..numeric.dtypes import FLOAT, FRACTION
from ..numeric.dyadic import bit_length, to_integers
from ..runtime import MANTISSA
from .bareiss import (
    compute_echelon_form,
    find_pivot_columns,
    get_divider,
    solve_integers,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import FloatRows, IntRows, Rows
    from .complex_elimination import RealFormTableau
    from .tableau import Tableau

    Dependencies = Tableau | RealFormTableau
    Solutions = tuple[IntRows, int]  # integer vectors, and their common denominator

# Entries this many bits below the others only widen the integers. The sensitivity of x
# is at most the squared condition number, which leaves a float's bits unaffected.
_NEGLIGIBLE_BITS = 3 * MANTISSA


def solve_columns(
    rows: "Rows",
    dtype: int,
    right_sides: "Rows | None",
    right_dtype: int,
    tableau: "Dependencies | None",
) -> "Rows":
    """Solve for each of `right_sides`, or if it is None for each column of I.

    A float matrix without a `tableau` has independent columns.
    """
    result_dtype = max(dtype, right_dtype)
    divide = get_divider(result_dtype)
    if dtype == FLOAT:
        rows = _drop_negligible(rows)
    columns, a_numerator, a_denominator = _scale_to_integers(list(zip(*rows)), dtype)
    basis = [columns[j] for j in _select_basis(rows, dtype, tableau)]
    if not basis:
        return [[divide(0, 1)] * len(columns)] * len(right_sides or rows)

    projections, b_numerator, b_denominator = _project_columns(
        basis, right_sides, right_dtype
    )
    if result_dtype == FRACTION:
        solutions, denominator = _solve_exactly(columns, basis, projections)
    else:
        solutions, denominator = _solve_rounded(columns, basis, projections, tableau)
    numerator = b_numerator * a_denominator
    denominator *= b_denominator * a_numerator
    return [[divide(x * numerator, denominator) for x in row] for row in solutions]


def _select_basis(
    rows: "Rows", dtype: int, tableau: "Dependencies | None"
) -> list[int]:
    """Return the indices of the columns of C."""
    width = len(rows[0])
    if tableau:
        return tableau.pivot_columns
    if dtype == FLOAT:
        return list(range(width))
    if len(rows) >= width and linalg.rank.has_clearly_full_rank(rows, dtype):
        return list(range(width))
    return find_pivot_columns(rows, dtype)


def _project_columns(
    basis: "IntRows", right_sides: "Rows | None", dtype: int
) -> "tuple[IntRows, int, int]":
    """Return C' b for each b, in the form of `_scale_to_integers`."""
    if right_sides is None:
        return list(zip(*basis)), 1, 1
    integers, numerator, denominator = _scale_to_integers(right_sides, dtype)
    return compute_dot_table(integers, basis), numerator, denominator


def _solve_exactly(
    columns: "IntRows", basis: "IntRows", projections: "IntRows"
) -> "Solutions":
    """Return the exact x for each C' b in `projections`."""

    def solve_system(matrix: "IntRows") -> "Solutions":
        return solve_integers([tuple(a) + b for a, b in zip(matrix, zip(*projections))])

    if len(basis) == len(columns):
        return solve_system(exact_gram(basis))
    _, row_indices, _ = compute_echelon_form(basis, len(basis[0]))
    independent_rows = [[column[i] for column in columns] for i in row_indices]
    products = compute_dot_table(basis, columns)
    solutions, denominator = solve_system(compute_dot_table(products, independent_rows))
    return compute_dot_table(solutions, list(zip(*independent_rows))), denominator


def _solve_rounded(
    columns: "IntRows",
    basis: "IntRows",
    projections: "IntRows",
    tableau: "Dependencies | None",
) -> "Solutions":
    """Return x, to twice the precision of a float, for each C' b in `projections`."""
    gram = exact_gram(basis)
    # An unknown that only small rows determine is small beside the other ones.
    row_range_bits = _count_range_bits(basis)
    solutions, denominator = _solve_gram(gram, projections, row_range_bits)
    if len(basis) == len(columns):  # K is the identity
        return solutions, denominator

    k_columns: IntRows
    if tableau:
        k_columns, k_denominator = tableau.extract_coefficients()
    else:
        products = compute_dot_table(columns, basis)
        k_columns, k_denominator = _solve_gram(gram, products, row_range_bits)
    k_gram = exact_gram(list(zip(*k_columns)))
    multipliers, k_gram_denominator = _solve_gram(k_gram, solutions, 0)
    solutions = compute_dot_table(multipliers, k_columns)
    numerators = [[x * k_denominator for x in row] for row in solutions]
    return numerators, denominator * k_gram_denominator


def _drop_negligible(rows: "FloatRows") -> "FloatRows":
    """Return `rows` with 0 for the entries that are too small to affect x."""
    magnitudes = [abs(x) for row in rows for x in row if x]
    if not magnitudes or min(magnitudes) >= ldexp(max(magnitudes), -_NEGLIGIBLE_BITS):
        return rows
    return linalg.equilibration.Equilibration(rows).drop_negligible(_NEGLIGIBLE_BITS)


def _scale_to_integers(vectors: "Rows", dtype: int) -> "tuple[IntRows, int, int]":
    """Return integer vectors, p and q, such that `vectors` is the integers * p / q."""
    entries = [x for vector in vectors for x in vector]
    if dtype == FRACTION:
        from ..numeric.rational import clear_denominators

        integers, denominator = clear_denominators(entries)
        numerator = 1
    else:
        integers, exponent = to_integers(entries)
        numerator = 1 << max(exponent, 0)
        denominator = 1 << max(-exponent, 0)
    length = len(vectors[0])
    result = [integers[i : i + length] for i in range(0, len(integers), length)]
    return result, numerator, denominator


def _count_range_bits(vectors: "IntRows") -> int:
    """Return the largest difference in length between nonzero entries of one vector."""
    range_bits = 0
    for vector in vectors:
        lengths = [bit_length(x) for x in vector if x] or [0]
        range_bits = max(range_bits, max(lengths) - min(lengths))
    return range_bits


def _solve_gram(
    gram: "IntRows", right_sides: "IntRows", min_range_bits: int
) -> "Solutions":
    """Return the solution in fixed point for each of `right_sides`."""
    # The precision covers the range of each right-hand side, for its small entries.
    range_bits = max(_count_range_bits(right_sides), min_range_bits)
    solver = linalg.gram.SymmetricSolver(gram, accuracy=2 * MANTISSA + range_bits)
    results = [solver.solve(right) for right in right_sides]
    min_exponent = min([exponent for _, exponent in results] + [0])
    solutions = [
        [x << (exponent - min_exponent) for x in mantissas]
        for mantissas, exponent in results
    ]
    return solutions, 1 << -min_exponent
