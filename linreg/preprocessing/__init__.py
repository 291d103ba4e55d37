"""Transformers and formulas, which prepare the features for a model."""

from purematrix.lazy import lazy_names

__all__ = ["Formula"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .formula import Formula
else:
    __getattr__ = lazy_names(globals(), {".formula": "Formula"})
