"""Select the fastest form of each primitive: generated code, `math`, or `portable`.

The selection is made once for each set of dimensions, so equal calls give equal digits.
A size limit of 0 disables generated code, which would exhaust a small heap. Matrices up
to 8 x 8, as in a control loop, have generated code on every runtime.

For those, MicroPython spends most of its time on allocation. It also allocates the
frame of a function that needs more than 11 slots for variables and temporaries, so the
functions between an operator of Matrix and its kernel are short.
"""

import math

from ..runtime import HAS_FAST_HYPOT, HAS_FAST_SUMPROD, HAS_LARGE_HEAP, MANTISSA
from . import portable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .._typing import (
        Data,
        Entry,
        FloatRows,
        FloatVector,
        IntRows,
        Kernel,
        Rows,
        Vector,
    )

# The largest order n for which an entire algorithm is unrolled.
MAX_UNROLLED_SIZE = 8 if HAS_LARGE_HEAP else 3
_MAX_FIXED_SIZE = 8  # the largest dimension for which each shape has its own kernel
# A small heap holds this many kernels, of up to 1 kB each, and compiles one only while
# this many bytes are free. The first takes 13 kB, with `codegen` and its names.
_MAX_KERNEL_COUNT = 40
_MIN_FREE_HEAP = 32 * 1024
# The widths up to which one loop is unrolled: for any number of rows, in an
# elimination, and when there are enough rows to amortize the compilation.
_MAX_NARROW_WIDTH = 16 if HAS_LARGE_HEAP else 0
_MAX_ELIMINATION_WIDTH = 32 if HAS_LARGE_HEAP else 0
_MAX_WIDTH = 128 if HAS_LARGE_HEAP else 0
_MAX_DOT_WIDTH = _MAX_WIDTH or 16  # the one kernel that a small heap also compiles
_MIN_DOT_COUNT = 32 if HAS_LARGE_HEAP else 64
_MIN_SPLIT_ROW_COUNT = 8  # amortizes the slicing of rows wider than _MAX_DOT_WIDTH
_MAX_WIDTH_PER_ROW = 8  # amortizes the compilation of an entrywise kernel
_MIN_SUMPROD_WIDTH = 25  # from here `math.sumprod` is faster than an unrolled sum
# From these dimensions of a product of ints, packing and unpacking its rows pays off.
_MIN_PACKED_WIDTH = 16
_MIN_PACKED_ROW_COUNT = 8
_MAX_EXACT_INT = 1 << MANTISSA  # up to here, conversion to a float does not round

_kernel_cache: "dict[tuple[str | int, ...], Kernel | None]" = {}


def get_kernel(*key: "str | int") -> "Kernel | None":
    """Return the compiled source of `codegen.generate_NAME(*arguments)`.

    `key` is NAME followed by the arguments. Returns None if the host forbids `exec`,
    or if a small heap has no space for the kernel.
    """
    try:
        return _kernel_cache[key]
    except KeyError:
        if not HAS_LARGE_HEAP and len(_kernel_cache) >= _MAX_KERNEL_COUNT:
            return None
    kernel = None
    if HAS_LARGE_HEAP or _measure_free_heap() >= _MIN_FREE_HEAP:
        try:
            kernel = _compile_kernel(key)
        except MemoryError:
            pass  # the free space is fragmented
    return _kernel_cache.setdefault(key, kernel)


def _measure_free_heap() -> int:
    """Collect the garbage, which would fragment the heap, and return the free bytes."""
    import gc

    gc.collect()
    return int(gc.mem_free())  # type: ignore[attr-defined]


def _compile_kernel(key: "tuple[str | int, ...]") -> "Kernel | None":
    from . import codegen

    return compile_source(getattr(codegen, f"generate_{key[0]}")(*key[1:]))


def compile_source(source: str) -> "Kernel | None":
    """Return the function `kernel` in `source`, or None if the host forbids `exec`."""
    namespace: dict[str, Kernel] = {"hypot": _hypot}
    try:
        exec(source, namespace)
    except Exception:  # the exception type depends on the host
        return None
    return namespace["kernel"]


