"""Cross-validation of a least-squares model at about the cost of one fit.

One pass computes the moments of each fold. The moments of a training set are then the
sum over the other folds, so no row is read again.
"""

from ..base import clone_estimator

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from ..data.batches import Batch
    from ..data.schema import Schema
    from ..models.least_squares import LeastSquaresModel
    from ..moments.accumulator import MomentAccumulator


def split_batches(
    batches: "Iterable[Batch]", folds: "Sequence[int]"
) -> "Iterator[tuple[int, Batch]]":
    """Yield (fold, its rows in a batch). `folds` has the fold of each row."""
    start = 0
    for batch in batches:
        indices_by_fold: dict[int, list[int]] = {}
        for index, fold in enumerate(folds[start : start + batch.row_count]):
            indices_by_fold.setdefault(fold, []).append(index)
        for fold, indices in indices_by_fold.items():
            span = range(indices[0], indices[-1] + 1)
            is_contiguous = len(span) == len(indices)  # and can be sliced
            yield fold, batch.select_rows(span if is_contiguous else indices)
        start += batch.row_count


def accumulate_folds(
    model: "LeastSquaresModel",
    batches: "Iterable[Batch]",
    folds: "Sequence[int]",
    fold_count: int,
    feature_count: "int | None" = None,
) -> "list[MomentAccumulator]":
    """Return the moments that `model` needs, for each fold.

    Batches with several targets are summed faster if `feature_count` is given.
    """
    accumulators = [model._create_accumulator()] * fold_count
    for fold, batch in split_batches(batches, folds):
        accumulators[fold] = accumulators[fold].add_batches([batch], feature_count)
    return accumulators


def fit_fold_models(
    model: "LeastSquaresModel",
    accumulators: "list[MomentAccumulator]",
    schema: "Schema",
) -> "Iterator[LeastSquaresModel]":
    """Yield, for each fold, a copy of `model` that is fitted to the other folds."""
    # Prefix and suffix sums keep the number of merges linear in the number of folds.
    prefix = model._create_accumulator()
    suffixes = [prefix]
    for accumulator in reversed(accumulators[1:]):
        suffixes.append(accumulator.merge(suffixes[-1]))
    for accumulator in accumulators:
        yield clone_estimator(model)._fit_accumulator(
            prefix.merge(suffixes.pop()), schema
        )
        prefix = prefix.merge(accumulator)
