"""The steps that the summaries of logistic, Poisson, robust and quantile fits share."""

from .covariance import factor_without_penalty, spans_constant
from .distributions import compute_normal_p_value
from .summary import Summary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..data.schema import Schema
    from ..moments.moments import Moments
    from ..predictors import FitResult


def create_summary(
    result: "FitResult", moments: "Moments", schema: "Schema", row_count: int
) -> Summary:
    """Return a summary with no tests. `moments` has the Z'WZ of the covariance."""
    return Summary(
        result,
        schema.get_feature_labels(),
        row_count,
        factor_without_penalty(moments, result),
        has_constant=spans_constant(moments, result),
    )


def set_normal_tests(summary: Summary, schema: "Schema", scale: float = 1.0) -> None:
    """Fill in the z tests and the term tests, for scale^2 inverse(Z'WZ)."""
    summary.set_tests(scale, compute_normal_p_value)
    summary.z = summary.t
    summary.set_term_tests(schema.get_feature_groups())
