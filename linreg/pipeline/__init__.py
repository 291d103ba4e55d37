"""Transformers and a model as one estimator."""

from purematrix.lazy import lazy_names

__all__ = ["Pipeline", "make_pipeline"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .estimator import Pipeline, make_pipeline
else:
    __getattr__ = lazy_names(globals(), {".estimator": "Pipeline make_pipeline"})
