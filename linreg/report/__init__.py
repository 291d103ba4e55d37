"""Diagnostics of a fitted model's rows, and an HTML page of them. Requires CPython."""

from purematrix.lazy import lazy_names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .diagnostics import BatchDiagnostics, diagnose_batches
    from .outliers import OutlierList
    from .page import render_report
else:
    __getattr__ = lazy_names(
        globals(),
        {
            ".diagnostics": "BatchDiagnostics diagnose_batches",
            ".outliers": "OutlierList",
            ".page": "render_report",
        },
    )

__all__ = ["BatchDiagnostics", "OutlierList", "diagnose_batches", "render_report"]
