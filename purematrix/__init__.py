"""Matrices and linear algebra in pure Python, with an accuracy guarantee.

>>> from purematrix import Matrix
>>> Matrix.parse("2 1; 7 4").inverse() == Matrix([[4, -1], [-7, 2]])
True
"""

from .errors import (
    ConvergenceError,
    MatrixError,
    NotPositiveDefiniteError,
    ShapeError,
    SingularMatrixError,
)
from .lazy import lazy_names

__version__ = "0.2.0"
__all__ = [
    "ConvergenceError",
    "Matrix",
    "MatrixError",
    "NotPositiveDefiniteError",
    "ShapeError",
    "SingularMatrixError",
    "cross",
    "explain",
    "hstack",
    "outer",
    "vstack",
]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .combination import cross, hstack, outer, vstack
    from .explanation.dispatch import explain
    from .matrix import Matrix
else:
    __getattr__ = lazy_names(
        globals(),
        {
            ".matrix": "Matrix",
            ".combination": "cross hstack outer vstack",
            ".explanation.dispatch": "explain",
        },
    )
