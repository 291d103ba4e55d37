"""Fitting a model to records by a formula."""

from purematrix.kernels import get_type_rounding

from ..base import BaseEstimator, clone_estimator
from ..data.adapters import LabeledRows
from ..data.reader import BatchReader
from ..data.slices import read_all
from ..data.terms import derive_rounding
from ..errors import ParameterError, emit_warning
from ..preprocessing.column_types import (
    create_category,
    get_declared_levels,
    infer_column,
    is_boolean,
    is_missing,
)
from ..preprocessing.formula import Formula
from ..validation.targets import count_row_targets
from ..validation.values import check_vector, check_weights
from .linear import LinearRegression

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import TypeVar, overload

    from .._typing import ColumnLike, Estimator, TableLike, Unchecked, Vector
    from ..data.columns import Column
    from ..data.schema import Schema

    Model = TypeVar("Model", bound=BaseEstimator)

if TYPE_CHECKING:

    @overload
    def fit_formula(
        formula: str,
        records: TableLike,
        estimator: None = None,
        sample_weight: "ColumnLike | str | None" = None,
    ) -> LinearRegression: ...
    @overload
    def fit_formula(
        formula: str,
        records: TableLike,
        estimator: Model,
        sample_weight: "ColumnLike | str | None" = None,
    ) -> Model: ...


def fit_formula(
    formula: str,
    records: "TableLike",
    estimator: "Estimator" = None,
    sample_weight: "ColumnLike | str | None" = None,
) -> "Estimator":
    """Return a copy of `estimator`, fitted to the terms of `formula`.

    `records` is an iterable of dicts, or a frame. `estimator` is one of this library's
    models or pipelines; by default, LinearRegression. `sample_weight` has a weight per
    record, or is the name of their column. A record with a missing value (None or NaN)
    in a column that the formula uses is excluded, with a warning.

    The result predicts from records. Raises FormulaError for an invalid formula, and
    ValueError for invalid data.

    >>> records = [{"x": x, "group": "ab"[x % 2], "y": 2 * x + x % 2} for x in range(6)]
    >>> model = fit_formula("y ~ x + group", records)
    >>> model.feature_names_in_, model.predict_one({"x": 10, "group": "b"})
    (['x', 'group=b'], 21.0)
    """
    if not isinstance(formula, str):
        raise ParameterError("formula", f"must be a string, got {formula!r}")
    model, last_step = _copy_estimator(estimator)
    table = BatchReader(records).materialize_rows()
    if table.names is None:
        raise ValueError("records must have column names, as dicts or a frame do")
    values = dict(zip(table.names, zip(*table.rows)))
    weights_name = sample_weight if isinstance(sample_weight, str) else None
    parsed = Formula(formula, table.names, [weights_name] if weights_name else [])
    _check_unique_names(table.names, parsed.column_names + [parsed.response])

    weights = _read_weights(sample_weight, values, len(table))
    indices = _find_complete_rows(values, parsed.column_names + [parsed.response])
    inputs = [[values[name][i] for i in indices] for name in parsed.column_names]
    declared_levels = get_declared_levels(records)
    columns = [
        _create_column(name, column_values, parsed, declared_levels.get(name))
        for name, column_values in zip(parsed.column_names, inputs)
    ]

    if not parsed.has_intercept:
        last_step.set_params(fit_intercept=False)
    schema = parsed.create_schema(
        columns,
        lambda: [inputs],
        fit_intercept=bool(last_step.fit_intercept),
        weights_name=weights_name,
    )
    frame_rounding = dict(zip(table.names, table.rounding or [0.0] * len(table.names)))
    rounding = [
        max(frame_rounding[name], get_type_rounding(column_values))
        for name, column_values in zip(parsed.column_names, inputs)
    ]
    rows = list(zip(*_encode_complete_rows(schema, inputs, indices)))
    X = LabeledRows(
        rows, schema.feature_names, derive_rounding(schema, rounding), schema
    )
    y = _select_targets(values[parsed.response], indices, last_step)
    if weights is not None:
        weights = [weights[i] for i in indices]
    return model.fit(X, y, weights)


