"""Write the manifests for MicroPython's `mip`: package.json, and one per feature set.

A set has its root modules and everything that they can import, also on rare paths such
as errors and ill-conditioned input. Sets overlap, and any of them can be combined.

Run this from the repository root after adding, moving or deleting a module or import:

    python3 -m tools.generate_package_json
"""

import ast
import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import purematrix
from tests.helpers.imports import SourceTree, is_within

ROOT = Path(__file__).resolve().parents[1]
PACKAGES = ("purematrix", "linreg")
# Modules and subpackages that need CPython's standard library or scikit-learn.
CPYTHON_ONLY = {
    "__main__",
    "_typing",
    "cli",
    "console",
    "report",
    "interop",
    "tabular",
}
# Faster forms that only a runtime with a large heap imports.
LARGE_HEAP_ONLY = (
    "linreg.moments.floating",
    "purematrix.kernels.packed",
    "purematrix.kernels.packed_gram",
    "purematrix.linalg.float_refinement",
    "purematrix.linalg.gram_refinement",
    "purematrix.linalg.unrolled_lu",
)
# Its methods import every algorithm lazily, so a set names the ones that it needs.
MATRIX_MODULE = "purematrix.matrix"


@dataclass(frozen=True)
class FeatureSet:
    """Modules or packages: `roots` are included, lazy imports of `excluded` are not."""

    roots: tuple[str, ...]
    excluded: tuple[str, ...] = ()


# What a model imports for options and for other feature sets.
MODEL_OPTIONS = (
    "linreg.data.columns",
    "linreg.data.records",
    "linreg.data.terms",
    "linreg.inference",
    "linreg.metrics",
    "linreg.models.least_squares_inference",
    "linreg.models.multi_target",
    "linreg.solvers.nonnegative",
    "linreg.state",
    "linreg.validation.fields",
    "purematrix.numeric.rational",
)
GRAM_MODULE = "purematrix.factorizations.gram"

FEATURE_SETS = {
    "matrix": FeatureSet(
        roots=(
            MATRIX_MODULE,
            "purematrix.formats.formatting",
            "purematrix.linalg.solve",
        ),
        excluded=(
            "purematrix.linalg.complex_elimination",
            "purematrix.linalg.complex_range",
            "purematrix.linalg.complex_solve",
            "purematrix.linalg.fields",
            "purematrix.linalg.real_form",
            "purematrix.numeric.rational",
        ),
    ),
    "linalg": FeatureSet(
        roots=(
            MATRIX_MODULE,
            "purematrix.combination",
            "purematrix.factorizations",
            "purematrix.formats",
            "purematrix.linalg",
        ),
    ),
    "fit": FeatureSet(
        roots=("linreg.models.linear", GRAM_MODULE),
        excluded=MODEL_OPTIONS,
    ),
    "recursive": FeatureSet(
        roots=("linreg.models.recursive",),
        excluded=MODEL_OPTIONS,
    ),
    "polynomial": FeatureSet(
        roots=("linreg.models.polynomial", GRAM_MODULE),
        excluded=MODEL_OPTIONS,
    ),
    "persistence": FeatureSet(
        roots=("linreg.persistence",),
        excluded=("linreg.models", "linreg.pipeline", "linreg.solvers"),
    ),
    "all": FeatureSet(roots=PACKAGES),
}


@cache
def load_source_tree():
    return SourceTree(ROOT, PACKAGES)


def list_board_modules():
    """Return the names of the modules that run on MicroPython."""
    modules = load_source_tree().paths
    return [name for name in modules if CPYTHON_ONLY.isdisjoint(name.split(".")[1:2])]


def list_board_files():
    """Return the sorted relative paths of the modules that run on MicroPython."""
    paths = load_source_tree().paths
    return sorted(paths[module].as_posix() for module in list_board_modules())


def list_feature_files(names):
    """Return the sorted relative paths of the files in the feature sets `names`.

    An `__init__.py` that has only a docstring is omitted: it would take a whole block
    of flash, and MicroPython imports a directory without it.
    """
    source_tree = load_source_tree()
    modules = set().union(*(find_modules(FEATURE_SETS[name]) for name in names))
    return sorted(
        source_tree.paths[module].as_posix()
        for module in modules
        if len(source_tree.trees[module].body) > 1
    )


def find_modules(feature_set):
    """Return the modules that `feature_set` can import, and their parent packages."""
    board_modules = set(list_board_modules())
    pending = [name for name in board_modules if is_within_any(name, feature_set.roots)]
    modules = set()
    while pending:
        module = pending.pop()
        if module in modules or module not in board_modules:
            continue
        modules.add(module)
        pending.append(module.rpartition(".")[0])
        for target, is_lazy in list_dependencies(module):
            is_optional = is_within_any(target, feature_set.excluded + LARGE_HEAP_ONLY)
            if not (is_lazy and (is_optional or module == MATRIX_MODULE)):
                pending.append(target)
    return modules


@cache
def list_dependencies(module):
    """Return (imported module, whether it is imported only on use) for `module`."""
    source_tree = load_source_tree()
    eager_line_numbers = {
        node.lineno
        for node in source_tree.trees[module].body
        if isinstance(node, ast.Import | ast.ImportFrom)
    }
    attribute_imports = source_tree.find_attribute_imports(module)
    dependencies = []
    for item in [*source_tree.statements[module], *attribute_imports]:
        if not item.is_type_only:
            is_lazy = item.line_number not in eager_line_numbers
            # The source differs from the target if a package exports the name.
            dependencies.append((item.source, is_lazy))
            dependencies.append((source_tree.resolve_module(item), is_lazy))
    return dependencies


def is_within_any(module, packages):
    return any(is_within(module, package) for package in packages)


def get_manifest_path(name):
    """Return the path for feature set `name`, next to the packages that it lists."""
    return ROOT / ("package.json" if name == "all" else f"package-{name}.json")


def format_manifest(name):
    """Return the manifest of feature set `name`, with one file per line."""
    paths = list_feature_files([name])
    entries = [f"    {json.dumps([path, path])}" for path in paths]
    lines = [
        "{",
        f'  "version": "{purematrix.__version__}",',
        '  "urls": [',
        ",\n".join(entries),
        "  ]",
        "}",
    ]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    for name in FEATURE_SETS:
        get_manifest_path(name).write_text(format_manifest(name), encoding="utf-8")
