"""Logistic regression. The code for over two classes is imported only for those."""

from purematrix.runtime import HAS_LARGE_HEAP

from ..base import match_input
from ..losses.logistic import LogisticLoss, compute_sigmoid
from ..predictors import PredictionStep
from ..solvers.irls import IrlsSolution, solve_irls
from ..solvers.training_rows import TrainingRows
from ..validation.labels import check_classes, check_labels
from ..validation.parameters import check_integer, check_real
from .generalized import GeneralizedLinearModel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Self, overload

    from .._typing import (
        ArrayInput,
        ColumnLike,
        Json,
        Label,
        TableLike,
        Unchecked,
    )
    from ..data.batches import Batch
    from ..data.schema import Schema
    from ..inference.summary import Summary
    from ..moments.moments import Moments
    from ..predictors import FitResult
    from ..solvers.multinomial import MultinomialSolution
    from .multinomial import MultinomialDecision

_BINARY_TARGETS = (-1.0, 1.0)  # the encoding that LogisticLoss takes


class BinaryDecision(PredictionStep):
    """Maps positive log odds to the second of two `classes`, others to the first."""

    kind = "binary_decision"

    def __init__(self, classes: "Sequence[Label]") -> None:
        self.classes = tuple(classes)


class LogisticRegression(GeneralizedLinearModel):
    """Models the log odds of the second sorted class as intercept_ + coef_ . x.

    With more than two classes, each has such a score, and a probability that is
    proportional to exp(score). Minimizes the summed log loss plus alpha |b|^2 / 2 by
    Newton's method, in at most `max_iter` steps. An intercept is not penalized, and is
    0 if not `fit_intercept`. Without a penalty, separable classes have no optimum.

    >>> model = LogisticRegression().fit([1, 2, 3, 4], ["no", "yes", "no", "yes"])
    >>> model.predict([0, 5])
    ['no', 'yes']
    """

    _parameter_names = ("alpha", "fit_intercept", "max_iter")
    _role = "classifier"
    _solution: "IrlsSolution | MultinomialSolution"
    _classes: "list[Label]"
    _class_weights: list[float]
    _multinomial: "MultinomialDecision | None" = None

    def __init__(
        self, alpha: float = 0.0, fit_intercept: bool = True, max_iter: int = 200
    ) -> None:
        self.alpha = alpha
        self.fit_intercept = fit_intercept
        self.max_iter = max_iter

    def fit_batches(self, batches: "Iterable[Batch]", schema: "Schema") -> "Self":
        alpha = check_real("alpha", self.alpha, minimum=0)
        max_iter = check_integer("max_iter", self.max_iter, minimum=1)
        fit_intercept = self._check_fit_intercept()
        batches = [batch.drop_zero_weights() for batch in batches]
        classes = check_classes(
            {label for batch in batches for label in batch.get_targets()},
            sum([batch.row_count for batch in batches]),
        )
        rows = TrainingRows([_encode_labels(batch, classes) for batch in batches])

        solution: IrlsSolution | MultinomialSolution
        if len(classes) == 2:
            solution = solve_irls(
                rows,
                LogisticLoss(),
                fit_intercept=fit_intercept,
                alpha=alpha,
                max_iter=max_iter,
            )
        else:
            from ..solvers.multinomial import solve_multinomial

            solution = solve_multinomial(
                rows,
                len(classes),
                fit_intercept=fit_intercept,
                alpha=alpha,
                max_iter=max_iter,
            )

        self._warn_if_dropped(schema, solution.result)
        self._class_weights = [_sum_weights(batches, label) for label in classes]
        self._store_solution(schema, solution, classes)
        return self

    @property
    def classes_(self) -> "list[Label]":
        """The labels, in sorted order."""
        self._get_schema(AttributeError)
        if not HAS_LARGE_HEAP:
            return list(self._classes)
        from ..interop import ClassList

        return ClassList(self._classes)

    @property
    def coef_(self) -> "list[Unchecked]":
        """The coefficient of each feature; for over two classes, a row per class."""
        if self._multinomial:
            return self._multinomial.compute_coefficients()
        return self._get_result(AttributeError).predictor.get_raw_coefficients()

    @property
    def intercept_(self) -> "Unchecked":
        """The score where all features are 0; for over two classes, one per class."""
        if self._multinomial:
            return self._multinomial.compute_intercepts()
        return self._get_result(AttributeError).predictor.intercept

    if TYPE_CHECKING:

        @overload
        def decision_function(self, X: "ArrayInput") -> "Unchecked": ...
        @overload
        def decision_function(self, X: "TableLike") -> "list[Unchecked]": ...

    def decision_function(self, X: "Unchecked") -> "Unchecked":
        """Return the log odds of the second class for each row of X.

        For over two classes, return a list of their scores, which add up to 0.
        """
        if self._multinomial:
            from .multinomial import subtract_mean

            log_odds = self._multinomial.compute_log_odds(X, self._get_schema())
            return match_input(list(map(subtract_mean, log_odds)), X)
        return match_input(self._evaluate_predictor(X), X)

    if TYPE_CHECKING:

        @overload
        def predict_proba(self, X: "ArrayInput") -> "Unchecked": ...
        @overload
        def predict_proba(self, X: "TableLike") -> list[list[float]]: ...

    def predict_proba(self, X: "Unchecked") -> "Unchecked":
        """Return the probabilities for each row of X, in the order of `classes_`."""
        if self._multinomial:
            from .multinomial import compute_softmax

            log_odds = self._multinomial.compute_log_odds(X, self._get_schema())
            return match_input(list(map(compute_softmax, log_odds)), X)
        scores = self._evaluate_predictor(X)
        rows = [[compute_sigmoid(-score), compute_sigmoid(score)] for score in scores]
        return match_input(rows, X)

    if TYPE_CHECKING:

        @overload
        def predict(self, X: "ArrayInput") -> "Unchecked": ...
        @overload
        def predict(self, X: "TableLike") -> "list[Label]": ...

    def predict(self, X: "Unchecked") -> "Unchecked":
        """Return the most probable class for each row of X.

        Raises NotFittedError before `fit`, and ValueError for invalid input.
        """
        if self._multinomial:
            log_odds = self._multinomial.compute_log_odds(X, self._get_schema())
            labels = [self._classes[row.index(max(row))] for row in log_odds]
            return match_input(labels, X)
        scores = self._evaluate_predictor(X)
        first, second = self._classes
        return match_input([second if score > 0 else first for score in scores], X)

    def score(
        self, X: "TableLike", y: "ColumnLike", sample_weight: "ColumnLike | None" = None
    ) -> float:
        """Return the accuracy of the predictions for X against y."""
        from ..metrics.classification import accuracy_score

        return accuracy_score(y, self.predict(X), sample_weight)

    def summarize_batches(
        self, batches: "Iterable[Batch]", cov_type: "str | None"
    ) -> "Summary":
        from ..inference.glm_sandwich import apply_cov_type

        summary = self.summary()
        if not isinstance(self._solution, IrlsSolution):
            raise ValueError(
                "robust standard errors need two classes, "
                f"but the model has {len(self._classes)}"
            )
        encoded = (
            _encode_labels(batch.drop_zero_weights(), self._classes)
            for batch in batches
        )
        apply_cov_type(summary, self._solution, LogisticLoss(), encoded, cov_type)
        return summary

    def _create_summary(self) -> "Summary":
        arguments = (self._get_schema(), self._classes, self._class_weights)
        if isinstance(self._solution, IrlsSolution):
            from ..inference.logistic import summarize_logistic

            return summarize_logistic(self._solution, *arguments)
        from ..inference.multinomial import MultinomialSummary

        return MultinomialSummary(self._solution, *arguments)

    def _check_targets(
        self, values: "Sequence[Unchecked]", name: str, first_row: int
    ) -> "tuple[list[Label], float]":
        return check_labels(values, name, first_row), 0.0

    def _store_solution(
        self,
        schema: "Schema",
        solution: "IrlsSolution | MultinomialSolution",
        classes: "list[Label]",
    ) -> None:
        self._multinomial = None
        if not isinstance(solution, IrlsSolution):
            from .multinomial import MultinomialDecision

            self._multinomial = MultinomialDecision(solution.results, classes)
        self._classes = classes
        self._solution = solution
        self._store_fit(schema, solution.result)

    def _get_prediction_steps(self) -> "list[PredictionStep]":
        if self._multinomial:
            return [self._multinomial]
        return [self._get_result().predictor, BinaryDecision(self._classes)]

    def _list_fits(self) -> "list[tuple[FitResult, Moments]]":
        if not isinstance(self._solution, IrlsSolution):
            return []
        return [(self._result, self._solution.working_moments)]

    def _get_state(self) -> "dict[str, Json]":
        from .logistic_state import write_logistic

        return write_logistic(self._solution, self._classes, self._class_weights)

    def _set_state(self, state: "Json", schema: "Schema") -> None:
        from .logistic_state import read_logistic

        solution, classes, class_weights = read_logistic(state, schema.feature_count)
        self._class_weights = class_weights
        self._store_solution(schema, solution, classes)


def _encode_labels(batch: "Batch", classes: "Sequence[Label]") -> "Batch":
    """Replace the labels by -1 and 1; for over two classes, by their indices."""
    codes = _BINARY_TARGETS if len(classes) == 2 else range(len(classes))
    code_by_label = dict(zip(classes, codes))
    try:
        targets = [code_by_label[label] for label in batch.get_targets()]
    except KeyError as error:
        raise ValueError(f"y has {error.args[0]!r}, which is not in classes_") from None
    return batch.replace_targets(targets, 0.0, batch.weights)


def _sum_weights(batches: "Sequence[Batch]", label: "Label") -> float:
    """Return the total weight of the rows that have `label`."""
    total = 0.0
    for batch in batches:
        rows = zip(batch.get_weights(), batch.get_targets())
        total += sum([weight for weight, y in rows if y == label])
    return total