def _copy_estimator(estimator: "Estimator") -> "tuple[Estimator, Estimator]":
    """Return an unfitted copy, and the step of it that has the intercept."""
    if estimator is None:
        estimator = LinearRegression()
    steps = [step for _, step in getattr(estimator, "steps", [("", estimator)])]
    is_own = isinstance(estimator, BaseEstimator) and isinstance(
        steps[0], BaseEstimator
    )
    if not (is_own and hasattr(steps[-1], "fit_intercept")):
        raise ParameterError(
            "estimator", f"must be one of linreg's models, got {estimator!r}"
        )
    model = clone_estimator(estimator)
    copies = [step for _, step in getattr(model, "steps", [("", model)])]
    copies[0]._term_schema = None  # that of an earlier formula
    return model, copies[-1]


def _check_unique_names(names: list[str], used_names: list[str]) -> None:
    if len(set(names)) == len(names):
        return
    for name in used_names:
        if names.count(name) > 1:
            raise ValueError(f"records has more than one column named {name!r}")


def _read_weights(
    sample_weight: object, values: "Mapping[str, Sequence[Unchecked]]", row_count: int
) -> "Sequence[float] | None":
    if sample_weight is None:
        return None
    if isinstance(sample_weight, str):
        if sample_weight not in values:
            raise ParameterError("sample_weight", f"{sample_weight!r} is not a column")
        return check_weights(values[sample_weight])
    weights = read_all(sample_weight, "sample_weight")
    if len(weights) != row_count:
        raise ValueError(
            f"sample_weight has {len(weights)} values for {row_count} records"
        )
    return check_weights(weights)


def _find_complete_rows(
    values: "Mapping[str, Sequence[Unchecked]]", names: list[str]
) -> list[int]:
    """Return the indices of the rows with a value in each of the columns `names`."""
    row_count = len(values[names[0]])
    incomplete_rows = set()
    counts = []
    for name in names:
        missing_rows = [i for i, value in enumerate(values[name]) if is_missing(value)]
        if missing_rows:
            incomplete_rows.update(missing_rows)
            counts.append(f"{repr(name)} {len(missing_rows)}")
    listing = ", ".join(counts)
    if len(incomplete_rows) == row_count:
        raise ValueError(f"every record has a missing value ({listing})")
    if incomplete_rows:
        emit_warning(
            f"excluded {len(incomplete_rows)} of {row_count} records with missing "
            f"values ({listing})"
        )
    return [i for i in range(row_count) if i not in incomplete_rows]


def _create_column(
    name: str,
    values: "Sequence[Unchecked]",
    formula: Formula,
    declared_levels: "Sequence[Unchecked] | None",
) -> "Column":
    is_flag = is_boolean(values) and name not in formula.arithmetic_names
    if name in formula.categorical_names or declared_levels or is_flag:
        return create_category(name, values, declared_levels)
    return infer_column(name, values, f"write C({name})")


def _encode_complete_rows(
    schema: "Schema", inputs: "list[list[Unchecked]]", indices: list[int]
) -> "list[Vector]":
    """Encode `inputs`. An error names the record's index among all records."""
    try:
        return schema.encode(inputs)
    except ValueError:
        for position, index in enumerate(indices):
            schema.encode([[values[position]] for values in inputs], index)
        raise


def _select_targets(
    values: "Sequence[Unchecked]", indices: list[int], model: "Estimator"
) -> "list[Unchecked]":
    """Return the `values` at `indices`. An error names the index among all records."""
    targets = [values[i] for i in indices]
    has_excluded_records = len(targets) < len(values)  # which `fit` does not count
    if has_excluded_records and count_row_targets(targets[0]) == 1:
        check_targets = getattr(model, "_check_targets", check_vector)
        for index in indices:
            check_targets([values[index]], "y", index)
    return targets
