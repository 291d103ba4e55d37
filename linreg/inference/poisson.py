"""Inference for Poisson regression, with the definitions of statsmodels' GLM."""

from .covariance import factor_without_penalty, spans_constant
from .ieee import divide_ieee
from .multipass import set_normal_tests
from .summary import Summary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..data.schema import Schema
    from ..solvers.irls import IrlsSolution
    from .poisson_statistics import PoissonStatistics

# At this dispersion, the true standard errors are 22% larger than the model's.
_HIGH_DISPERSION = 1.5


class PoissonSummary(Summary):
    """A Summary with the `deviance`, the `null_deviance` and the `dispersion`.

    The dispersion is Pearson's chi-squared / (observations - rank), which is near 1 for
    Poisson counts. It is None if the rows do not determine it.
    """

    dispersion: "float | None" = None

    def __init__(
        self,
        solution: "IrlsSolution",
        statistics: "PoissonStatistics",
        schema: "Schema",
    ) -> None:
        result = solution.result
        moments = solution.working_moments
        super().__init__(
            result,
            schema.get_feature_labels(),
            solution.row_count,
            factor_without_penalty(moments, result),
            has_constant=spans_constant(moments, result),
        )
        self.notes.insert(0, "The coefficients are logarithms of rate ratios.")
        self.deviance = 2 * solution.total_loss
        self.null_deviance = statistics.null_deviance
        log_likelihood = statistics.saturated_likelihood - solution.total_loss
        null_likelihood = statistics.saturated_likelihood - self.null_deviance / 2
        self.pseudo_r2 = 1 - divide_ieee(log_likelihood, null_likelihood)  # McFadden's
        self.set_rate_ratios()
        if result.alpha:
            self.mark_unavailable("the model is penalized")
            return
        set_normal_tests(self, schema)
        self.set_likelihood(log_likelihood)
        rank = self.rows - self.df_resid
        dispersion_df = statistics.observation_count - rank
        if dispersion_df > 0 and statistics.pearson_chi2 is not None:
            self.dispersion = statistics.pearson_chi2 / dispersion_df

    def format_statistics(self) -> list[tuple[str, str]]:
        statistics = super().format_statistics()
        for label, value in (
            ("deviance", self.deviance),
            ("null deviance", self.null_deviance),
            ("dispersion", self.dispersion),
        ):
            if value is not None:
                statistics.append((label, "%.6g" % value))
        return statistics

    def note_overdispersion(self) -> None:
        """Add a note if the model's own standard errors are too small."""
        if self.dispersion and self.dispersion > _HIGH_DISPERSION:
            self.notes.append(
                "The counts vary more than Poisson counts do (dispersion "
                "%.3g), so the standard errors are too small. Use robust ones (HC3)."
                % self.dispersion
            )
