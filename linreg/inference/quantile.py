"""The summary of a quantile fit. `quantile_statistics` has the definitions."""

from .distributions import compute_t_p_value
from .multipass import create_summary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..data.schema import Schema
    from ..moments.moments import Moments
    from ..predictors import FitResult
    from .summary import Summary


def summarize_quantile(
    result: "FitResult",
    moments: "Moments",
    schema: "Schema",
    pseudo_r2: "float | None",
    error_scale: "float | None",
) -> "Summary":
    """Return the summary, for the covariance error_scale^2 inverse(Z'WZ)."""
    summary = create_summary(result, moments, schema, moments.row_count)
    summary.pseudo_r2 = pseudo_r2
    # A row of weight 2 counts as two.
    summary.df_resid += round(moments.compute_total_weight()) - moments.row_count
    if error_scale is None or summary.df_resid < 1:
        summary.mark_unavailable(
            "the density at the quantile cannot be estimated, because the rows are too "
            "few or most residuals are equal"
        )
        return summary
    summary.set_tests(error_scale, lambda t: compute_t_p_value(t, summary.df_resid))
    summary.set_term_tests(schema.get_feature_groups())
    return summary
