"""Explain a matrix product, one entry at a time."""

from .formulas import build_product
from .steps import Explanation, Step

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..matrix import Matrix
    from .formulas import Formula


def explain_multiply(A: "Matrix", B: "Matrix") -> Explanation:
    """Write each entry of A B as a sum of products."""
    result = A @ B
    steps = [
        Step("start", "Multiply each row of A", A),
        Step("start", "by each column of B.", B),
    ]
    columns = B.transpose()
    for i, row in enumerate(A):
        for j, column in enumerate(columns):
            formula: Formula = [f"c{i + 1},{j + 1}", "="]
            for factors in zip(row, column):
                formula += build_product(factors) + ["+"]
            formula[-1:] = ["=", result[i, j]]  # replaces the trailing plus sign
            reason = f"row {i + 1} of A times column {j + 1} of B"
            steps.append(Step("entry", reason, formula=formula))
    steps.append(Step("result", "The product:", result))
    return Explanation(steps, result)
