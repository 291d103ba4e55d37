"""Explain the eigenvalues and the eigenvectors of a matrix of Fractions."""

from ..formats.formatting import format_number
from ..linalg.characteristic import compute_charpoly
from ..linalg.eigenspaces import compute_eigenspaces, subtract_diagonal
from ..linalg.polynomials import divide_exactly
from ..matrix import Matrix
from ..numeric.dtypes import FLOAT, FRACTION, get_dtype
from ..numeric.rational import clear_denominators
from ..numeric.surd import Surd, split_surd
from .formulas import build_polynomial, build_product
from .steps import Explanation, Step
from .systems import build_general_solution
from .trace import EliminationTrace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Entry, Rows, Vector
    from .formulas import Formula

    # Each eigenvalue, its multiplicity, and the rows of a matrix of eigenvectors.
    Spaces = list[tuple[Entry, int, Rows]]

_MAX_MINOR_SIZE = 4  # up to this order, each coefficient is shown as a sum of minors
_DETERMINANT = ["det", "(", "lambda", "I", "-", "A", ")", "="]


def explain_eig(A: Matrix) -> Explanation:
    """Factor det(lambda I - A), and reduce A - lambda I for each root."""
    rows = A._require_square("eig")
    spaces = find_readable_eigenspaces(rows, FRACTION, use_surds=True)
    coefficients = compute_charpoly(rows, FRACTION)
    goal = "The eigenvalues are the values of lambda that make lambda I - A singular."
    steps = [Step("start", goal, A)]
    reason = "its roots are the eigenvalues"
    if 1 < len(rows) <= _MAX_MINOR_SIZE:
        signed_sums = ["-s1", "s2", "-s3", "s4"][: len(rows)]
        reason = f"its coefficients are 1, {', '.join(signed_sums)}"
        steps += [_explain_coefficient(A, k) for k in range(1, len(rows) + 1)]
    polynomial = build_characteristic_formula(coefficients)
    steps.append(Step("polynomial", reason, formula=polynomial))
    factors = _find_factors(coefficients, spaces)
    if factors != [(coefficients, 1)]:
        formula = _DETERMINANT + _build_factor_product(factors)
        steps.append(Step("factor", "each factor gives eigenvalues", formula=formula))
    for value, multiplicity, basis in spaces:
        formula = build_eigenvalue_formula(value)
        steps.append(
            Step("eigenvalue", f"multiplicity {multiplicity}", formula=formula)
        )
        steps += _explain_eigenvectors(rows, value, basis)
    steps += _explain_diagonalization(spaces)
    return Explanation(steps, A.eigenspaces())


def find_readable_eigenspaces(rows: "Rows", dtype: int, *, use_surds: bool) -> "Spaces":
    """Return `compute_eigenspaces`, with no denominator in an exact eigenvector."""
    spaces = []
    for value, multiplicity, basis in compute_eigenspaces(
        rows, dtype, use_surds=use_surds
    ):
        if _is_exact(value):
            basis = list(zip(*map(_remove_denominators, zip(*basis))))
        spaces.append((value, multiplicity, basis))
    return spaces


def build_characteristic_formula(coefficients: "Vector") -> "Formula":
    """Return `det(lambda I - A) = ...`."""
    return _DETERMINANT + build_polynomial(coefficients)


def build_eigenvalue_formula(value: "Entry") -> "Formula":
    """Return `lambda = value`, with `~` before an approximation."""
    if not _is_exact(value):
        return ["lambda", "~", value]
    if isinstance(value, Surd) and value.radicand != -1:
        return ["lambda", "=", value, "~", value.compute_approximation()]
    return ["lambda", "=", value]


def is_diagonalizable(spaces: "Spaces") -> bool:
    """Return whether each eigenspace has the dimension of its multiplicity."""
    return all(len(basis[0]) == multiplicity for _, multiplicity, basis in spaces)


def describe_diagonalizability(spaces: "Spaces") -> str:
    """Return a sentence that says whether the matrix is diagonalizable."""
    for value, multiplicity, basis in spaces:
        if len(basis[0]) < multiplicity:
            return (
                f"The matrix is not diagonalizable: the eigenvalue "
                f"{format_number(value)} has multiplicity {multiplicity}, "
                f"but its eigenspace has dimension {len(basis[0])}."
            )
    if all(_is_real(value) for value, _, _ in spaces):
        return "The matrix is diagonalizable."
    return "The matrix is diagonalizable over the complex numbers, but not the reals."


