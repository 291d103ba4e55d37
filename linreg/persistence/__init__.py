"""Models as versioned JSON files. docs/format.md describes the format."""

from purematrix.lazy import lazy_names

__all__ = ["write_atomically"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .atomic import write_atomically
else:
    __getattr__ = lazy_names(globals(), {".atomic": "write_atomically"})
