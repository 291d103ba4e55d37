"""The coefficient table and the statistics of a fit."""

from math import isnan, log

from ..solvers.conditioning import compute_unit_errors
from .distributions import (
    check_level,
    compute_normal_critical_value,
    compute_normal_p_value,
    compute_t_critical_value,
)
from .formatting import (
    align_columns,
    escape_control_characters,
    format_column,
    format_intervals,
    join_columns,
)
from .ieee import NAN, divide_ieee, exponentiate_ieee
from .precision import MAX_DIGIT_COUNT, count_required_digits, format_centered_equation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ..predictors import FitResult
    from ..solvers.normal_equations import FactoredSystem
    from .nesting import Design
    from .sandwich import SandwichCovariance
    from .wald import TermTest

HIGH_VIF = 10  # the customary threshold for a collinearity warning

_STATISTIC_LABELS = (
    ("r2", "R²"),
    ("adj_r2", "adjusted R²"),
    ("pseudo_r2", "pseudo R²"),
    ("rss", "RSS"),
    ("residual_sd", "residual sd"),
    ("f", "F"),
    ("f_p", "p of F"),
    ("log_likelihood", "log likelihood"),
    ("aic", "AIC"),
    ("bic", "BIC"),
    ("alpha", "alpha"),
)


class Summary:
    """The result of a model's `summary()`. It prints as a table.

    `names`, `coef`, `stderr`, `t` and `p` have an entry per coefficient, starting with
    the intercept if there is one, and so have `odds_ratios` and `rate_ratios`. `vif`
    has an entry per feature, and `term_tests` one per term with several columns. A
    field that does not apply to the model is None, and a value that the rows do not
    determine is NaN. `unavailable_reason` says why there are no standard errors, or is
    None.

    >>> from linreg import LinearRegression
    >>> summary = LinearRegression().fit([1, 2, 3, 4], [1, 3, 2, 5]).summary()
    >>> summary.names, round(summary.p[1], 3), round(summary.r2, 3)
    (['intercept', 'x0'], 0.168, 0.691)
    """

    stderr: "list[float] | None" = None
    t: "list[float] | None" = None
    z: "list[float] | None" = None  # equals t, if that has a normal distribution
    p: "list[float] | None" = None
    odds_ratios: "list[float] | None" = None
    rate_ratios: "list[float] | None" = None
    cov_type: "str | None" = None  # "HC0" to "HC3", for robust standard errors
    rss: "float | None" = None
    r2: "float | None" = None
    adj_r2: "float | None" = None
    pseudo_r2: "float | None" = None
    residual_sd: "float | None" = None
    f: "float | None" = None
    f_p: "float | None" = None
    log_likelihood: "float | None" = None
    aic: "float | None" = None
    bic: "float | None" = None
    unavailable_reason: "str | None" = None

    def __init__(
        self,
        result: "FitResult",
        feature_names: list[str],
        row_count: int,
        system: "FactoredSystem",
        *,
        has_constant: bool,
    ) -> None:
        self._result = result
        self._system = system
        self._has_constant = has_constant
        self._scale = NAN
        self._sandwich: SandwichCovariance | None = None
        self._groups: Sequence[tuple[str, list[int]]] = ()
        self.term_tests: list[TermTest] = []
        self.names = list(feature_names)
        self.coef = result.predictor.get_raw_coefficients()
        if result.has_intercept:
            self.names.insert(0, "intercept")
            self.coef.insert(0, result.predictor.intercept)
        self.rows = row_count
        self.alpha = result.alpha or None
        self.dropped = [feature_names[j] for j in result.dropped]

        self._unit_errors = compute_unit_errors(system)
        self.df_resid = row_count - len(self._unit_errors)
        self.vif: list[float] = []
        for column in range(1, len(feature_names) + 1):
            norm = system.moments.compute_norm(column, centered=has_constant)
            error_inflation = self._unit_errors.get(column, float("inf")) * norm
            # A constant column that stands in for the intercept has no VIF.
            self.vif.append(error_inflation * error_inflation or NAN)

        self.notes = [
            f"{escape_control_characters(name)} was dropped: it is constant, or a "
            "combination of earlier columns."
            for name in self.dropped
        ]
        # Powers are always collinear, and so are features that outnumber the rows.
        if result.predictor.kind != "polynomial" and row_count >= len(self.coef):
            self._note_collinearity(feature_names)

        digit_count = count_required_digits(result.predictor, system.moments)
        self._digit_count = min(digit_count, MAX_DIGIT_COUNT)
        if digit_count > MAX_DIGIT_COUNT:
            equation = format_centered_equation(result.predictor, feature_names)
            self.notes.append(
                "The terms cancel beyond the precision of floats. To compute "
                "predictions, use this equivalent form: "
                + escape_control_characters(equation)
            )

    def conf_int(self, level: float = 0.95) -> list[tuple[float, float]]:
        """Return the confidence interval (low, high) of each coefficient.

        `level` is the coverage probability. A dropped feature has NaN for both. Raises
        ValueError if there are no standard errors, as with a penalty.

        >>> from linreg import LinearRegression
        >>> summary = LinearRegression().fit([1, 2, 3, 4], [1, 3, 2, 5]).summary()
        >>> [round(bound, 3) for bound in summary.conf_int(0.9)[1]]
        [-0.417, 2.617]
        """
        level = check_level(level)
        if self.stderr is None:
            raise ValueError(f"no confidence intervals: {self.unavailable_reason}")
        multiplier = NAN
        if self.z:
            multiplier = compute_normal_critical_value(level)
        elif self.df_resid > 0:
            multiplier = compute_t_critical_value(level, self.df_resid)
        return [
            (coefficient - multiplier * error, coefficient + multiplier * error)
            for coefficient, error in zip(self.coef, self.stderr)
        ]

    def ratio_conf_int(self, level: float = 0.95) -> list[tuple[float, float]]:
        """Return the confidence interval of each odds ratio or rate ratio.

        Raises ValueError as `conf_int` does, and for a model that has no such ratios.
        """
        if not (self.odds_ratios or self.rate_ratios):
            raise ValueError("the model has neither odds ratios nor rate ratios")
        intervals = self.conf_int(level)
        return [
            (exponentiate_ieee(low), exponentiate_ieee(high)) for low, high in intervals
        ]

    def get_design(self) -> "Design":
        """Return the columns of the fit, which `anova` compares with another's."""
        from .nesting import Design

        moments = self._system.moments
        return Design(
            self._result,
            moments,
            self.names[-moments.feature_count :],
            self._groups,
            has_constant=self._has_constant,
        )

    def set_tests(
        self, residual_sd: float, compute_p_value: "Callable[[float], float]"
    ) -> None:
        """Fill in `stderr`, `t` and `p`, for the covariance s^2 inverse(Z'WZ).

        Intervals and term tests assume a t distribution, unless the caller sets `z`.
        """
        self._scale = residual_sd
        errors = {j: residual_sd * error for j, error in self._unit_errors.items()}
        self._set_errors(errors, compute_p_value)

    def set_robust_tests(self, sandwich: "SandwichCovariance") -> None:
        """Base `stderr`, `z`, `p`, the intervals and the term tests on `sandwich`."""
        self._scale = sandwich.scale
        self._sandwich = sandwich
        self._set_errors(sandwich.compute_errors(self._system), compute_normal_p_value)
        self.z = self.t
        self.cov_type = sandwich.cov_type
        self.notes += sandwich.format_notes()
        self.set_term_tests(self._groups)

    def set_term_tests(self, groups: "Sequence[tuple[str, list[int]]]") -> None:
        """Fill in `term_tests`, for the `groups` of `Schema.get_feature_groups`.

        It must follow `set_tests` and the assignment of `z`.
        """
        self._groups = groups
        if all([len(indices) < 2 for _, indices in groups]):
            return
        from .wald import compute_term_tests

        self.term_tests = compute_term_tests(
            groups,
            self._result.predictor.get_raw_coefficients(),
            self._system,
            self._scale,
            self._sandwich,
            df_resid=None if self.z else self.df_resid,
        )

    def set_odds_ratios(self) -> None:
        """Fill in `odds_ratios`, for coefficients that are log odds."""
        self.odds_ratios = list(map(exponentiate_ieee, self.coef))

    def set_rate_ratios(self) -> None:
        """Fill in `rate_ratios`, for coefficients that are log rates."""
        self.rate_ratios = list(map(exponentiate_ieee, self.coef))

    def set_likelihood(self, log_likelihood: float) -> None:
        """Fill in `log_likelihood`, `aic` and `bic`."""
        rank = len(self._unit_errors)
        self.log_likelihood = log_likelihood
        self.aic = 2 * rank - 2 * log_likelihood
        self.bic = rank * log(self.rows) - 2 * log_likelihood

    def mark_unavailable(self, reason: str) -> None:
        """Record why the fit has no standard errors."""
        self.unavailable_reason = reason
        self.notes.append(f"No standard errors or p-values: {reason}.")

    def format_coefficients(self) -> list[list[str]]:
        """Return the cells of the coefficient table, with a first row of headings."""
        vif = [NAN] + self.vif if self._result.has_intercept else self.vif
        columns = [
            format_column("coefficient", self.coef, self._digit_count),
            format_column("std. error", self.stderr, 4),
            format_column("z" if self.z else "t", self.t, 4),
            format_column("p", self.p, 3),
        ]
        if self.stderr:
            columns += format_intervals(self.conf_int(), self._digit_count)
        columns.append(format_column("VIF", vif, 3))
        return join_columns(self.names, columns)

    def format_ratios(self) -> list[list[str]]:
        """Return the cells of the table of odds or rate ratios; [] if there is none."""
        ratios = self.odds_ratios or self.rate_ratios
        if not ratios:
            return []
        heading = "odds ratio" if self.odds_ratios else "rate ratio"
        columns = [format_column(heading, ratios, 6)]
        if self.stderr:
            columns += format_intervals(self.ratio_conf_int(), self._digit_count)
        return join_columns(self.names, columns)

    def format_term_tests(self) -> list[list[str]]:
        """Return the cells of the table of term tests; [] if there is none."""
        tests = self.term_tests
        if not tests:
            return []
        statistics = [test.statistic for test in tests]
        columns = [
            ["df"] + [str(test.df) for test in tests],
            format_column("chi²" if self.z else "F", statistics, 4),
            format_column("p", [test.p for test in tests], 3),
        ]
        return join_columns([test.name for test in tests], columns, heading="term")

    def format_statistics(self) -> list[tuple[str, str]]:
        """Return (label, text) for each statistic that has a value."""
        statistics = [("rows", str(self.rows))]
        if self.stderr:
            statistics.append(("residual df", str(self.df_resid)))
        for field, label in _STATISTIC_LABELS:
            value = getattr(self, field)
            if value is not None and not isnan(value):
                statistics.append((label, "%.6g" % value))
        return statistics

    def __repr__(self) -> str:
        tables: list[Sequence[Sequence[str]]] = [
            self.format_coefficients(),
            self.format_ratios(),
            self.format_term_tests(),
            self.format_statistics(),
        ]
        sections = [align_columns(table) for table in tables if table]
        if self.notes:
            sections.append("\n".join(self.notes))
        return "\n\n".join(sections)

    def _set_errors(
        self, errors: dict[int, float], compute_p_value: "Callable[[float], float]"
    ) -> None:
        """Fill in `stderr`, `t` and `p`, from the error of each column of Z."""
        first_column = 0 if self._result.has_intercept else 1
        columns = range(first_column, first_column + len(self.coef))
        self.stderr = [errors.get(j, NAN) for j in columns]
        self.t = list(map(divide_ieee, self.coef, self.stderr))
        self.p = list(map(compute_p_value, self.t))

    def _note_collinearity(self, feature_names: list[str]) -> None:
        collinear_features = [
            name
            for name, vif in zip(feature_names, self.vif)
            if vif > HIGH_VIF and name not in self.dropped
        ]
        if collinear_features:
            listing = escape_control_characters(", ".join(collinear_features))
            self.notes.append(
                f"Strongly correlated with other features (VIF above {HIGH_VIF}): "
                f"{listing}. Their individual coefficients are uncertain; predictions "
                "can still be accurate."
            )
