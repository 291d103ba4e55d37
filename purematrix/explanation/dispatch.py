"""`explain`: validate the operands, convert them to Fractions, select the explainer."""

from ..combination import hstack
from ..errors import MatrixError, ShapeError
from ..formats.literals import parse_number
from ..linalg import exact_cost
from ..matrix import Matrix
from ..validation import check_real_rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .._typing import MatrixLike, Operand
    from .steps import Explanation

# The most rows or columns of each operation. An inverse of 50 x 50 has 2,500 steps.
MAX_SIZES = {
    "cofactor_expansion": 8,
    "determinant": 50,
    "eig": 10,
    "gram_schmidt": 50,
    "inverse": 50,
    "lstsq": 50,
    "lu": 50,
    "multiply": 50,
    "null_space": 50,
    "rank": 50,
    "rref": 50,
    "solve": 50,
}
_BINARY_OPERATIONS = ("lstsq", "multiply", "solve")


def explain(
    operation: str, A: "MatrixLike", B: "Operand | None" = None
) -> "Explanation":
    """Return the steps of `operation`, in exact arithmetic.

    "inverse", "rref", "rank", "null_space", "determinant", "cofactor_expansion", "lu",
    "eig" and "gram_schmidt" take the matrix `A`. "solve", "lstsq" and "multiply" also
    take a matrix or vector `B`. A float is read as the decimal that it prints as, so
    0.1 is 1/10.

    Raises MatrixError for an unknown operation, a missing or extra operand, complex
    entries, entries so long that the steps would take minutes, or more than 50 rows
    or columns (10 for "eig", and 8 for "cofactor_expansion").

    >>> steps = explain("determinant", [[2, 1], [7, 4]])
    >>> [step.operation for step in steps if step.kind == "clear"]
    ['R2 <- R2 - 7/2 R1']
    """
    if operation not in MAX_SIZES:
        names = ", ".join(sorted(MAX_SIZES))
        raise MatrixError(f"cannot explain {operation!r}; choose from {names}")
    if B is None and operation in _BINARY_OPERATIONS:
        raise MatrixError(f"explain({operation!r}) requires the second operand B")
    if B is not None and operation not in _BINARY_OPERATIONS:
        raise MatrixError(f"explain({operation!r}) takes one matrix, but got B")
    left = _convert_to_fractions(A if isinstance(A, Matrix) else Matrix(A), operation)
    if B is None:
        _check_cost(operation, left)
        return _load_explainer(operation)(left)

    right, is_vector = left._read_operand(B)
    right = _convert_to_fractions(right.transpose() if is_vector else right, operation)
    _check_cost(operation, left, right)
    explanation = _load_explainer(operation)(left, right)
    if is_vector and explanation.result is not None:
        explanation.result = explanation.result.flatten()
    return explanation


def _check_cost(operation: str, A: Matrix, B: "Matrix | None" = None) -> None:
    if operation == "multiply" and B is not None:
        exact_cost.check_product_cost(A.data, B.data)
        return
    system = A
    if B is not None and B.rows == A.rows:  # otherwise the explainer raises ShapeError
        system = hstack(A, B)
    if operation in ("gram_schmidt", "lstsq"):
        exact_cost.check_gram_cost(system.data, exact_cost.FRACTION_WEIGHT)
    else:
        exact_cost.check_elimination_cost(system.data, exact_cost.FRACTION_WEIGHT)


def _load_explainer(operation: str) -> "Callable[..., Explanation]":
    """Import only the module of `operation`, because a board's heap is small."""
    if operation == "cofactor_expansion":
        from .cofactors import explain_cofactor_expansion

        return explain_cofactor_expansion
    if operation == "eig":
        from .eigen import explain_eig

        return explain_eig
    if operation in ("gram_schmidt", "lstsq"):
        from .orthogonality import explain_gram_schmidt, explain_lstsq

        return explain_lstsq if operation == "lstsq" else explain_gram_schmidt
    from . import elimination, products, systems

    explainers: dict[str, Callable[..., Explanation]] = {
        "determinant": elimination.explain_determinant,
        "inverse": elimination.explain_inverse,
        "lu": elimination.explain_lu,
        "multiply": products.explain_multiply,
        "null_space": systems.explain_null_space,
        "rank": elimination.explain_rank,
        "rref": elimination.explain_rref,
        "solve": systems.explain_solve,
    }
    return explainers[operation]


def _convert_to_fractions(matrix: Matrix, operation: str) -> Matrix:
    check_real_rows(matrix._require_nonempty("explain"), "explain")
    if max(matrix.shape) > MAX_SIZES[operation]:
        raise ShapeError(
            f"explain({operation!r}) accepts at most {MAX_SIZES[operation]} rows and "
            f"columns, got {matrix.rows} x {matrix.cols}"
        )
    if isinstance(matrix[0, 0], float):
        return matrix.map(lambda x: parse_number(repr(x)))
    return matrix.exact()
