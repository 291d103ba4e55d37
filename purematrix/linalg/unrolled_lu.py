"""The steps of `lu` on a narrow submatrix, as code that is generated for its width.

A kernel runs up to _STEP_COUNT steps. Each completes one column and selects its pivot;
one pass over the rows then subtracts all these pivot rows, which are local variables.
Every entry undergoes the operations of Crout's method in the same order, so the factors
are identical, but a step calls no other kernel.

In the source, `pk_j` is entry j of pivot row k, and `fk` a row's multiplier for it.
"""

from ..kernels.codegen import define_kernel, expand_pattern
from ..kernels.tuned import compile_source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Kernel, Rows
    from .fields import Lists

# The source for all steps, and so the time of the first call, grows with its square.
MAX_WIDTH = 32
_STEP_COUNT = 8

_kernels: "dict[tuple[int, int], Kernel | None]" = {}


def factor_narrow(
    rows: "Rows", open_rows: "Lists", packed: "Lists", pivot_indices: list[int]
) -> "Rows":
    """Factor the submatrix `rows` if it is narrow, and return the part that remains.

    `open_rows` hold the multipliers that each of `rows` has so far. Each step completes
    one of them, moves it to `packed`, and appends its index to `pivot_indices`.
    """
    if len(rows[0]) > MAX_WIDTH:
        return rows
    rows = list(map(list, rows))
    while rows and rows[0]:
        width = len(rows[0])
        key = (width, min(_STEP_COUNT, len(rows), width))
        if key not in _kernels:
            _kernels[key] = compile_source(_generate_steps(*key))
        kernel = _kernels[key]
        if not kernel:  # the host forbids `exec`
            return rows
        rows = kernel(rows, open_rows, packed, pivot_indices)
    return []


def _generate_steps(width: int, step_count: int) -> str:
    statements = []
    for k in range(step_count):
        statements += _write_pivot_search(k)
        statements += _write_pivot_row(k, width)
    statements += _write_update(width, step_count)
    return define_kernel("rows, open_rows, packed, pivot_indices", statements)


def _write_pivot_search(k: int) -> list[str]:
    """Return statements that update column k, and set `index` to its largest entry."""
    statements = ["largest = 0.0; index = i = 0", "for row in rows:"]
    if k:
        j = k - 1
        terms = expand_pattern(f"-row[#]*p#_{k}", j)
        statements.append(f"    row[{j}] = f = row[{j}] / divisor")
        statements.append(f"    row[{k}] = x = row[{k}]{terms}-f*p{j}_{k}")
    else:
        statements.append("    x = row[0]")
    statements.append("    if abs(x) > largest: largest = abs(x); index = i")
    statements.append("    i += 1")
    return statements


def _write_pivot_row(k: int, width: int) -> list[str]:
    """Return statements that complete the row at `index`, and move it to `packed`."""
    entries = expand_pattern("f#,", k) + expand_pattern(f"p{k}_#,", width, start=k)
    statements = [f"{entries} = rows.pop(index)"]
    if k:
        for j in range(k + 1, width):
            statements.append(f"p{k}_{j} = p{k}_{j}" + expand_pattern(f"-f#*p#_{j}", k))
    statements.append(f"packed.append(open_rows.pop(index) + [{entries}])")
    statements.append("pivot_indices.append(index)")
    statements.append(f"divisor = p{k}_{k} or 1.0")
    return statements


def _write_update(width: int, step_count: int) -> list[str]:
    """Return statements that subtract the pivot rows from the other rows."""
    multipliers = expand_pattern("f#,", step_count)
    entries = expand_pattern("x#,", width, start=step_count)
    differences = [
        f"x{j}" + expand_pattern(f"-f#*p#_{j}", step_count)
        for j in range(step_count, width)
    ]
    return [
        "submatrix = []",
        f"for ({multipliers}{entries}), open_row in zip(rows, open_rows):",
        f"    f{step_count - 1} /= divisor",
        f"    open_row += {multipliers}",
        f"    submatrix.append([{','.join(differences)}])",
        "return submatrix",
    ]
