"""Model evaluation on held-out rows: splits, folds and scores."""

from purematrix.lazy import lazy_names

__all__ = [
    "count_test_rows",
    "evaluate_batches",
    "fit_with_cross_validation",
    "shuffle_indices",
]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .scoring import evaluate_batches
    from .splitting import count_test_rows, shuffle_indices
    from .streaming import fit_with_cross_validation
else:
    __getattr__ = lazy_names(
        globals(),
        {
            ".scoring": "evaluate_batches",
            ".splitting": "count_test_rows shuffle_indices",
            ".streaming": "fit_with_cross_validation",
        },
    )
