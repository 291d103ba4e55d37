"""The layers of both packages, and the rules for the imports between them."""

import ast
import re
from graphlib import CycleError, TopologicalSorter

import pytest

from tests.helpers.environment import ROOT
from tests.helpers.imports import SourceTree, is_within
from tests.helpers.runtimes import run_micropython
from tools.generate_package_json import PACKAGES, list_board_files

# A module imports from its own layer and from earlier ones. A layer is a module or a
# subpackage; names in one string have the same rank.
LAYERS = {
    "purematrix": [
        "errors _typing runtime",
        "lazy",
        "numeric",
        "validation",
        "kernels",
        "linalg",
        "formats",
        "factorizations",
        "matrix",
        "combination",
        "explanation",
        "console",
        "cli",
        "__main__",
    ],
    "linreg": [
        "_typing",
        "errors",
        "validation",
        "data",
        "moments",
        "predictors",
        "losses",
        "solvers",
        "metrics",
        "inference",
        "interop",
        "state",
        "base",
        "preprocessing",
        "models",
        "pipeline",
        "model_selection",
        "registry",
        "persistence",
        "export",
        "tabular",
        "report",
        "cli",
        "__main__",
    ],
}
LAYER_RANKS = {
    f"{package}.{name}": rank
    for package, layers in LAYERS.items()
    for rank, names in enumerate(layers)
    for name in names.split()
}
# Under TYPE_CHECKING, these files and this package may name classes of later layers.
FORWARD_REFERENCE_FILES = {"__init__.py", "_typing.py"}
RESULT_PACKAGE = "purematrix.factorizations"
PUBLIC_PUREMATRIX_MODULES = {
    "purematrix",
    "purematrix.console",
    "purematrix.kernels",
    "purematrix.lazy",
    "purematrix.runtime",
}
ANY_COUNT_LIMIT = 80

FIT_SCRIPT = """
import sys
from linreg import LinearRegression
X = [[i, i * i % 7 / 2] for i in range(12)]
LinearRegression().fit(X, [i % 5 for i in range(12)]).predict(X)
print(*sys.modules)
"""
UNRELATED_TO_FIT = """
    cholesky eigen_general eigen_symmetric explanation exponential formats qr svd
    alpha_search conjugate_gradient coordinate_descent gradient_descent irls losses
    export inference metrics model_selection persistence pipeline registry
    cli console report interop tabular
""".split()


@pytest.fixture(scope="module")
def source_tree():
    return SourceTree(ROOT, PACKAGES)


def get_layer(module):
    return ".".join(module.split(".")[:2])


def get_package(module):
    return module.partition(".")[0]


def find_layer_violations(source_tree):
    """Return the imports, within one package, of a module in a later layer."""
    violations = []
    for item in source_tree.list_imports():
        file_name = source_tree.paths[item.importer].name
        is_result_module = is_within(item.importer, RESULT_PACKAGE)
        if item.is_type_only and (
            is_result_module or file_name in FORWARD_REFERENCE_FILES
        ):
            continue
        target = source_tree.resolve_module(item)
        if get_package(target) != get_package(item.importer):
            continue
        # A top-level package has no rank: it is loaded before each of its modules.
        if item.importer in PACKAGES or target in PACKAGES:
            continue
        if LAYER_RANKS[get_layer(target)] > LAYER_RANKS[get_layer(item.importer)]:
            violations.append(str(item))
    return violations


def find_import_cycle(source_tree):
    """Return the modules of one cycle of run-time imports, or an empty list."""
    sorter = TopologicalSorter()
    for item in source_tree.list_imports():
        if not item.is_type_only:
            sorter.add(item.importer, source_tree.resolve_module(item))
    try:
        sorter.prepare()
    except CycleError as error:
        return error.args[1]
    return []


def is_capability_probe(node):
    match node:
        case ast.Call(
            ast.Name("hasattr" | "getattr"),
            [ast.Name("math" | "os" | "sys" | "int" | "float" | "builtins"), *_],
        ):
            return True
        case ast.Attribute(ast.Name("sys"), "implementation" | "version_info"):
            return True
        case ast.ExceptHandler(ast.expr() as error_types):
            names = ast.unparse(error_types)
            return "ImportError" in names or "ModuleNotFoundError" in names
    return False


def is_private_access(node):
    match node:
        case ast.Attribute(ast.Name("self")):
            return False
        case ast.Attribute(attr=name):
            return name.startswith("_") and not name.endswith("__")
    return False


def test_every_module_belongs_to_a_layer(source_tree):
    layers = {get_layer(module) for module in source_tree.trees}

    assert layers - set(PACKAGES) == set(LAYER_RANKS)


def test_imports_follow_layer_order(source_tree):
    assert find_layer_violations(source_tree) == []


def test_imports_have_no_cycle(source_tree):
    assert find_import_cycle(source_tree) == []


