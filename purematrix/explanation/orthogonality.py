"""Explain the Gram-Schmidt process and least squares, on matrices of Fractions."""

from ..combination import hstack
from ..kernels.portable import dot
from ..linalg.gram_schmidt import generate_orthogonal_vectors
from ..matrix import Matrix
from ..numeric.surd import compute_exact_root
from .formulas import build_quotient, build_sum
from .steps import Explanation, Step
from .systems import check_row_counts, trace_system

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Entry, Rows, Vector
    from .formulas import Formula


def explain_gram_schmidt(A: Matrix) -> Explanation:
    """Orthogonalize the columns of A. The result omits the dependent ones."""
    goal = "From each column of A, subtract its projections on the earlier results."
    steps = [Step("start", goal, A)]
    columns = A.transpose().data
    basis: list[Vector] = []
    for j, (vector, coefficients) in enumerate(generate_orthogonal_vectors(columns)):
        name = f"a{j + 1}"
        terms = [(1, name)]
        for k, (coefficient, u) in enumerate(zip(coefficients, basis)):
            other = f"u{k + 1}"
            formula: Formula = ["(", name, ".", other, ")", "/"]
            formula += ["(", other, ".", other, ")", "="]
            formula += build_quotient(dot(columns[j], u), dot(u, u))
            formula += ["=", coefficient]
            reason = f"the coefficient of column {j + 1} along {other}"
            steps.append(Step("projection", reason, formula=formula))
            terms.append((-coefficient, other))
        if any(vector):
            reason = f"column {j + 1}"
            if basis:
                reason += " without its projections"
            basis.append(vector)
            formula = [f"u{len(basis)}", "="] + build_sum(terms)
            steps.append(Step("vector", reason, zip(vector), formula=formula))
        else:
            reason = f"column {j + 1} adds no new direction"
            steps.append(Step("skip", reason, formula=build_sum(terms) + ["=", 0]))

    if not basis:
        steps.append(Step("result", "Every column is zero, so the basis is empty."))
        return Explanation(steps, A[:, :0])
    result = Matrix(basis).transpose()
    steps.append(Step("result", "These columns are an orthogonal basis.", result))
    reason = "Divide each by its length for an orthonormal basis."
    steps.append(Step("result", reason, normalize_columns(result)))
    return Explanation(steps, result)


def normalize_columns(A: Matrix) -> "Rows":
    """Return the rows of A with each column divided by its exact length."""
    factors: list[Entry] = [compute_exact_root(1 / dot(u, u)) for u in A.transpose()]
    return [[factor * x for factor, x in zip(factors, row)] for row in A]


def explain_lstsq(A: Matrix, B: Matrix) -> Explanation:
    """Form and solve the normal equations A'A X = A'B."""
    check_row_counts(A, B)
    gram = A.transpose() @ A
    projections = A.transpose() @ B
    goal = "The residual b - A x is smallest when it is orthogonal to each column of A."
    normal_equations = ["A^T", "A", "x", "=", "A^T", "b"]
    steps = [
        Step("start", goal, hstack(A, B), bar_index=A.cols),
        Step("equation", "the normal equations", formula=normal_equations),
        Step("product", "the columns times each other", gram, formula=["A^T", "A"]),
        Step("product", "the columns times b", projections, formula=["A^T", "b"]),
    ]
    system = trace_system(gram, projections, "Reduce [A^T A | A^T b].")
    steps += system.steps
    solution = A.lstsq(B)
    if system.family and system.family.cols:
        reason = "This solution is orthogonal to the null space, so it is the shortest."
        steps.append(Step("result", reason, solution))
    residual = B - A @ solution
    definition = ["r", "=", "b", "-", "A", "x"]
    steps.append(Step("result", "the residual", residual, formula=definition))
    squared_error = dot(residual.flatten(), residual.flatten())
    formula: Formula = ["r", ".", "r", "=", squared_error]
    steps.append(Step("result", "the sum of squared errors", formula=formula))
    return Explanation(steps, solution, system.family)