class _FixedShapeKernels:
    """The kernels of one operation, compiled on first use for each small shape.

    `name` is the start of the key for `get_kernel`; the shape completes it.
    """

    def __init__(self, *name: "str | int") -> None:
        self._name = name
        self._kernels: "dict[int, Kernel]" = {}

    def select_kernel(self, rows: "Rows") -> "Kernel | None":
        """Return the kernel for the shape of `rows`, or None if there is none."""
        row_count = len(rows)
        if not 0 < row_count <= _MAX_FIXED_SIZE:
            return None
        key = len(rows[0]) * _MAX_FIXED_SIZE + row_count  # a tuple would be allocated
        return self._kernels.get(key) or self._add_kernel(key, rows)

    def _add_kernel(self, key: int, rows: "Rows") -> "Kernel | None":
        if not 0 < len(rows[0]) <= _MAX_FIXED_SIZE:
            return None
        kernel = get_kernel(*self._name + (len(rows), len(rows[0])))
        if kernel:
            self._kernels[key] = kernel
        return kernel


_product_kernels = {
    row_count: _FixedShapeKernels("fixed_product", row_count)
    for row_count in range(1, _MAX_FIXED_SIZE + 1)
}
_entrywise_kernels = {x: _FixedShapeKernels("fixed_entrywise", x) for x in "+-*"}
_scalar_kernels = {x: _FixedShapeKernels("fixed_scalar", x) for x in "*/"}
_transpose_kernels = _FixedShapeKernels("fixed_transpose")


def _compute_hypot(vector: "FloatVector") -> float:
    """Return the Euclidean norm, without overflow or underflow in the squares."""
    return math.hypot(*vector)


norm = _compute_hypot if HAS_FAST_HYPOT else portable.norm
_hypot: "Kernel" = math.hypot if HAS_FAST_HYPOT else lambda *vector: norm(vector)
dot: "Callable[[Vector, Vector], Entry]" = portable.dot
if HAS_FAST_SUMPROD:
    dot = math.sumprod


def compute_frobenius_norm(rows: "FloatRows") -> float:
    """Return the Euclidean norm of all entries of a real matrix."""
    if HAS_FAST_HYPOT:
        return math.hypot(*[math.hypot(*row) for row in rows])
    return norm(list(map(norm, rows)))


def product(left: "Rows", right: "Rows") -> "Data":
    """Return the matrix product of two sequences of rows, as a tuple of rows.

    >>> product([[1, 2]], [[3], [4]])
    ((11,),)
    """
    kernel = None
    if len(left) in _product_kernels:
        kernel = _product_kernels[len(left)].select_kernel(right)
    elif HAS_LARGE_HEAP and len(right) <= _MAX_FIXED_SIZE:
        if 0 < len(right[0]) <= _MAX_FIXED_SIZE:
            kernel = get_kernel("product", len(right), len(right[0]))
    if kernel:
        result: Data = kernel(left, right)
        return result
    return compute_dot_table(left, list(zip(*right)))


def multiply_integers(left: "IntRows", right: "IntRows") -> "Data":
    """Return `product(left, right)` for ints; small ones are multiplied in bulk."""
    if len(right[0]) >= _MIN_PACKED_WIDTH and len(left) >= _MIN_PACKED_ROW_COUNT:
        if HAS_FAST_SUMPROD:  # the thresholds are measured against `math.sumprod`
            from .packed import try_packed_product

            return try_packed_product(left, right) or product(left, right)
    return product(left, right)


def transpose(rows: "Rows") -> "Data":
    """Return the columns of `rows`, as a tuple of tuples."""
    if not HAS_LARGE_HEAP:  # there, `zip` allocates an iterator per row
        kernel = _transpose_kernels.select_kernel(rows)
        if kernel:
            result: Data = kernel(rows)
            return result
    return tuple(zip(*rows))


def compute_dot_table(rows: "Rows", columns: "Rows") -> "Data":
    """Return the table whose entry (i, j) is rows[i] . columns[j]."""
    width = len(rows[0])
    if HAS_FAST_SUMPROD and width >= _MIN_SUMPROD_WIDTH:
        return tuple([tuple(map(dot, [row] * len(columns), columns)) for row in rows])
    if width > _MAX_NARROW_WIDTH and len(rows) * len(columns) < _MIN_DOT_COUNT:
        return portable.compute_dot_table(rows, columns)
    if width <= _MAX_DOT_WIDTH:
        kernel = get_kernel("dot_table", width) or portable.compute_dot_table
        return kernel(rows, columns)
    if min(len(rows), len(columns)) < _MIN_SPLIT_ROW_COUNT:
        return portable.compute_dot_table(rows, columns)
    half = width // 2
    first = compute_dot_table([x[:half] for x in rows], [x[:half] for x in columns])
    second = compute_dot_table([x[half:] for x in rows], [x[half:] for x in columns])
    return portable.apply_entrywise("+", first, second)


# Iterative solvers call `dots` in their inner loop, and an int key is the fastest.
_dots_kernels: "dict[int, Callable[[Rows, Vector], list[Entry]]]" = {}


