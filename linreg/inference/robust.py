"""Inference for robust regression, with the definitions of statsmodels' RLM."""

from .multipass import create_summary, set_normal_tests

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..data.schema import Schema
    from ..moments.moments import Moments
    from ..predictors import FitResult
    from .summary import Summary


def summarize_robust(
    result: "FitResult",
    moments: "Moments",
    schema: "Schema",
    scale: float,
    error_scale: "float | None",
) -> "Summary":
    """Return the summary, for the covariance error_scale^2 inverse(Z'WZ)."""
    summary = create_summary(result, moments, schema, moments.row_count)
    summary.residual_sd = scale
    summary.notes.append("The residual sd is robust: median |residual| / 0.6745.")
    if not scale:
        summary.mark_unavailable("more than half of the rows are fitted exactly")
    elif error_scale is None:
        summary.mark_unavailable("the rows, counted by their weights, are too few")
    else:
        set_normal_tests(summary, schema, error_scale)
    return summary
