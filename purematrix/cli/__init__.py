"""The calculator: `purematrix inverse "2 1; 7 4" --steps`."""

from ..lazy import lazy_names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .command import main as main
else:
    __getattr__ = lazy_names(globals(), {".command": "main"})