def dots(rows: "Rows", vector: "Vector") -> "list[Entry]":
    """Return the matrix-vector product: rows[i] . vector for each i."""
    width = len(vector)
    if width in _dots_kernels:
        return _dots_kernels[width](rows, vector)
    if 0 < width <= max(_MAX_NARROW_WIDTH, _MAX_FIXED_SIZE):
        kernel = get_kernel("dots", width)
        if kernel:
            _dots_kernels[width] = kernel
            return dots(rows, vector)
    return list(compute_dot_table((vector,), rows)[0])


def _select_row_kernel(name: str, symbol: str, rows: "Rows") -> "Kernel | None":
    """Return the entrywise kernel for any number of rows of this width, or None."""
    width = len(rows[0]) if rows else 0
    if 0 < width <= _MAX_WIDTH and width <= _MAX_WIDTH_PER_ROW * len(rows):
        return get_kernel(name, symbol, width)
    return None


def apply_entrywise(symbol: str, left: "Rows", right: "Rows") -> "Data":
    """Apply the operator `symbol` (+, - or *) to corresponding entries."""
    kernel = _entrywise_kernels[symbol].select_kernel(left)
    kernel = kernel or _select_row_kernel("entrywise", symbol, left)
    if kernel:
        result: Data = kernel(left, right)
        return result
    return portable.apply_entrywise(symbol, left, right)


def apply_scalar(symbol: str, rows: "Rows", scalar: "Entry") -> "Data":
    """Apply the operator `symbol` (* or /), with `scalar` as the right operand."""
    kernel = _scalar_kernels[symbol].select_kernel(rows)
    kernel = kernel or _select_row_kernel("scalar", symbol, rows)
    if kernel:
        result: Data = kernel(rows, scalar)
        return result
    return portable.apply_scalar(symbol, rows, scalar)


def try_convert_ints(rows: "Rows") -> "Data | None":
    """Return small ints as floats, with few allocations on a small heap; or None."""
    if HAS_LARGE_HEAP or not (rows and rows[0]):
        return None
    for row in rows:
        if max(row) > _MAX_EXACT_INT or min(row) < -_MAX_EXACT_INT:
            return None
    return apply_scalar("*", rows, 1.0)


def select_kernel(name: str, width: int) -> "Kernel":
    """Return the elimination primitive `portable.NAME`, unrolled for `width` terms."""
    if 0 <= width <= _MAX_ELIMINATION_WIDTH and HAS_LARGE_HEAP:
        kernel = get_kernel(name, width)
        if kernel:
            return kernel
    portable_kernel: Kernel = getattr(portable, name)
    return portable_kernel


_crout_kernels: "dict[int, tuple[Kernel, Kernel]]" = {}


def get_crout_kernels(k: int) -> "tuple[Kernel, Kernel]":
    """Return `compute_crout_column` and `compute_crout_row` for step k."""
    if k not in _crout_kernels:
        compute_column = select_kernel("compute_crout_column", k)
        _crout_kernels[k] = (compute_column, select_kernel("compute_crout_row", k))
    return _crout_kernels[k]


def subtract_dots(
    values: "Vector", factors: "Vector", vectors: "Rows"
) -> "list[Entry]":
    """Return values[i] - factors . vectors[i] for each i."""
    kernel = select_kernel("subtract_dots", len(factors))
    result: list[Entry] = kernel(values, factors, vectors)
    return result


def subtract_product(
    rows: "Rows", left: "Rows", right_columns: "Rows"
) -> "list[list[Entry]]":
    """Return rows - left @ right, given the columns of `right`."""
    results: list[list[Entry]] = []
    kernel = get_kernel("four_row_update", len(left[0])) if HAS_LARGE_HEAP else None
    if kernel:
        for i in range(0, len(rows) - 3, 4):
            results += kernel(rows[i : i + 4], left[i : i + 4], right_columns)
    for i in range(len(results), len(rows)):
        results.append(subtract_dots(rows[i], left[i], right_columns))
    return results


def affine(
    rows: "FloatRows", center: "FloatVector", coefficients: "FloatVector", offset: float
) -> list[float]:
    """Return offset + coefficients . (row - center) for each row.

    The terms are summed from left to right on every runtime. Raises ValueError if a
    row differs in length from `coefficients`.
    """
    kernel = None
    if 0 < len(coefficients) <= _MAX_WIDTH:
        kernel = get_kernel("affine", len(coefficients))
    return (kernel or portable.affine)(rows, center, coefficients, offset)
