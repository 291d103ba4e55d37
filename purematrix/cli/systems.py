"""The calculator's `solve`: the one solution, the general solution, or none."""

from ..combination import hstack
from ..errors import SingularMatrixError
from ..explanation.systems import (
    build_general_solution,
    check_row_counts,
    describe_free_unknowns,
    extract_solution,
    list_free_columns,
)
from ..matrix import Matrix
from .output import Answer, Block

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Rows
    from ..explanation.formulas import Formula
    from .output import Line


def solve_system(A: Matrix, B: Matrix) -> Answer:
    """Solve A X = B, for any shape and rank."""
    check_row_counts(A, B)
    if A.rows == A.cols:
        try:
            return Answer({"result": A.solve(B)})
        except SingularMatrixError:
            pass  # row reduction is slower, but also handles this case
    n = A.cols
    rows = hstack(A, B).rref().data
    pivot_columns = [list(map(bool, row)).index(True) for row in rows if any(row)]
    if pivot_columns and pivot_columns[-1] >= n:
        sentence = "The system has no solution: row reduction gives the equation 0 = 1."
        return Answer({"result": None}, [sentence])
    solution = extract_solution(rows, pivot_columns, n)
    if len(pivot_columns) == n:
        return Answer({"result": solution})

    family = _build_family(rows, pivot_columns, n)
    lines: list[Line] = [describe_free_unknowns(pivot_columns, n)]
    if B.cols > 1:
        lines += ["One solution sets them to 0.", [Block(solution.data)]]
        lines += ["Add any linear combination of these to its columns."]
        lines += [[Block(family.data)]]
    else:
        lines += build_general_solution(rows, pivot_columns, n)
        lines += ["", _build_vector_form(solution, family, pivot_columns)]
    return Answer({"result": solution, "family": family}, lines)


def _build_family(rows: "Rows", pivot_columns: list[int], unknown_count: int) -> Matrix:
    """Return the null space for these pivots; on floats `null_space` can use others."""
    free_columns = list_free_columns(pivot_columns, unknown_count)
    basis = [[0] * len(free_columns) for _ in range(unknown_count)]
    for k, j in enumerate(free_columns):
        basis[j][k] = 1
    for j, row in zip(pivot_columns, rows):
        basis[j] = [0 - row[k] for k in free_columns]  # -x can be -0.0
    return Matrix(basis)


def _build_vector_form(
    solution: Matrix, family: Matrix, pivot_columns: list[int]
) -> "Formula":
    formula: Formula = ["x", "="]
    if any(solution.flatten()):
        formula += [Block(solution.data), "+"]
    for k, j in enumerate(list_free_columns(pivot_columns, family.rows)):
        formula += [f"x{j + 1}", Block(family[:, k].data), "+"]
    return formula[:-1]
