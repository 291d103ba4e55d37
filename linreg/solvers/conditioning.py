"""The diagonal of the inverse Gram matrix, which measures collinearity."""

from purematrix.kernels import root_quotient

from ..moments.moments import CONSTANT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .normal_equations import FactoredSystem


def compute_unit_errors(system: "FactoredSystem") -> dict[int, float]:
    """Return the square root of each diagonal entry of inverse(Z'WZ), by column.

    These are the standard errors for a residual standard deviation of 1. Redundant
    columns have none.
    """
    errors = {}
    for k in system.factorization.independent_columns:
        column = system.columns[k]
        unit_vector = [int(j == column) for j in system.columns]
        variance, exponent = system.factorization.evaluate_inverse_form(unit_vector)
        exponent -= 2 * system.moments.exponents[column]
        errors[column] = root_quotient(variance, 1, exponent)
    return errors


def bound_smallest_eigenvalue(system: "FactoredSystem", *, centered: bool) -> float:
    """Return a lower bound on the nonzero eigenvalues of the normalized Gram matrix.

    Its columns have norm 1, after they are `centered`. The diagonal of its inverse
    holds the variance inflation factors, and their sum is at least 1 / (smallest
    eigenvalue).
    """
    trace = 1.0
    for column, error in compute_unit_errors(system).items():
        if not (centered and column == CONSTANT):
            inflation = error * system.moments.compute_norm(column, centered=centered)
            trace += inflation * inflation
    return 1 / trace
