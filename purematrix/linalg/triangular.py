"""Forward and back substitution for many right-hand sides. Domain: real or complex.

The rows are sliced once, so each unknown costs one dot product.

Cost: n^2 / 2 multiplications per right-hand side.
"""

from ..kernels.tuned import dot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Entry, Rows, Vector
    from .fields import Lists
    from .lu import LUFactors


def solve_lower(rows: "Rows", diagonal: "Vector", columns: "Rows") -> "Lists":
    """Solve L x = b for each b in `columns`. L has `rows` below its `diagonal`."""
    prefixes = [row[:i] for i, row in enumerate(rows)]
    solutions = []
    for column in columns:
        x: list[Entry] = []
        for b, prefix, pivot in zip(column, prefixes, diagonal):
            x.append((b - dot(prefix, x)) / pivot)
        solutions.append(x)
    return solutions


def solve_upper(rows: "Rows", columns: "Rows") -> "Lists":
    """Solve U x = b for each b in `columns`. U is the upper triangle of `rows`."""
    lower = _reverse_vectors(rows)[::-1]  # in reverse order, the system is lower
    diagonal = [row[i] for i, row in enumerate(lower)]
    return _reverse_vectors(solve_lower(lower, diagonal, _reverse_vectors(columns)))


def solve_factored(factors: "LUFactors", columns: "Rows") -> "Lists":
    """Return `factors.solve(b)` for each b in `columns`."""
    permuted = [[b[i] for i in factors.order] for b in columns]
    unit_diagonal = [1.0] * len(factors.order)
    intermediate = solve_lower(factors.packed, unit_diagonal, permuted)
    return solve_upper(factors.packed, intermediate)


def _reverse_vectors(vectors: "Rows") -> "Lists":
    return [list(reversed(vector)) for vector in vectors]