@pytest.mark.parametrize(
    "statement",
    [
        "from .matrix import Matrix",
        "def load():\n    from . import matrix",
        "from . import Matrix",
        "import purematrix\nidentity = purematrix.Matrix.identity",
    ],
)
def test_analysis_detects_import_of_later_layer(statement, tmp_path):
    package = tmp_path / "purematrix"
    package.mkdir()
    lazy_export = "if TYPE_CHECKING:\n    from .matrix import Matrix"
    (package / "__init__.py").write_text(lazy_export)
    (package / "matrix.py").write_text("from .validation import check_shape")
    (package / "validation.py").write_text(statement)

    source_tree = SourceTree(tmp_path, ["purematrix"])

    assert len(find_layer_violations(source_tree)) == 1
    assert "purematrix.validation" in find_import_cycle(source_tree)


def test_linalg_never_imports_matrix(source_tree):
    imports = source_tree.list_imports("purematrix.linalg")

    assert imports
    assert "purematrix.matrix" not in map(source_tree.resolve_module, imports)


def test_purematrix_never_imports_linreg(source_tree):
    imports = source_tree.list_imports("purematrix")

    assert [str(item) for item in imports if is_within(item.source, "linreg")] == []


def test_imports_within_a_package_are_relative(source_tree):
    violations = [
        str(item)
        for item in source_tree.list_imports()
        if is_within(item.source, get_package(item.importer)) and not item.is_relative
    ]

    assert violations == []


def test_linreg_imports_only_public_purematrix_modules(source_tree):
    violations = []
    for item in source_tree.list_imports("linreg"):
        if not is_within(item.source, "purematrix"):
            continue
        module = item.source
        if source_tree.binds_module(item):
            module = source_tree.resolve_module(item)
        is_result_type = item.is_type_only and is_within(module, RESULT_PACKAGE)
        if module not in PUBLIC_PUREMATRIX_MODULES and not is_result_type:
            violations.append(str(item))

    assert violations == []


def test_linreg_imports_purematrix_with_from_statements(source_tree):
    """The script in docs/runtimes.md rewrites only `from purematrix... import`."""
    violations = [
        str(item)
        for item in source_tree.list_imports("linreg")
        if is_within(item.source, "purematrix") and item.name is None
    ]

    assert violations == []


def test_command_imports_only_public_names(source_tree):
    violations = []
    for item in source_tree.list_imports("linreg.cli"):
        if not is_within(item.source, "linreg"):
            continue
        if get_layer(item.source) in ("linreg.cli", "linreg._typing"):
            continue
        if source_tree.binds_module(item):
            # The attributes of a subpackage are checked as imports of their own.
            is_public = source_tree.is_package(source_tree.resolve_module(item))
        else:
            is_exported = item.name in source_tree.get_public_names(item.source)
            is_public = is_exported and source_tree.is_package(item.source)
        if not is_public:
            violations.append(str(item))

    assert violations == []


def test_command_accesses_no_private_attribute(source_tree):
    violations = [
        f"{module}, line {node.lineno}: {ast.unparse(node)}"
        for module, tree in source_tree.trees.items()
        if is_within(module, "linreg.cli")
        for node in ast.walk(tree)
        if is_private_access(node)
    ]

    assert violations == []


def test_tabular_does_not_import_argparse(source_tree):
    sources = {item.source for item in source_tree.list_imports("linreg.tabular")}

    assert sources
    assert "argparse" not in sources


def test_subpackages_import_nothing_eagerly(source_tree):
    violations = [
        str(item)
        for module, statements in source_tree.statements.items()
        if source_tree.is_package(module) and module not in PACKAGES
        for item in statements
        if not item.is_type_only and item.name != "lazy_names"
    ]

    assert violations == []


def test_capability_probes_are_in_one_module(source_tree):
    board_files = set(list_board_files()) - {"purematrix/runtime.py"}
    violations = []
    for module, tree in source_tree.trees.items():
        if source_tree.paths[module].as_posix() not in board_files:
            continue
        for node in filter(is_capability_probe, ast.walk(tree)):
            # lazy.py catches ImportError to report a missing submodule.
            if module == "purematrix.lazy" and isinstance(node, ast.ExceptHandler):
                continue
            violations.append(f"{module}, line {node.lineno}")

    assert violations == []


def test_any_count_is_below_limit(source_tree):
    paths = source_tree.paths.values()
    source = "".join((ROOT / path).read_text(encoding="utf-8") for path in paths)

    assert len(re.findall(r"\bAny\b", source)) < ANY_COUNT_LIMIT


def test_fit_on_micropython_loads_no_unrelated_module(source_tree):
    loaded_modules = run_micropython("-c", FIT_SCRIPT).split()

    existing_names = {module.rpartition(".")[2] for module in source_tree.trees}
    assert set(UNRELATED_TO_FIT) - existing_names == set()
    assert "purematrix.matrix" in loaded_modules
    unrelated_modules = [
        module
        for module in loaded_modules
        if not set(module.split(".")).isdisjoint(UNRELATED_TO_FIT)
    ]
    assert unrelated_modules == []
