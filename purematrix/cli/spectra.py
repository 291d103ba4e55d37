"""The calculator's eigenvalues: exact where possible, with integer eigenvectors."""

from ..errors import MatrixError
from ..explanation.eigen import (
    build_characteristic_formula,
    build_eigenvalue_formula,
    describe_diagonalizability,
    find_readable_eigenspaces,
    is_diagonalizable,
)
from ..linalg.eigenspaces import scale_small_matrix
from ..matrix import Matrix
from ..numeric.dtypes import get_dtype
from .output import Answer, Block

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..explanation.eigen import Spaces
    from .output import Line

MAX_SURD_SIZE = 20  # elimination on surds is ten times slower than on Fractions


def analyze_spectrum(operation: str, A: Matrix) -> Answer:
    """Answer `charpoly`, `eig`, `eigvals` or `eigenspaces`."""
    rows = A._require_square(operation)
    if operation == "charpoly":
        coefficients = A.charpoly()
        formula = build_characteristic_formula(coefficients)
        return Answer({"result": coefficients}, [formula])

    if operation == "eigenspaces" and isinstance(A[0, 0], complex):
        raise MatrixError("eigenspaces requires real entries; use eig")

    answer = Answer({})
    if operation == "eig":
        answer.fields["values"], answer.fields["vectors"] = A.eig()
    elif operation == "eigvals":
        answer.fields["result"] = A.eigvals()
    dtype = get_dtype(rows[0][0])
    if operation != "eigenspaces" and not scale_small_matrix(rows, dtype):
        return answer

    spaces = find_readable_eigenspaces(rows, dtype, use_surds=A.rows <= MAX_SURD_SIZE)
    answer.fields["eigenspaces"] = [
        {"value": value, "multiplicity": multiplicity, "basis": Block(basis)}
        for value, multiplicity, basis in spaces
    ]
    answer.fields["diagonalizable"] = is_diagonalizable(spaces)
    if operation == "eigvals":
        answer.lines = [
            build_eigenvalue_formula(value)
            for value, multiplicity, _ in spaces
            for _ in range(multiplicity)
        ]
    else:
        answer.lines = _list_eigenspaces(spaces)
    return answer


def _list_eigenspaces(spaces: "Spaces") -> "list[Line]":
    lines: list[Line] = []
    for value, multiplicity, basis in spaces:
        heading = "Eigenvector:" if len(basis[0]) == 1 else "Eigenvectors, as columns:"
        lines.append(build_eigenvalue_formula(value))
        lines += [f"Multiplicity {multiplicity}. {heading}", [Block(basis)], ""]
    return [*lines, describe_diagonalizability(spaces)]
