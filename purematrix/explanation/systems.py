"""Explain a linear system of Fractions, with no, one or infinitely many solutions."""

from ..combination import hstack
from ..errors import ShapeError
from ..formats.formatting import format_number
from ..matrix import Matrix
from .formulas import build_sum, describe_trivial_space
from .steps import Explanation
from .trace import EliminationTrace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Rows
    from .formulas import Formula


def explain_solve(A: Matrix, B: Matrix) -> Explanation:
    """Reduce [A | B], and read the solutions of A X = B from the result."""
    check_row_counts(A, B)
    return trace_system(A, B, "Reduce [A | b], one column of A at a time.")


def check_row_counts(A: Matrix, B: Matrix) -> None:
    """Raise ShapeError unless B can be the right side of a system with matrix A."""
    if A.rows != B.rows:
        raise ShapeError(f"B has {B.rows} rows, but the matrix has {A.rows}")


def trace_system(A: Matrix, B: Matrix, goal: str) -> Explanation:
    """Explain A X = B. `goal` is the text of the first step."""
    n = A.cols
    trace = EliminationTrace(hstack(A, B), n, goal)
    for i in range(len(trace.pivot_columns), A.rows):
        for value in trace.rows[i][n:]:
            if value:
                trace.add_result(
                    f"Row {i + 1} is 0 = {format_number(value)}, "
                    "so the system has no solution."
                )
                return Explanation(trace.steps, None)

    solution = extract_solution(trace.rows, trace.pivot_columns, n)
    family = A.null_space()
    if not family.cols:
        reason = "Every unknown has a pivot, so there is exactly one solution."
        trace.add_result(reason, solution)
        return Explanation(trace.steps, solution, family)

    trace.add_result(describe_free_unknowns(trace.pivot_columns, n))
    if B.cols > 1:
        trace.add_result("One solution sets them to 0.", solution)
        trace.add_result("Add any linear combination of these to its columns.", family)
    else:
        _add_general_solution(trace, n)
    return Explanation(trace.steps, solution, family)


def explain_null_space(A: Matrix) -> Explanation:
    """Reduce A, and read one solution of A x = 0 for each free unknown."""
    trace = EliminationTrace(A, A.cols, "Reduce A, to solve A x = 0.")
    basis = A.null_space()
    if basis.cols:
        trace.add_result(describe_free_unknowns(trace.pivot_columns, A.cols))
        _add_general_solution(trace, A.cols)
        reason = "For a basis, set each free unknown in turn to 1, and the others to 0."
        trace.add_result(reason, basis)
    else:
        conclusion = describe_trivial_space("null_space")
        trace.add_result(f"Every column has a pivot. {conclusion}")
    return Explanation(trace.steps, basis)


def extract_solution(
    reduced_rows: "Rows", pivot_columns: list[int], unknown_count: int
) -> Matrix:
    """Return the solution whose free unknowns are 0, from a consistent [A | B]."""
    zeros = [x - x for x in reduced_rows[0][unknown_count:]]  # of the entries' type
    rows = [zeros] * unknown_count
    for j, row in zip(pivot_columns, reduced_rows):
        rows[j] = list(row[unknown_count:])
    return Matrix(rows)


def list_free_columns(pivot_columns: list[int], unknown_count: int) -> list[int]:
    """Return the indices of the unknowns that have no pivot."""
    return sorted(set(range(unknown_count)) - set(pivot_columns))


def describe_free_unknowns(pivot_columns: list[int], unknown_count: int) -> str:
    """Return a sentence that names the unknowns without a pivot."""
    names = [f"x{j + 1}" for j in list_free_columns(pivot_columns, unknown_count)]
    return f"There are infinitely many solutions. Free unknowns: {', '.join(names)}."


def build_general_solution(
    reduced_rows: "Rows", pivot_columns: list[int], unknown_count: int
) -> "list[Formula]":
    """Express each unknown that has a pivot in the free unknowns.

    The rows end in one right side, or in none for a homogeneous system.
    """
    free_columns = list_free_columns(pivot_columns, unknown_count)
    formulas = []
    for j, row in zip(pivot_columns, reduced_rows):
        terms = [(constant, "") for constant in row[unknown_count:]]
        terms += [(-row[k], f"x{k + 1}") for k in free_columns]
        formulas.append([f"x{j + 1}", "="] + build_sum(terms))
    return formulas


def _add_general_solution(trace: EliminationTrace, unknown_count: int) -> None:
    formulas = build_general_solution(trace.rows, trace.pivot_columns, unknown_count)
    for i, formula in enumerate(formulas):
        trace.add_result(f"from row {i + 1}", formula=formula)
