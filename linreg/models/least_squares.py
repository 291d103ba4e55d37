"""The base of the models that need only the moments of their rows."""

from purematrix.kernels import is_sequence

from ..base import UPDATE_LOCK, match_input
from ..data.reader import BatchReader, pack_builtin_rows
from ..errors import NotFittedError, emit_warning, make_zero_weight_error
from ..moments.accumulator import MAX_BUFFERED_ROWS, MomentAccumulator
from ..solvers.normal_equations import is_minimum_norm
from ..validation.values import check_and_sum_vector
from .linear_model import LinearModel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Self, overload

    from .._typing import ArrayInput, ColumnLike, Json, TableLike, Unchecked
    from ..data.batches import Batch
    from ..data.schema import Schema
    from ..inference.least_squares import Influence, LeastSquaresInference
    from ..inference.summary import Summary
    from ..moments.moments import Moments
    from ..predictors import FitResult


class LeastSquaresModel(LinearModel):
    """Accumulates rows into moments, which a solver turns into a FitResult.

    A subclass calls its solver in `_solve`, and validates its parameters in
    `_create_accumulator`, before any row is read.
    """

    _is_exact = False  # whether an unpenalized result is the minimum, but for rounding
    _accepts_multiple_targets = False
    _target_count = 1
    _accumulator: MomentAccumulator
    _result: "FitResult | None" = None  # None until the accumulated rows are solved
    _inference: "LeastSquaresInference | None" = None

    def fit(
        self, X: "TableLike", y: "ColumnLike", sample_weight: "ColumnLike | None" = None
    ) -> "Self":
        """Fit to the rows of X and the targets y, and return the model.

        X is an iterable of rows or records, a flat list (one feature), a Matrix, an
        array or a frame. All inputs are read once, so they can be generators. A row of
        `sample_weight` 0 is skipped. Raises ValueError for invalid input, and
        ConvergenceError if an iterative solver fails; the model is then unchanged.

        For LinearRegression and Ridge, each row of y can have several targets.
        """
        reader = BatchReader(X, self._get_term_schema(), is_training=True)
        batches = self._read_batches(reader, y, sample_weight)
        return self.fit_batches(batches, reader.schema)

    def fit_batches(self, batches: "Iterable[Batch]", schema: "Schema") -> "Self":
        empty = self._create_accumulator()
        accumulator = empty.add_batches(batches, schema.feature_count)
        return self._fit_accumulator(accumulator, schema)

    def partial_fit(
        self, X: "TableLike", y: "ColumnLike", sample_weight: "ColumnLike | None" = None
    ) -> "Self":
        """Add rows to those seen so far, and return the model.

        The result equals one `fit` to all rows. The solver runs when a result is next
        requested, so a ConvergenceError or a warning comes then. Threads can call this
        concurrently.
        """
        empty = self._create_accumulator()
        schema = self._schema or self._term_schema
        if schema and schema.has_feature_order and self._target_count == 1:
            width = schema.feature_count
            rows = pack_builtin_rows(X, y, sample_weight, width, MAX_BUFFERED_ROWS)
            if rows:
                with UPDATE_LOCK:
                    self._accumulator = self._get_open_accumulator(empty).add_rows(rows)
                    self._result = None
                return self
        reader = BatchReader(X, schema, is_training=True)
        batches = self._read_batches(reader, y, sample_weight)
        accumulator = empty.add_batches(batches, reader.schema.feature_count)
        with UPDATE_LOCK:
            if self._schema is None:
                return self._set_accumulator(accumulator, reader.schema)
        from .merging import add_accumulator

        add_accumulator(self, accumulator, reader.schema)
        return self

    def merge(self, other: "LeastSquaresModel") -> "Self":
        """Add the rows that `other` has seen, and return this model.

        The result equals one `fit` to all rows. Raises ValueError unless both models
        have the same class, features and number of targets.
        """
        from .merging import merge_models

        merge_models(self, other)
        return self

    if TYPE_CHECKING:

        @overload
        def predict(self, X: "ArrayInput") -> "Unchecked": ...
        @overload
        def predict(self, X: "TableLike") -> list[float]: ...

    def predict(self, X: "Unchecked") -> "Unchecked":
        """Return the prediction for each row of X. Named columns are matched by name.

        The result is an array if X is an array or a frame, and otherwise a list. With
        several targets, each prediction is a row. Raises NotFittedError before `fit`,
        and ValueError for invalid input.
        """
        if self._target_count > 1:
            from .multi_target import predict_targets

            return match_input(predict_targets(self, X), X)
        return match_input(self._evaluate_predictor(X), X)

    def score(
        self, X: "TableLike", y: "ColumnLike", sample_weight: "ColumnLike | None" = None
    ) -> float:
        """Return R² of the predictions for X against y; its mean over the targets."""
        from ..metrics.regression import r2_score

        return r2_score(y, self.predict(X), sample_weight)

    def get_target_model(self, index: int) -> "Self":
        """Return a new model that is fitted to the target at `index` alone.

        It has that target's summary and intervals. Raises NotFittedError before `fit`,
        and ValueError unless `index` is a column of the training y.
        """
        from .multi_target import extract_target_model

        return extract_target_model(self, index)

    def summary(
        self,
        X: "TableLike | None" = None,
        y: "ColumnLike | None" = None,
        sample_weight: "ColumnLike | None" = None,
        cov_type: "str | None" = None,
    ) -> "Summary":
        """Return the coefficients, their standard errors and tests, and the fit.

        A `cov_type` from "HC0" to "HC3" selects heteroscedasticity-consistent standard
        errors, which need the training data X, y and `sample_weight`. Raises
        NotFittedError before `fit`, and ValueError if the data differ from those.
        """
        from .least_squares_inference import summarize_model

        return summarize_model(self, X, y, sample_weight, cov_type)

    def summarize_batches(self, batches: "Iterable[Batch]", cov_type: str) -> "Summary":
        """Return `summary` for a `cov_type`, from the `batches` of `fit_batches`."""
        from .least_squares_inference import summarize_batches

        return summarize_batches(self, batches, cov_type)

    def predict_interval(
        self,
        X: "TableLike",
        level: float = 0.95,
        sample_weight: "ColumnLike | None" = None,
        mean: bool = False,
    ) -> list[tuple[float, float]]:
        """Return (low, high) for a new observation at each row of X.

        `level` is the coverage probability, and `sample_weight` the weight of each new
        observation; by default, the mean training weight. With `mean`, the interval is
        for the regression function instead. Raises ValueError if the model has no
        standard errors, as with a penalty.
        """
        from .least_squares_inference import compute_intervals

        return compute_intervals(self, X, level, sample_weight, for_mean=mean)

    def influence(
        self, X: "TableLike", y: "ColumnLike", sample_weight: "ColumnLike | None" = None
    ) -> "Influence":
        """Return the leverage, studentized residual and Cook's distance of each row.

        The rows and their weights must be among those that the model was fitted to.
        Raises ValueError if the model has no standard errors, as with a penalty.
        """
        from .least_squares_inference import compute_influence

        return compute_influence(self, X, y, sample_weight)

    def _create_accumulator(self) -> MomentAccumulator:
        """Validate the parameters, and return an empty accumulator for them."""
        self._check_fit_intercept()
        return MomentAccumulator()

    def _solve(self, accumulator: MomentAccumulator) -> "FitResult":
        raise NotImplementedError

    def _get_shared_alpha(self) -> "float | None":
        """Return the ridge penalty of all targets, or None if each needs `_solve`."""
        return None

    def _read_batches(
        self, reader: BatchReader, y: object, sample_weight: object
    ) -> "Iterator[Batch]":
        """Yield batches that end in a column per target."""
        first_row = 0
        target_count = 1
        for batch in reader.read_batches(y, sample_weight, lambda rows, *_: (rows, 0)):
            rows = batch.get_targets()
            if not first_row and is_sequence(rows[0]):
                from ..validation.targets import count_row_targets

                target_count = count_row_targets(rows[0])
            if target_count > 1:
                from .multi_target import split_targets

                yield split_targets(self, batch, target_count, first_row)
            else:
                targets, rounding, total = check_and_sum_vector(rows, "y", first_row)
                yield batch.replace_targets(targets, rounding, batch.weights, total)
            first_row += batch.row_count

    def _fit_accumulator(
        self, accumulator: MomentAccumulator, schema: "Schema"
    ) -> "Self":
        if accumulator.is_empty():
            raise make_zero_weight_error()
        result = self._solve_and_warn(accumulator, schema)
        self._set_accumulator(accumulator, schema)
        self._result = result
        return self

    def _solve_and_warn(
        self, accumulator: MomentAccumulator, schema: "Schema"
    ) -> "FitResult":
        if accumulator.count_targets(schema.feature_count) > 1:
            from .multi_target import solve_targets

            return solve_targets(self, accumulator, schema)
        result = self._solve(accumulator)
        self._warn_if_ambiguous(accumulator.sum_folds(), schema, result)
        return result

    def _warn_if_ambiguous(
        self, moments: "Moments", schema: "Schema", result: "FitResult"
    ) -> None:
        self._warn_if_dropped(schema, result)
        if is_minimum_norm(moments, result):
            parameter_count = moments.feature_count + int(result.has_intercept)
            emit_warning(
                f"{moments.row_count} rows cannot determine {parameter_count} "
                f"parameters; {self._describe_ambiguous_solution()}"
            )

    def _describe_ambiguous_solution(self) -> str:
        return "this is the minimum-norm solution. Consider Ridge"

    def _get_open_accumulator(self, empty: MomentAccumulator) -> MomentAccumulator:
        """Return the accumulator that further rows are added to; at first, `empty`."""
        if self._schema is None:
            return empty
        if not empty.is_compatible(self._accumulator):
            raise ValueError(
                "degree or alpha='cv' has changed since the first rows were added; "
                "call fit"
            )
        return self._accumulator

    def _set_accumulator(
        self, accumulator: MomentAccumulator, schema: "Schema"
    ) -> "Self":
        if not accumulator.is_empty():
            self._target_count = accumulator.count_targets(schema.feature_count)
            self._accumulator = accumulator
            self._schema = schema
            self._result = None
        return self

    def _get_result(
        self, error_type: "type[Exception]" = NotFittedError
    ) -> "FitResult":
        result = self._result
        if result is None:
            schema = self._get_schema(error_type)
            with UPDATE_LOCK:
                accumulator = self._accumulator = self._accumulator.flush_buffer()
            result = self._solve_and_warn(accumulator, schema)
            with UPDATE_LOCK:
                if self._accumulator is accumulator:  # no thread has added rows since
                    self._result = result
        return result

    def _list_fits(self) -> "list[tuple[FitResult, Moments]]":
        if self._target_count > 1:
            from .multi_target import list_target_fits

            return list_target_fits(self)
        return [(self._get_result(), self._accumulator.sum_folds())]

    def _get_state(self) -> "dict[str, Json]":
        from ..state import write_moments

        state: dict[str, Json] = {}
        if self._target_count > 1:
            from .multi_target import list_target_results

            state["lines"] = list(map(self._write_result, list_target_results(self)))
        else:
            state["line"] = self._write_result(self._get_result())
        folds = self._accumulator.flush_buffer().folds
        state["moments"] = [fold and write_moments(fold) for fold in folds]
        return state

    def _set_state(self, state: "Json", schema: "Schema") -> None:
        from .least_squares_state import restore_state

        restore_state(self, state, schema)

    def _write_result(self, result: "FitResult") -> "dict[str, Json]":
        """Return the `line` field of a saved model."""
        from ..state import write_result

        return write_result(result)

    def _read_result(self, state: "Json", schema: "Schema") -> "FitResult":
        """Return the result in the `line` field of a saved model."""
        from ..state import read_predictor, read_result

        return read_result(state, read_predictor(state, schema.feature_count))
