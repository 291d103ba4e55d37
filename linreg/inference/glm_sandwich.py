"""`summary(X, y, cov_type=...)` of a logistic or Poisson model: one more pass.

The leverages of HC2 and HC3 are those of the last weighted least-squares step. The pass
also recomputes the loss, to verify that the rows are the training rows.
"""

from purematrix.kernels import dot
from purematrix.runtime import EPS

from .sandwich import SandwichCovariance, check_cov_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from ..data.batches import Batch
    from ..losses.base import Loss
    from ..solvers.irls import IrlsSolution
    from .summary import Summary

# Summing the losses in another order changes far fewer than half of the digits.
_LOSS_TOLERANCE: float = EPS**0.5


def apply_cov_type(
    summary: "Summary",
    solution: "IrlsSolution",
    loss: "Loss",
    batches: "Iterable[Batch]",
    cov_type: object,
) -> None:
    """Base the tests of `summary` on the sandwich covariance of `batches`.

    Raises ValueError if `cov_type` is invalid, if the model has no standard errors, or
    if the batches are not the training rows.
    """
    checked_type = check_cov_type(cov_type)
    reason = summary.unavailable_reason
    if summary.df_resid < 1:
        reason = "there are no residual degrees of freedom"
    if reason:
        raise ValueError(f"no robust standard errors: {reason}")
    result = solution.result
    sandwich = SandwichCovariance(solution.working_moments, result, checked_type)
    tolerance = _LOSS_TOLERANCE * solution.total_loss
    row_count = 0
    total_loss = 0.0
    for batch in batches:
        batch = batch.drop_zero_weights()
        rows = batch.get_feature_rows()
        scores = result.predictor.predict(rows)
        losses = loss.compute_losses(batch.get_targets(), scores)
        row_count += batch.row_count
        total_loss += dot(batch.get_weights(), losses)
        if total_loss <= solution.total_loss + tolerance:  # other rows could overflow
            targets, factors = loss.compute_working_values(batch.get_targets(), scores)
            weights = [a * b for a, b in zip(factors, batch.get_weights())]
            gradients = [w * (t - z) for w, t, z in zip(weights, targets, scores)]
            sandwich.add_rows(rows, weights, gradients)
    if row_count != solution.row_count:
        raise ValueError(
            f"robust standard errors need the {solution.row_count} training rows, "
            f"but X has {row_count} rows of positive weight"
        )
    if not abs(total_loss - solution.total_loss) <= tolerance:
        raise ValueError(
            "robust standard errors need the training data, "
            "but X, y or sample_weight differs"
        )
    summary.set_robust_tests(sandwich)
