"""Adding rows to a pipeline.

The rows that a model has seen are in the units of the transformers at that time. If a
StandardScaler comes before a least-squares model, directly or through
PolynomialFeatures, the model's moments are converted to the updated units, so the
result equals one fit to all rows. Any other transformer keeps its first fit, because
its effect on past rows cannot be revised.
"""

from purematrix.runtime import create_lock

from ..base import clone_estimator
from ..data.slices import make_repeatable
from ..models.least_squares import LeastSquaresModel
from ..models.merging import change_units
from ..preprocessing.scaling import StandardScaler
from .steps import apply_transformers, copy_state, fit_last_step, fit_transformers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import ColumnLike, Estimator, TableLike

# Held during a whole update, because the steps must change together.
PIPELINE_LOCK = create_lock()


def add_rows(
    steps: "list[Estimator]",
    X: "TableLike",
    y: "ColumnLike",
    sample_weight: "ColumnLike | None",
    *,
    is_fitted: bool,
) -> None:
    """Add rows to the transformers and the model in `steps`, or change none of them."""
    updated_count = _count_updated_steps(steps)
    transformers = steps[:-updated_count]

    new_transformers = []
    if is_fitted:
        X = apply_transformers(transformers, X)
    else:
        new_transformers = list(map(clone_estimator, transformers))
        X = fit_transformers(new_transformers, X, y, sample_weight)
        _check_frozen_scalers(new_transformers)

    if updated_count == 1:
        fit_last_step(steps[-1], "partial_fit", X, y, sample_weight)
    else:
        X = make_repeatable(X, "X")
        _add_scaled_rows(steps[-updated_count:], X, y, sample_weight)
    for new_transformer, transformer in zip(new_transformers, transformers):
        copy_state(new_transformer, transformer)


def _count_updated_steps(steps: "list[Estimator]") -> int:
    """Return the number of last steps that new rows update: the model, or more."""
    if len(steps) < 2 or not isinstance(steps[-1], LeastSquaresModel):
        return 1
    if isinstance(steps[-2], StandardScaler):
        return 2
    if len(steps) > 2 and isinstance(steps[-3], StandardScaler):
        from ..preprocessing.polynomial import PolynomialFeatures

        if isinstance(steps[-2], PolynomialFeatures):
            return 3
    return 1


def _check_frozen_scalers(transformers: "list[Estimator]") -> None:
    """Raise ValueError if a scaler that keeps its first fit has seen only one row."""
    for step in transformers:
        if isinstance(step, StandardScaler) and step.n_samples_seen_ == 1:
            raise ValueError(
                "one row has no scale, and a StandardScaler is updated only "
                "before a least-squares model; start with a batch of typical rows"
            )


def _add_scaled_rows(
    steps: "list[Estimator]",
    X: "TableLike",
    y: "ColumnLike",
    sample_weight: "ColumnLike | None",
) -> None:
    """Update `steps`: a scaler, optionally PolynomialFeatures, and a model."""
    new_steps = list(map(clone_estimator, steps))
    scaler = new_steps[0]
    model = new_steps[-1]
    if not steps[-1].__sklearn_is_fitted__():
        X = fit_transformers(new_steps[:-1], X, y, sample_weight)
    else:
        for step, new_step in zip(steps, new_steps):
            copy_state(step, new_step)
        scaler.partial_fit(X, None, sample_weight)
        monomials = [(j,) for j in range(scaler.n_features_in_)]
        if len(steps) == 3:
            monomials = steps[1]._list_monomials(scaler.n_features_in_)
        change_units(model, scaler._describe_change(steps[0]), monomials)
        X = apply_transformers(new_steps[:-1], X)
    model.partial_fit(X, y, sample_weight)
    for new_step, step in zip(new_steps, steps):
        copy_state(new_step, step)
