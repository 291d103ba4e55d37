"""The JSON form of schemas, moments and fit results. docs/format.md describes it."""

from purematrix.lazy import lazy_names

__all__ = [
    "read_moments",
    "read_predictor",
    "read_result",
    "read_schema",
    "write_moments",
    "write_parameter",
    "write_result",
    "write_scalar",
    "write_schema",
]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .reader import read_moments, read_predictor, read_result, read_schema
    from .writer import (
        write_moments,
        write_parameter,
        write_result,
        write_scalar,
        write_schema,
    )
else:
    __getattr__ = lazy_names(
        globals(),
        {
            ".reader": "read_moments read_predictor read_result read_schema",
            ".writer": "write_moments write_parameter write_result write_scalar "
            "write_schema",
        },
    )
