"""From the containers that users pass to validated batches with a schema."""

from purematrix.lazy import lazy_names

__all__ = [
    "MAX_FEATURES",
    "Batch",
    "CategoryColumn",
    "Column",
    "DateColumn",
    "LabeledRows",
    "NumberColumn",
    "Schema",
]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .adapters import LabeledRows
    from .batches import Batch
    from .columns import CategoryColumn, Column, DateColumn, NumberColumn
    from .schema import MAX_FEATURES, Schema
else:
    __getattr__ = lazy_names(
        globals(),
        {
            ".adapters": "LabeledRows",
            ".batches": "Batch",
            ".columns": "CategoryColumn Column DateColumn NumberColumn",
            ".schema": "MAX_FEATURES Schema",
        },
    )
