"""Tests that the end of a nonlinear least-squares iteration is a strict minimum.

There, the Jacobian has full rank to within its own error, the residuals are orthogonal
to its columns, and the sum of squares has no direction of negative curvature.

Cost: p (p + 1) evaluations of f for the Hessian, with p parameters.
"""

from math import sqrt

from purematrix import ConvergenceError, Matrix
from purematrix.kernels import norm

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Vector
    from .linearization import Linearization, Point

# Error estimates are good to an order of magnitude.
_ERROR_MARGIN = 10
# A parameter is named if it has this fraction of the largest entry of a null vector.
_MIN_NULL_COMPONENT = 0.1


def check_identifiable(model: "Linearization") -> None:
    """Raise ConvergenceError if the Jacobian is singular to within its error."""
    noise = _measure_noise(model)
    errors = [derivative.estimate_error(noise) for derivative in model.derivatives]
    indices = {j for j, error in enumerate(errors) if _ERROR_MARGIN * error >= 1}
    cause = "f has no measurable derivative with respect to"
    if not indices:
        cause = "f is constant along a combination of"
        _, singular_values, vt = model.r_factor.svd()
        for singular_value, vector in zip(singular_values, vt):
            error = norm([v * e for v, e in zip(vector, errors)])
            if singular_value <= _ERROR_MARGIN * error:
                threshold = _MIN_NULL_COMPONENT * max(map(abs, vector))
                indices.update([j for j, v in enumerate(vector) if abs(v) >= threshold])
    if indices:
        listing = ", ".join([f"p0[{j}]" for j in sorted(indices)])
        raise ConvergenceError(
            f"a parameter is not identifiable: {cause} {listing} "
            f"at {_format_parameters(model)}",
            "p0",
            "remove a redundant parameter from f, or pass a p0 nearer to the solution",
        )


def check_stationary(model: "Linearization") -> None:
    """Raise ConvergenceError unless the offset is negligible."""
    # A relative offset t means that the sum of squares can fall by a fraction t^2.
    relative_tolerance = model.problem.precision**0.25
    tolerance = max(
        relative_tolerance * model.point.residual_norm,
        _ERROR_MARGIN * model.resolution,
        _ERROR_MARGIN * _measure_noise(model),
    )
    if model.offset > tolerance:
        raise ConvergenceError(
            f"curve_fit did not converge: it stopped at {_format_parameters(model)}, "
            "where f is at a boundary of its domain, is not differentiable, "
            "or has a nearly singular Jacobian",
            "p0",
            "pass another p0, or change the parameterization of f",
        )


def escape_saddle_point(model: "Linearization") -> "Point | None":
    """Return a lower point along a direction of negative curvature, if there is one."""
    residual_norm = model.point.residual_norm
    if residual_norm <= _ERROR_MARGIN * model.resolution:
        return None
    # Each column of `basis` changes the predictions by `length`, in orthogonal
    # directions. The geometric mean is far above the noise, and far below |r|.
    length = sqrt(model.resolution) * sqrt(residual_norm)
    basis = model.compute_inverse_factor(length)
    hessian = _estimate_hessian(model, basis.transpose())
    values, vectors = hessian.eigh()
    if values[0] >= 0:
        return None
    step = (basis @ vectors[:, 0]).flatten()
    for sign in (1, -1):
        point = model.problem.evaluate_step(model.point, step, sign)
        if point and point.residual_norm < residual_norm - _ERROR_MARGIN * model.noise:
            return point
    return None


def _format_parameters(model: "Linearization") -> str:
    """Return the parameters as text for an error message."""
    return "[" + ", ".join(["%.6g" % p for p in model.point.parameters]) + "]"


def _estimate_hessian(model: "Linearization", directions: Matrix) -> Matrix:
    """Return the Hessian of the residual norm in the basis of the given rows."""
    diagonal = [_measure_curvature(model, direction) for direction in directions]
    rows = Matrix.diagonal(diagonal).tolist()
    for i in range(len(rows)):
        for j in range(i):
            direction = [a + b for a, b in zip(directions[i], directions[j])]
            curvature = _measure_curvature(model, direction)
            rows[i][j] = rows[j][i] = (curvature - diagonal[i] - diagonal[j]) / 2
    return Matrix(rows)


def _measure_curvature(model: "Linearization", step: "Vector") -> float:
    """Return the second difference of the residual norm; 0 outside the domain."""
    above = model.problem.evaluate_step(model.point, step)
    below = model.problem.evaluate_step(model.point, step, -1)
    if not (above and below):
        return 0.0
    return above.residual_norm + below.residual_norm - 2 * model.point.residual_norm


def _measure_noise(model: "Linearization") -> float:
    """Return the noise, including cancellation inside f, as in 1 - exp(-1e-6 * b)."""
    # A difference step has a relative second difference of precision^(2/3). This
    # fraction of it has less than `precision`, so only rounding errors remain.
    fraction = model.problem.precision**0.2
    steps = [derivative.step for derivative in model.derivatives]
    above = model.problem.evaluate_step(model.point, steps, fraction)
    below = model.problem.evaluate_step(model.point, steps, -fraction)
    if not (above and below):
        return model.noise
    triples = zip(above.predictions, below.predictions, model.point.predictions)
    return max(model.noise, norm([(a + b) / 2 - c for a, b, c in triples]))
