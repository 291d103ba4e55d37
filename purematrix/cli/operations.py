"""The calculator's operations, and the form in which each one answers."""

from ..combination import cross, outer
from ..errors import MatrixError
from ..explanation.formulas import describe_trivial_space
from ..matrix import Matrix
from .output import Answer, Block

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

UNARY_OPERATIONS = """inverse determinant cofactor_expansion slogdet adjugate transpose
    conjugate conjugate_transpose trace norm rank rref null_space column_space
    gram_schmidt pinv cond lu qr cholesky svd singular_values charpoly eig eigvals
    eigenspaces eigh expm sqrtm""".split()
BINARY_OPERATIONS = """solve lstsq multiply add subtract hadamard kron cross outer power
    minor cofactor""".split()
SYSTEM_OPERATIONS = ("solve", "lstsq")
POSITION_OPERATIONS = ("minor", "cofactor")  # B is a row number and a column number

_SPECTRAL_OPERATIONS = ("charpoly", "eig", "eigenspaces", "eigvals")
_ALIASES = {
    "det": "determinant",
    "eigenvalues": "eigvals",
    "eigenvectors": "eig",
    "inv": "inverse",
    "nullspace": "null_space",
}
# The operations that are not the Matrix method of the same name.
_FUNCTIONS: "dict[str, Callable[..., object]]" = {
    "add": Matrix.__add__,
    "cofactor": lambda A, B: A.cofactor(*_convert_to_indices(B)),
    "cofactor_expansion": Matrix.determinant,
    "conjugate_transpose": lambda A: A.H,
    "cross": cross,
    "minor": lambda A, B: A.minor(*_convert_to_indices(B)),
    "outer": outer,
    "power": lambda A, B: A ** int(B[0, 0]),
    "subtract": Matrix.__sub__,
}
_RESULT_FIELDS = {
    "eigh": ("values", "vectors"),
    "lu": ("P", "L", "U"),
    "qr": ("Q", "R"),
    "slogdet": ("sign", "logabsdet"),
    "svd": ("U", "s", "Vt"),
}


def resolve_operation(name: str) -> str:
    """Return the operation that `name` stands for, or raise MatrixError."""
    operation = _ALIASES.get(name, name.replace("-", "_"))
    operations = UNARY_OPERATIONS + BINARY_OPERATIONS
    if operation not in operations:
        raise MatrixError(
            f"unknown operation {name!r}; choose from {', '.join(operations)}"
        )
    return operation


def apply_operation(operation: str, operands: list[Matrix], bar_index: int) -> Answer:
    """Return the answer. `bar_index` is that of an augmented first operand, or 0."""
    try:
        return _compute_answer(operation, operands, bar_index)
    except MatrixError as error:
        from .messages import describe_error

        raise type(error)(describe_error(error, operation, operands[0])) from None


def _compute_answer(operation: str, operands: list[Matrix], bar_index: int) -> Answer:
    if operation == "solve":
        from .systems import solve_system

        return solve_system(*operands)
    if operation == "gram_schmidt":
        return _orthogonalize_columns(operands[0])
    if operation in _SPECTRAL_OPERATIONS:
        from .spectra import analyze_spectrum

        return analyze_spectrum(operation, operands[0])

    function = _FUNCTIONS.get(operation) or getattr(Matrix, operation)
    result = function(*operands)
    if isinstance(result, tuple):
        return Answer(dict(zip(_RESULT_FIELDS[operation], result)))
    answer = Answer({"result": result})
    if isinstance(result, Matrix) and not result.cols:
        answer.lines = [describe_trivial_space(operation)]
    elif isinstance(result, Matrix) and bar_index:
        answer.lines = [[Block(result.data, bar_index)]]
    return answer


def _convert_to_indices(numbers: Matrix) -> list[int]:
    return [int(number) - 1 for number in numbers.flatten()]


def _orthogonalize_columns(A: Matrix) -> Answer:
    from ..explanation.orthogonality import normalize_columns
    from ..linalg.gram_schmidt import generate_orthogonal_vectors

    if isinstance(A[0, 0], complex):
        raise MatrixError("gram_schmidt requires real entries; use qr")
    steps = generate_orthogonal_vectors(A.transpose().data)
    vectors = [vector for vector, _ in steps if any(vector)]
    if not vectors:
        fields = {"orthogonal": A[:, :0], "orthonormal": A[:, :0]}
        return Answer(fields, [describe_trivial_space("column_space")])
    basis = Matrix(vectors).transpose()
    return Answer({"orthogonal": basis, "orthonormal": Block(normalize_columns(basis))})
