"""The F test of a least-squares model against a larger one that contains it.

    F = ((reduced RSS - full RSS) / df) / (full RSS / full residual df),

where df is the difference in rank.
"""

from purematrix.runtime import EPS

from .distributions import compute_f_p_value
from .formatting import align_columns, format_column, join_columns
from .ieee import NAN, divide_ieee
from .nesting import check_nested_features, check_same_rows
from .summary import Summary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Estimator

# Float moments keep at least 70% of the digits of a residual sum of squares, and a
# scaler's rounding can cost more. A decrease in the first half is not rounding.
_RSS_TOLERANCE = EPS**0.5


class AnovaResult:
    """The result of `anova`. It prints as a table.

    `f` has `df` and `df_resid` degrees of freedom, and `p` is its p-value. `rss` and
    `df_resid` are those of the full model, and `reduced_rss` is that of the other.
    """

    def __init__(self, reduced: Summary, full: Summary) -> None:
        assert reduced.rss is not None and full.rss is not None
        self.reduced_rss = reduced.rss
        self.rss = full.rss
        self.df = reduced.df_resid - full.df_resid
        self.df_resid = full.df_resid
        increase = max(_compute_rss_ratio(reduced, full) - 1, 0.0)
        self.f = increase * self.df_resid / self.df
        self.p = compute_f_p_value(self.f, self.df, self.df_resid)

    def __repr__(self) -> str:
        columns = [
            ["residual df", str(self.df_resid + self.df), str(self.df_resid)],
            format_column("RSS", [self.reduced_rss, self.rss], 6),
            ["df", "", str(self.df)],
            format_column("sum of squares", [NAN, self.reduced_rss - self.rss], 6),
            format_column("F", [NAN, self.f], 4),
            format_column("p", [NAN, self.p], 3),
        ]
        return align_columns(join_columns(["reduced", "full"], columns))


def anova(
    reduced: "Estimator", full: "Estimator", *, assume_nested: bool = False
) -> AnovaResult:
    """Test whether the terms that `full` adds to `reduced` improve the fit.

    Each argument is an unpenalized least-squares model, a pipeline that ends in one, or
    its summary. Raises ValueError if they were fitted to different rows, targets or
    weights, if `reduced` is not the smaller model, or if it has a feature that `full`
    lacks. Pass `assume_nested` if that is a linear combination of features of `full`.

    >>> from linreg import PolynomialRegression
    >>> x, y = [0, 1, 2, 3, 4], [1, 2, 4, 9, 17]
    >>> line, parabola = [PolynomialRegression(k).fit(x, y) for k in (1, 2)]
    >>> anova(line, parabola)
             residual df       RSS  df  sum of squares      F       p
    reduced            3      21.1
    full               2  0.457143   1         20.6429  90.31  0.0109
    """
    reduced_summary = _get_summary(reduced, "reduced")
    full_summary = _get_summary(full, "full")
    reduced_design = reduced_summary.get_design()
    full_design = full_summary.get_design()
    check_same_rows(reduced_design, full_design)
    _check_ranks(reduced_summary, full_summary)
    if not assume_nested:
        check_nested_features(reduced_design, full_design)
    if _compute_rss_ratio(reduced_summary, full_summary) < 1 - _RSS_TOLERANCE:
        raise ValueError(
            "the models are not nested: reduced has the smaller residual sum of squares"
        )
    return AnovaResult(reduced_summary, full_summary)


def _get_summary(model: "Estimator", name: str) -> Summary:
    """Return the summary of argument `name`, if the F test applies to it."""
    summary = model.summary() if hasattr(model, "summary") else model
    if not isinstance(summary, Summary) or summary.rss is None:
        raise ValueError(
            f"{name} must be a least-squares model or its summary, "
            f"got a {type(model).__name__} that is neither"
        )
    if summary.unavailable_reason:
        raise ValueError(f"cannot test {name}: {summary.unavailable_reason}")
    if summary.cov_type:
        raise ValueError(
            f"{name} has {summary.cov_type} standard errors, but anova assumes a "
            "constant variance; use its term_tests, or pass the model"
        )
    return summary


def _check_ranks(reduced: Summary, full: Summary) -> None:
    reduced_rank = reduced.rows - reduced.df_resid
    full_rank = full.rows - full.df_resid
    if reduced_rank < full_rank:
        return
    message = (
        f"reduced must have fewer independent coefficients than full, but it has "
        f"{reduced_rank} and full has {full_rank}"
    )
    if reduced_rank > full_rank:
        message += "; swap the arguments"
    raise ValueError(message)


def _compute_rss_ratio(reduced: Summary, full: Summary) -> float:
    """Return reduced RSS / full RSS, even if those are outside the float range."""
    assert reduced.residual_sd is not None and full.residual_sd is not None
    sd_ratio = divide_ieee(reduced.residual_sd, full.residual_sd)
    return sd_ratio * sd_ratio * reduced.df_resid / full.df_resid
