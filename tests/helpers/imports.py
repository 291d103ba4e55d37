"""Static analysis of imports, including function-local and lazy ones."""

import ast
from dataclasses import dataclass
from importlib.util import resolve_name


@dataclass(frozen=True)
class Import:
    """One imported name, or one attribute access on an imported package."""

    importer: str
    line_number: int
    source: str  # The absolute name of the module that the statement names.
    name: str | None  # None for `import source`.
    local_name: str
    is_relative: bool
    is_type_only: bool

    def __str__(self):
        target = ".".join(filter(None, [self.source, self.name]))
        return f"{self.importer}, line {self.line_number}: {target}"


def walk_with_context(node, *, is_type_only=False):
    """Yield (descendant, whether it is in the body of `if TYPE_CHECKING:`)."""
    yield node, is_type_only
    match node:
        case ast.If(ast.Name("TYPE_CHECKING")):
            type_only_nodes = node.body
        case _:
            type_only_nodes = []
    for child in ast.iter_child_nodes(node):
        child_is_type_only = is_type_only or child in type_only_nodes
        yield from walk_with_context(child, is_type_only=child_is_type_only)


class SourceTree:
    """The syntax trees and the imports of `packages`, which are in directory `root`."""

    def __init__(self, root, packages):
        self.paths = {}
        self.trees = {}
        for package in packages:
            for path in sorted((root / package).rglob("*.py")):
                relative_path = path.relative_to(root)
                module = ".".join(relative_path.with_suffix("").parts)
                module = module.removesuffix(".__init__")
                self.paths[module] = relative_path
                self.trees[module] = ast.parse(path.read_bytes())
        self.statements = {
            module: list(self.parse_import_statements(module)) for module in self.trees
        }

    def is_package(self, module):
        return module in self.paths and self.paths[module].name == "__init__.py"

    def parse_import_statements(self, module):
        """Yield an Import for each name in the import statements of `module`."""
        package = ".".join(self.paths[module].parent.parts)
        for node, is_type_only in walk_with_context(self.trees[module]):
            if not isinstance(node, ast.Import | ast.ImportFrom):
                continue
            for alias in node.names:
                source = alias.name
                name = None
                if isinstance(node, ast.ImportFrom):
                    source = "." * node.level + (node.module or "")
                    name = alias.name
                yield Import(
                    importer=module,
                    line_number=node.lineno,
                    source=resolve_name(source, package),
                    name=name,
                    local_name=alias.asname or alias.name,
                    is_relative=source.startswith("."),
                    is_type_only=is_type_only,
                )

    def find_attribute_imports(self, module):
        """Yield an Import for each `package.name`, which imports `name` lazily."""
        packages = {
            item.local_name: item
            for item in self.statements[module]
            if self.is_package(self.resolve_module(item)) and self.binds_module(item)
        }
        for node, is_type_only in walk_with_context(self.trees[module]):
            match node:
                case ast.Attribute(ast.Name(local_name)) if local_name in packages:
                    package_import = packages[local_name]
                    yield Import(
                        importer=module,
                        line_number=node.lineno,
                        source=self.resolve_module(package_import),
                        name=node.attr,
                        local_name=node.attr,
                        is_relative=package_import.is_relative,
                        is_type_only=is_type_only or package_import.is_type_only,
                    )

    def list_imports(self, package=None):
        """Return the imports of every module, or of the modules in `package`."""
        imports = []
        for module in self.trees:
            if package is None or is_within(module, package):
                imports += self.statements[module]
                imports += self.find_attribute_imports(module)
        return imports

    def binds_module(self, item):
        """Return whether the Import `item` binds a module, not one of its members."""
        return item.name is None or f"{item.source}.{item.name}" in self.trees

    def resolve_module(self, item):
        """Return the module that Import `item` loads, following re-exported names.

        A package lists its lazy names under TYPE_CHECKING, so they are followed too.
        """
        if item.name is None:
            return item.source
        if self.binds_module(item):
            return f"{item.source}.{item.name}"
        if self.is_package(item.source):
            for export in self.statements[item.source]:
                if export.local_name == item.name and export != item:
                    return self.resolve_module(export)
        return item.source

    def get_public_names(self, module):
        """Return the `__all__` of `module`, or an empty list."""
        for node in self.trees[module].body:
            match node:
                case ast.Assign([ast.Name("__all__")], value):
                    return ast.literal_eval(value)
        return []


def is_within(module, package):
    """Return whether `module` is `package` or one of its submodules."""
    return module == package or module.startswith(package + ".")
