"""The base of the models whose penalty `alpha` is a number, or "cv"."""

from ..errors import ParameterError
from ..moments.accumulator import MomentAccumulator
from ..validation.parameters import check_real
from .least_squares import LeastSquaresModel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..moments.moments import Moments
    from ..predictors import FitResult

CV_FOLD_COUNT = 5


class PenalizedModel(LeastSquaresModel):
    """A subclass implements `_solve_penalized` and `_search_alpha`."""

    alpha: "float | str"
    _is_exact = True

    @property
    def alpha_(self) -> float:
        """The penalty that was used: `alpha`, or the one that "cv" selected.

        With several targets, it is a list.
        """
        result = self._get_result(AttributeError)
        if self._target_count > 1:
            from .multi_target import list_target_results

            return [float(item.alpha) for item in list_target_results(self)]  # type: ignore[return-value]
        return float(result.alpha)

    def _create_accumulator(self) -> MomentAccumulator:
        self._check_fit_intercept()
        if self._check_alpha() is None:
            return MomentAccumulator([None] * CV_FOLD_COUNT)
        return MomentAccumulator()

    def _check_alpha(self) -> "float | None":
        """Return `alpha` as a number, or None for "cv"."""
        if not isinstance(self.alpha, str):
            return check_real("alpha", self.alpha, minimum=0)
        if self.alpha != "cv":
            raise ParameterError(
                "alpha", f"must be a number or 'cv', got {self.alpha!r}"
            )
        return None

    def _solve(self, accumulator: MomentAccumulator) -> "FitResult":
        moments = accumulator.sum_folds()
        alpha = self._check_alpha()
        if alpha is None:
            alpha = self._search_alpha(moments, accumulator.get_nonempty_folds())
        return self._solve_penalized(moments, alpha)

    def _solve_penalized(self, moments: "Moments", alpha: float) -> "FitResult":
        raise NotImplementedError

    def _search_alpha(self, moments: "Moments", folds: "list[Moments]") -> float:
        """Return the best penalty for the `folds`, whose sum is `moments`."""
        raise NotImplementedError
