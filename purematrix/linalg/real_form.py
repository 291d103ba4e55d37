"""The real form [[Re, -Im], [Im, Re]] of a complex matrix. It acts on [Re x, Im x].

Products, inverses, pseudoinverses and exponentials of real forms are the real forms of
the results. Complex systems thus inherit the real algorithms with their guarantees.
"""

from ..errors import SingularMatrixError, make_singular_error
from ..numeric.dtypes import COMPLEX, FLOAT, convert_rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .._typing import Data, Entry, Rows, Solver, Vector
    from .fields import Lists

    Inverter = Callable[[Rows, int, float], Data]  # of rows, their dtype and rounding


def embed_complex(rows: "Rows") -> "Lists":
    """Return the real form of a complex matrix."""
    upper = [[z.real for z in row] + [-z.imag for z in row] for row in rows]
    lower = [[z.imag for z in row] + [z.real for z in row] for row in rows]
    return upper + lower


def extract_complex(rows: "Rows") -> "Data":
    """Return the complex matrix that has this real form."""
    width = len(rows[0]) // 2
    return _join_parts([row[:width] for row in rows])


def _join_parts(rows: "Rows") -> "Data":
    """Return Re + i Im, given the rows of Re followed by those of Im."""
    pairs = zip(rows, rows[len(rows) // 2 :])
    return tuple([tuple(map(complex, real, imaginary)) for real, imaginary in pairs])


def stack_parts(vector: "Vector") -> "list[Entry]":
    """Return [Re x, Im x] for a complex vector x."""
    return [z.real for z in vector] + [z.imag for z in vector]


def solve_complex(
    solve_real: "Solver", rows: "Rows", dtype: int, columns: "Rows", rounding: float
) -> "Rows":
    """Solve for each of `columns` with a real solver, where A or b is complex."""
    columns = convert_rows(columns, COMPLEX)
    if dtype != COMPLEX:  # the two parts are independent systems
        parts = [[z.real for z in b] for b in columns]
        parts += [[z.imag for z in b] for b in columns]
        return _join_parts(solve_real(rows, dtype, parts, FLOAT, rounding))
    stacked = list(map(stack_parts, columns))
    try:
        solutions = solve_real(embed_complex(rows), FLOAT, stacked, FLOAT, rounding)
    except SingularMatrixError as error:
        raise make_singular_error(error.index % len(rows), is_exact=False) from None
    return list(zip(*_join_parts(list(zip(*solutions)))))


def invert_complex(invert_real: "Inverter", rows: "Rows", rounding: float) -> "Data":
    """Return the inverse of a complex matrix, or raise SingularMatrixError."""
    try:
        inverse = invert_real(embed_complex(rows), FLOAT, rounding)
    except SingularMatrixError as error:
        raise make_singular_error(error.index % len(rows), is_exact=False) from None
    return extract_complex(inverse)
