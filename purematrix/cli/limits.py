"""Select exact or float arithmetic, and reject exact work that would take minutes."""

from ..combination import hstack
from ..errors import MatrixError
from ..linalg import exact_cost
from ..matrix import Matrix
from ..numeric.dyadic import to_float
from .operations import POSITION_OPERATIONS, apply_operation
from .output import Answer

MAX_OUTER_ENTRIES = 1_000_000  # of a Kronecker or an outer product
_ELIMINATIONS = """cofactor cofactor_expansion column_space determinant inverse lu minor
    null_space rank rref slogdet solve sqrtm""".split()
# Their results are floats in any case; only their rank decision is exact.
_FLOAT_OPERATIONS = ("cond", "sqrtm")


def apply_within_limits(
    operation: str, operands: list[Matrix], bar_index: int, *, allow_floats: bool
) -> Answer:
    """Return the answer, in floats if that is allowed and exact work is too slow."""
    if operation in ("kron", "outer"):
        A, B = operands
        if A.rows * A.cols * B.rows * B.cols > MAX_OUTER_ENTRIES:
            raise MatrixError(
                f"the product exceeds the limit of {MAX_OUTER_ENTRIES} entries"
            )
    if any(isinstance(operand[0, 0], complex) for operand in operands):
        return apply_operation(operation, operands, bar_index)
    if not (operation == "power" and allow_floats):
        try:
            _check_exact_cost(operation, *operands)
            return apply_operation(operation, operands, bar_index)
        except exact_cost.CostLimitError as error:
            if operation == "gram_schmidt":
                raise MatrixError(f"{error}; use qr") from None
            if not allow_floats and operation not in _FLOAT_OPERATIONS:
                raise MatrixError(f"{error}; use --float") from None
    return apply_operation(operation, _convert_operands(operation, operands), bar_index)


def _convert_operands(operation: str, operands: list[Matrix]) -> list[Matrix]:
    """Return the operands as floats, except for an exponent or a position."""
    if operation == "power" or operation in POSITION_OPERATIONS:
        return [operands[0].map(to_float), operands[1]]
    return [operand.map(to_float) for operand in operands]


def _check_exact_cost(operation: str, A: Matrix, B: "Matrix | None" = None) -> None:
    """Apply the limits that the library does not apply itself."""
    if operation in _ELIMINATIONS:
        system = A
        if operation == "solve" and B is not None and B.rows == A.rows:
            system = hstack(A, B)
        exact_cost.check_elimination_cost(system.data)
    if operation in ("adjugate", "cond", "power"):
        exact_cost.check_gram_cost(A.data)
    if operation == "lstsq" and B is not None:
        exact_cost.check_product_cost(A.transpose().data, B.data)
    if operation == "gram_schmidt":
        exact_cost.check_gram_cost(A.data, exact_cost.FRACTION_WEIGHT)
    if operation == "multiply" and B is not None and B.rows == A.cols:
        exact_cost.check_product_cost(A.data, B.data)
