"""Combining a least-squares model's moments with those of other rows."""

from ..base import UPDATE_LOCK

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..data.schema import Schema
    from ..moments.accumulator import MomentAccumulator
    from ..moments.rescaling import AffineChange, Monomial
    from .least_squares import LeastSquaresModel


def merge_models(model: "LeastSquaresModel", other: "LeastSquaresModel") -> None:
    """Add the rows of `other` to `model`. Raises ValueError if they do not match."""
    if type(other) is not type(model):
        raise ValueError(
            f"cannot merge a {type(other).__name__} into a {type(model).__name__}"
        )
    empty = model._create_accumulator()
    if other._schema is None:
        return
    if not empty.is_compatible(other._accumulator):
        raise ValueError(
            f"cannot merge {other!r} into {model!r}: their moments have different "
            "degrees or folds"
        )
    add_accumulator(model, other._accumulator, other._schema)


def add_accumulator(
    model: "LeastSquaresModel", accumulator: "MomentAccumulator", schema: "Schema"
) -> None:
    """Add the rows in `accumulator`, whose features are those of `schema`."""
    empty = model._create_accumulator()
    with UPDATE_LOCK:
        current = model._get_open_accumulator(empty)
        if model._schema is not None and model._schema is not schema:
            from ..data.matching import match_features

            order = match_features(model._schema, schema)
            if order != list(range(len(order))):
                accumulator = accumulator.map_folds(
                    lambda fold: fold.reorder_features(order)
                )
            if model._schema.feature_names or not schema.feature_names:
                schema = model._schema
        target_count = accumulator.count_targets(schema.feature_count)
        is_either_empty = current.is_empty() or accumulator.is_empty()
        if not is_either_empty and target_count != model._target_count:
            raise ValueError(
                f"the number of targets is {model._target_count} in the model, "
                f"but {target_count} in the new rows"
            )
        model._set_accumulator(current.merge(accumulator), schema)


def change_units(
    model: "LeastSquaresModel", change: "AffineChange", monomials: "Sequence[Monomial]"
) -> None:
    """Apply `change` to the rows of `model`, whose features are `monomials`."""
    degree = model._accumulator.degree
    if degree:
        monomials = [monomials[0] * power for power in range(1, degree + 1)]
    accumulator = model._accumulator.map_folds(
        lambda fold: change.transform_moments(fold, monomials)
    )
    model._set_accumulator(accumulator, model._get_schema())
