"""The exact normal equations of a multinomial step, from each pair's moments."""

from purematrix import Matrix
from purematrix.runtime import MANTISSA

from ..moments.moments import TARGET, Moments, sum_moments
from ..predictors import round_to_predictor
from .pairs import assemble_pairs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..predictors import LinearPredictor

    # The moments of each pair in `list_pairs`; None for a pair with no weight.
    PairMoments = Sequence[Moments | None]


def list_columns(
    feature_count: int, dropped: "Sequence[int]", *, fit_intercept: bool
) -> list[int]:
    """Return the columns of the moments that have a coefficient."""
    first_column = 0 if fit_intercept else 1
    return [j for j in range(first_column, feature_count + 1) if j - 1 not in dropped]


class PairSystem:
    """The normal equations of all pairs, each with a `ridge`, and their factorization.

    The unknowns are the coefficients of `columns` for class 1, then class 2, and so on.
    `total` is the sum of the pairs' moments, and has the exponents of the system.
    Unless `is_rank_exact`, a dependence within the data's rounding lowers the rank.
    """

    def __init__(
        self,
        pair_moments: "PairMoments",
        class_count: int,
        columns: list[int],
        ridge: float = 0.0,
        *,
        is_rank_exact: bool = True,
    ) -> None:
        self.columns = columns
        self.total = sum_moments([moments for moments in pair_moments if moments])
        if ridge:
            self.total = self.total.add_ridge(ridge)

        # Adding these zeros converts a pair's moments to the common exponents.
        zeros = [[0] * len(row) for row in self.total.sums]
        empty = Moments(zeros, self.total.exponents, self.total.rounding, 0, 0.0)
        if ridge:
            empty = empty.add_ridge(ridge)
        equations = []
        for moments in pair_moments:
            sums = (empty + moments).sums if moments else empty.sums
            block = [[sums[i][j] for j in columns] for i in columns]
            equations.append((block, [sums[i][TARGET] for i in columns]))
        gram_rows, self._right_side = assemble_pairs(equations)

        gram = Matrix(gram_rows)
        noise = [0.0] * gram.rows
        if not is_rank_exact:
            noise = [self.total.rounding[j] for j in columns] * (class_count - 1)
        accuracy = 2 * MANTISSA + self.total.count_canceled_bits()
        self.factorization = gram.factor_gram(None if ridge else noise, accuracy)

    def solve_predictors(self) -> "list[LinearPredictor]":
        """Return the predictor of each class but the first."""
        width = len(self.columns)
        solution, exponent = self.factorization.solve_fixed_point(self._right_side)
        exponents = self.total.exponents
        exponent += exponents[TARGET]
        center = self.total.compute_feature_centers()
        predictors = []
        for start in range(0, len(solution), width):
            pairs = zip(self.columns, solution[start : start + width])
            terms = [(j, mantissa, exponent - exponents[j]) for j, mantissa in pairs]
            predictors.append(round_to_predictor(terms, center))
        return predictors