def _is_exact(value: "Entry") -> bool:
    return get_dtype(value) < FLOAT


def _is_real(value: "Entry") -> bool:
    if isinstance(value, Surd):
        return value.radicand > 0
    return get_dtype(value) <= FLOAT


def _remove_denominators(vector: "Vector") -> "Vector":
    _, denominator = clear_denominators([x for z in vector for x in split_surd(z)])
    return [z * denominator for z in vector]


def _explain_coefficient(A: Matrix, order: int) -> Step:
    """Sum the principal minors of one order, which gives a coefficient up to sign."""
    minors = []
    for mask in range(1 << A.rows):
        indices = [i for i in range(A.rows) if mask >> i & 1]
        if len(indices) == order:
            minors.append(A[indices, indices].determinant())
    formula: Formula = [f"s{order}", "="]
    reason = "the determinant"
    if order < A.rows:
        for minor in minors:
            formula += build_product([minor]) + ["+"]
        formula[-1] = "="  # replaces the trailing plus sign
        reason = f"the {order} x {order} principal minors"
    if order == 1:
        reason = "the trace"
    return Step("coefficient", reason, formula=formula + [sum(minors)])


def _find_factors(
    coefficients: "Vector", spaces: "Spaces"
) -> "list[tuple[Vector, int]]":
    """Return the linear and quadratic factors with their powers, then any remainder."""
    factors: list[tuple[Vector, int]] = []
    for value, multiplicity, _ in spaces:
        if isinstance(value, Surd):
            if value.coefficient > 0:  # once per conjugate pair
                quadratic = [1, -2 * value.rational, value * value.conjugate()]
                factors.append((quadratic, multiplicity))
        elif _is_exact(value):
            factors.append(([1, -value], multiplicity))
    remainder = list(coefficients)
    for factor, multiplicity in factors:
        for _ in range(multiplicity):
            remainder = divide_exactly(remainder, list(factor))
    if len(remainder) > 1:
        factors.append((remainder, 1))
    return factors


def _build_factor_product(factors: "list[tuple[Vector, int]]") -> "Formula":
    formula: Formula = []
    for factor, multiplicity in factors:
        exponent = f"^{multiplicity}" if multiplicity > 1 else ""
        if factor == [1, 0]:
            formula.insert(0, "lambda" + exponent)
        else:
            formula += ["("] + build_polynomial(factor) + [")" + exponent]
    return formula


def _explain_eigenvectors(rows: "Rows", value: "Entry", basis: "Rows") -> list[Step]:
    if not _is_exact(value):
        reason = "This root and its eigenvectors are computed numerically."
        return [Step("eigenvectors", reason, basis)]
    shifted = subtract_diagonal(rows, value)
    goal = "Reduce A - lambda I, to solve (A - lambda I) x = 0."
    trace = EliminationTrace(shifted, len(rows), goal)
    equations = build_general_solution(trace.rows, trace.pivot_columns, len(rows))
    for i, formula in enumerate(equations):
        trace.steps.append(Step("equation", f"from row {i + 1}", formula=formula))
    reason = (
        "Each free unknown gives one eigenvector, scaled here to have no fractions."
    )
    return trace.steps + [Step("eigenvectors", reason, basis)]


def _explain_diagonalization(spaces: "Spaces") -> list[Step]:
    steps = [Step("result", describe_diagonalizability(spaces))]
    if is_diagonalizable(spaces):
        columns = [column for _, _, basis in spaces for column in zip(*basis)]
        values = [value for value, count, _ in spaces for _ in range(count)]
        diagonal = [[0] * len(values) for _ in values]
        for i, value in enumerate(values):
            diagonal[i][i] = value
        steps.append(
            Step("result", "The columns of P are the eigenvectors.", zip(*columns))
        )
        steps.append(
            Step(
                "result",
                "The diagonal of D has the eigenvalues, and A P = P D.",
                diagonal,
            )
        )
    return steps
