"""The predictions of LogisticRegression for over two classes."""

from math import exp, isfinite

from ..data.reader import BatchReader
from ..predictors import PredictionStep

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .._typing import Label, Rows, TableLike, Vector
    from ..data.schema import Schema
    from ..predictors import FitResult


class MultinomialDecision(PredictionStep):
    """Maps a row to the most probable of `classes`; to the earlier one in a tie.

    `predictors` give the log odds of each class but the first, against the first.
    """

    kind = "multinomial_decision"

    def __init__(
        self, results: "Sequence[FitResult]", classes: "Sequence[Label]"
    ) -> None:
        self.predictors = tuple([result.predictor for result in results])
        self.classes = tuple(classes)

    def compute_coefficients(self) -> list[list[float]]:
        """Return a row per class. Each feature's coefficients add up to 0."""
        by_feature = zip(*[predictor.coefficients for predictor in self.predictors])
        columns = [subtract_mean((0.0,) + values) for values in by_feature]
        return list(map(list, zip(*columns)))

    def compute_intercepts(self) -> list[float]:
        """Return an intercept per class. They add up to 0."""
        intercepts = [predictor.intercept for predictor in self.predictors]
        return subtract_mean([0.0] + intercepts)

    def compute_log_odds(self, X: "TableLike", schema: "Schema") -> "Rows":
        """Return the log odds of each class against the first, for each row of X."""
        log_odds: list[Vector] = []
        for batch in BatchReader(X, schema).read_feature_batches():
            rows = list(zip(*batch.columns))
            try:
                columns = [predictor.predict(rows) for predictor in self.predictors]
            except OverflowError:
                raise ValueError(
                    "X has an int that overflows the float range"
                ) from None
            log_odds += zip([0.0] * len(rows), *columns)
        for index, row in enumerate(log_odds):
            if not isfinite(sum(row)):
                raise ValueError(
                    f"the prediction for row {index} overflows the float range"
                )
        return log_odds


def subtract_mean(values: "Vector") -> list[float]:
    """Return `values` minus their mean."""
    mean = sum(values) / len(values)
    return [value - mean for value in values]


def compute_softmax(scores: "Vector") -> list[float]:
    """Return probabilities that are proportional to exp(score), without overflow.

    >>> compute_softmax([1e9, 1e9, 0])
    [0.5, 0.5, 0.0]
    """
    largest = max(scores)
    odds = [exp(score - largest) for score in scores]
    total = sum(odds)
    return [x / total for x in odds]
