"""Inference for more than two classes, with the definitions of statsmodels' MNLogit."""

from purematrix.kernels import norm

from ..moments.moments import sum_moments
from ..solvers.pair_system import PairSystem, list_columns
from .covariance import factor_without_penalty, spans_constant
from .distributions import compute_chi2_p_value, compute_normal_p_value
from .ieee import NAN
from .logistic import compute_pseudo_r2
from .summary import Summary
from .wald import TermTest, compute_wald_statistic

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .._typing import Label, Vector
    from ..data.schema import Schema
    from ..solvers.multinomial import MultinomialSolution


class MultinomialSummary(Summary):
    """A Summary with the coefficients of each class but the first, against the first.

    They are in the order of the classes, with names such as "b: intercept". A term's
    test covers all classes. There are no VIFs, but a note names collinear features.
    """

    def __init__(
        self,
        solution: "MultinomialSolution",
        schema: "Schema",
        classes: "Sequence[Label]",
        class_weights: "Vector",
    ) -> None:
        result = solution.result
        moments = sum_moments([moments for moments in solution.pair_moments if moments])
        super().__init__(
            result,
            schema.get_feature_labels(),
            solution.row_count,
            factor_without_penalty(moments, result),
            has_constant=spans_constant(moments, result),
        )
        self._class_width = len(self.names)
        self.names = [
            f"{label}: {name}" for label in classes[1:] for name in self.names
        ]
        self.coef = []
        for class_result in solution.results:
            if result.has_intercept:
                self.coef.append(class_result.predictor.intercept)
            self.coef += class_result.predictor.get_raw_coefficients()
        rank = self.rows - self.df_resid
        self.df_resid = self.rows - rank * len(solution.results)
        self.vif = [NAN] * schema.feature_count
        self.notes.insert(0, f"The coefficients are log odds against {classes[0]!r}.")
        self.pseudo_r2 = compute_pseudo_r2(solution.total_loss, class_weights)
        self.set_odds_ratios()
        if result.alpha:
            self.mark_unavailable("the model is penalized")
            return

        root_columns = self._compute_root_columns(solution, schema.feature_count)
        self._unit_errors = {j: norm(vector) for j, vector in root_columns.items()}
        self.set_tests(1.0, compute_normal_p_value)
        self.z = self.t
        self.set_likelihood(-solution.total_loss)
        self._set_joint_tests(schema, root_columns)

    def _compute_root_columns(
        self, solution: "MultinomialSolution", feature_count: int
    ) -> "dict[int, Vector]":
        """Return the columns of R, where R'R is the covariance.

        Column j of Z in result k has the key j + k * (coefficients per class).
        """
        result = self._result
        columns = list_columns(
            feature_count, result.dropped, fit_intercept=result.has_intercept
        )
        result_count = len(solution.results)
        system = PairSystem(solution.pair_moments, result_count + 1, columns)
        exponents = [system.total.exponents[j] for j in columns] * result_count
        root_rows = system.factorization.compute_inverse_root(exponents)
        keys = [j + k * self._class_width for k in range(result_count) for j in columns]
        return dict(zip(keys, zip(*root_rows)))

    def _set_joint_tests(
        self, schema: "Schema", root_columns: "dict[int, Vector]"
    ) -> None:
        """Test, for each term, that its coefficients are 0 in all classes."""
        first_column = 0 if self._result.has_intercept else 1
        starts = range(0, len(self.coef), self._class_width)
        for name, indices in schema.get_feature_groups():
            keys = [start + j + 1 for start in starts for j in indices]
            keys = [key for key in keys if key in root_columns]
            if keys:
                estimates = [self.coef[key - first_column] for key in keys]
                vectors = [root_columns[key] for key in keys]
                chi2 = compute_wald_statistic(estimates, vectors, 1.0, None)
                p = compute_chi2_p_value(chi2, len(keys))
                self.term_tests.append(TermTest(name, len(keys), "chi2", chi2, p))
