"""Lazy imports for packages, on every runtime."""

from .runtime import HAS_LARGE_HEAP

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def lazy_names(
    namespace: "dict[str, Any]", homes: dict[str, str]
) -> "Callable[[str], object]":
    """Return a `__getattr__` that imports a package's attributes on first access.

    `namespace` is the `globals()` of the package. `homes` maps a module name, absolute
    or relative to the package, to its attribute names, separated by spaces. Any other
    public attribute is imported as a submodule.

    Also defines `__dir__` in `namespace`, so that `dir` and `help` list the names.
    """
    package_name = namespace["__name__"]

    def load_attribute(name: str) -> object:
        for module_name, names in homes.items():
            if name in names.split():
                module = _import_module(module_name, package_name)
                namespace[name] = getattr(module, name)
                return namespace[name]
        if not name.startswith("_"):
            try:
                return _import_module("." + name, package_name)
            except ImportError as error:
                if name not in str(error):  # the submodule exists, but failed to load
                    raise
        raise AttributeError(f"module {package_name!r} has no attribute {name!r}")

    def list_attributes() -> list[str]:
        return sorted(set(namespace) | set(" ".join(homes.values()).split()))

    namespace["__dir__"] = list_attributes
    return load_attribute


def _import_module(module_name: str, package_name: str) -> object:
    """Do what `importlib.import_module` does, which MicroPython lacks."""
    path = module_name.lstrip(".")
    level = len(module_name) - len(path)
    if level:
        path = package_name.rsplit(".", level - 1)[0] + "." + path
    if not HAS_LARGE_HEAP:
        import gc

        gc.collect()  # loading a module among garbage fragments the heap
    return __import__(path, None, None, ("__name__",))
