"""Generate source code with the inner loops unrolled for fixed dimensions.

An interpreter spends more time on loop control than on arithmetic, and
`a0*b0 + a1*b1 + a2*b2` on local variables has no loop. Each generator returns the
source of a function named `kernel`; by default it has the signature of the primitive of
the same name. Only dimensions and operator symbols are interpolated into the source.
"""

_MAX_TWO_BLOCK_WIDTH = 6  # the longest tuple that takes two heap blocks on MicroPython


def expand_pattern(pattern: str, stop: int, separator: str = "", start: int = 0) -> str:
    """Repeat `pattern` for each index in range(start, stop), substituted for #.

    >>> expand_pattern("a#*b#", 2, "+")
    'a0*b0+a1*b1'
    """
    return separator.join([pattern.replace("#", str(i)) for i in range(start, stop)])


def _list_names(prefix: str, count: int) -> str:
    """Return the variables of a vector: `a0,a1,`."""
    return expand_pattern(prefix + "#,", count)


def _list_rows(prefix: str, row_count: int, width: int) -> str:
    """Return the variables of a matrix: `(a0_0,a0_1,),(a1_0,a1_1,),`."""
    rows = [_list_names(f"{prefix}{i}_", width) for i in range(row_count)]
    return "".join([f"({row})," for row in rows])


def _write_product_row(inner_size: int, width: int) -> str:
    """Return the expression for the vector `a` times the matrix `b`."""
    entries = [expand_pattern(f"a#*b#_{j}", inner_size, "+") for j in range(width)]
    return f"({','.join(entries)},)"


def define_kernel(parameters: str, statements: list[str]) -> str:
    """Return the source of the function `kernel`, with `statements` as its body."""
    body = "\n    ".join(statements)
    return f"def kernel({parameters}):\n    {body}"


# The `fixed` kernels are for one shape. They allocate little but their result.


def generate_fixed_product(row_count: int, inner_size: int, width: int) -> str:
    """The result rows pass through the variables r0, r1, ..., in place of a list.

    Unrolling the loop over the rows would need `row_count` times as much heap.
    """
    shifts = "".join([f"r{i}=r{i + 1};" for i in range(row_count - 1)])
    return f"""
def kernel(left, right):
    {_list_rows("b", inner_size, width)} = right
    {expand_pattern("r#=", row_count)}None
    for {_list_names("a", inner_size)} in left:
        {shifts}r{row_count - 1} = {_write_product_row(inner_size, width)}
    return {_list_names("r", row_count)}"""


def _define_row_kernel(
    parameters: str, unpacking: str, entry: str, row_count: int, width: int
) -> str:
    """Return a kernel that runs `unpacking` for each row #, then `entry` by column."""
    row = expand_pattern(entry + ",", width)
    if width <= _MAX_TWO_BLOCK_WIDTH:
        body = expand_pattern(f"{unpacking};r#={row};", row_count)
        return define_kernel(
            parameters, [body, "return " + _list_names("r", row_count)]
        )
    # The allocator rescans every gap that is too small for a row, until an object of
    # one block fills it. A list is such an object, and it shrinks the frame too.
    body = expand_pattern(f"{unpacking};r[#]={row};", row_count)
    return define_kernel(parameters, [f"r=[0]*{row_count}", body, "return tuple(r)"])


def generate_fixed_entrywise(symbol: str, row_count: int, width: int) -> str:
    unpacking = f"{_list_names('a', width)}=left[#];{_list_names('b', width)}=right[#]"
    entry = f"a#{symbol}b#"
    return _define_row_kernel("left, right", unpacking, entry, row_count, width)


def generate_fixed_scalar(symbol: str, row_count: int, width: int) -> str:
    unpacking = _list_names("a", width) + "=rows[#]"
    entry = f"a#{symbol}scalar"
    return _define_row_kernel("rows, scalar", unpacking, entry, row_count, width)


def generate_fixed_transpose(row_count: int, width: int) -> str:
    columns = [expand_pattern(f"a#_{j}", row_count, ",") for j in range(width)]
    return f"""
def kernel(rows):
    {_list_rows("a", row_count, width)} = rows
    return ({",),(".join(columns)},),"""


def generate_dots(width: int) -> str:
    return f"""
def kernel(rows, vector):
    {_list_names("b", width)} = vector
    results = []
    for {_list_names("a", width)} in rows:
        results.append({expand_pattern("a#*b#", width, "+")})
    return results"""


def generate_dot_table(width: int) -> str:
    return f"""
def kernel(rows, columns):
    table = []
    for {_list_names("a", width)} in rows:
        results = []
        for {_list_names("b", width)} in columns:
            results.append({expand_pattern("a#*b#", width, "+")})
        table.append(tuple(results))
    return tuple(table)"""


def generate_product(inner_size: int, width: int) -> str:
    return f"""
def kernel(left, right):
    {_list_rows("b", inner_size, width)} = right
    table = []
    for {_list_names("a", inner_size)} in left:
        table.append({_write_product_row(inner_size, width)})
    return tuple(table)"""


def generate_entrywise(symbol: str, width: int) -> str:
    return f"""
def kernel(left, right):
    table = []
    for ({_list_names("a", width)}), ({_list_names("b", width)}) in zip(left, right):
        table.append(({expand_pattern("a#" + symbol + "b#,", width)}))
    return tuple(table)"""


def generate_scalar(symbol: str, width: int) -> str:
    return f"""
def kernel(rows, scalar):
    table = []
    for {_list_names("a", width)} in rows:
        table.append(({expand_pattern("a#" + symbol + "scalar,", width)}))
    return tuple(table)"""


def generate_subtract_dots(width: int) -> str:
    return f"""
def kernel(values, factors, vectors):
    [{_list_names("f", width)}] = factors
    results = []
    for x, [{_list_names("v", width)}] in zip(values, vectors):
        results.append(x{expand_pattern("-f#*v#", width)})
    return results"""


def generate_subtract_multiples(width: int) -> str:
    return f"""
def kernel(rows, factors, pivot_row):
    [{_list_names("p", width)}] = pivot_row
    results = []
    for [{_list_names("x", width)}], factor in zip(rows, factors):
        results.append([{expand_pattern("x#-factor*p#,", width)}])
    return results"""


def generate_four_row_update(width: int) -> str:
    """`subtract_dots` for four rows at once, so that each vector is unpacked once."""
    updates = []
    for i in range(4):
        terms = expand_pattern(f"-f{i}_#*v#", width)
        updates.append(f"r{i}.append(x{i}{terms})")
    return f"""
def kernel(rows, factors, vectors):
    {_list_rows("f", 4, width)} = factors
    r0, r1, r2, r3 = results = [], [], [], []
    for x0, x1, x2, x3, ({_list_names("v", width)}) in zip(*rows, vectors):
        {";".join(updates)}
    return results"""


def generate_compute_crout_column(k: int) -> str:
    return f"""
def kernel(rows, lower_rows, upper_column):
    [{_list_names("u", k)}] = upper_column
    results = []
    for row, [{_list_names("l", k)}] in zip(rows, lower_rows):
        results.append(row[{k}]{expand_pattern("-l#*u#", k)})
    return results"""


def generate_compute_crout_row(k: int) -> str:
    return f"""
def kernel(row, lower_row, upper_columns):
    [{_list_names("l", k)}] = lower_row
    results = []
    for x, upper_column in zip(row, upper_columns):
        [{_list_names("u", k)}] = upper_column
        x = x{expand_pattern("-l#*u#", k)}
        upper_column.append(x)
        results.append(x)
    return results"""


def generate_affine(width: int) -> str:
    return f"""
def kernel(rows, center, coefficients, offset):
    {_list_names("c", width)} = center
    {_list_names("w", width)} = coefficients
    results = []
    for {_list_names("x", width)} in rows:
        results.append(offset{expand_pattern("+w#*(x#-c#)", width)})
    return results"""


def _write_norm(n: int) -> str:
    """Return the expression for the Frobenius norm of the n x n matrix `a`."""
    entries = "".join([_list_names(f"a{i}_", n) for i in range(n)])
    return f"hypot({entries})"


def _write_row_swap(i: int, k: int, width: int, start: int = 0) -> str:
    return expand_pattern(f"a{k}_#,a{i}_#=a{i}_#,a{k}_#;", width, start=start)


def generate_inverse(n: int) -> str:
    """`linalg.gauss_jordan.invert`: kernel(rows) returns (inverse, condition)."""
    matrix = _list_rows("a", n, n)
    statements = [f"{matrix} = rows", f"norm = {_write_norm(n)}"]
    column_swaps = []
    for k in range(n):
        for i in range(k + 1, n):
            is_swapped = f"s{k}_{i}"
            statements.append(f"{is_swapped} = abs(a{i}_{k}) > abs(a{k}_{k})")
            statements.append(f"if {is_swapped}: {_write_row_swap(i, k, n)}")
            column_swap = expand_pattern(f"a#_{k},a#_{i}=a#_{i},a#_{k};", n)
            column_swaps.append(f"if {is_swapped}: {column_swap}")
        statements.append(f"p{k} = a{k}_{k}; a{k}_{k} = 1.0")
        statements.append(expand_pattern(f"a{k}_#/=p{k};", n))
        for i in range(n):
            if i != k:
                statements.append(f"f = a{i}_{k}; a{i}_{k} = 0.0")
                statements.append(expand_pattern(f"a{i}_#-=f*a{k}_#;", n))
    statements += reversed(column_swaps)
    condition = f"hypot(norm, {_list_names('p', n)}) * {_write_norm(n)}"
    statements.append(f"return ({matrix}), {condition}")
    return define_kernel("rows", statements)


def _write_lu(n: int, width: int) -> list[str]:
    """Return statements that compute U, `sign`, `norm` and `bound` from `rows`.

    Each entry undergoes the operations of `linalg.lu.LUFactors`, in the same order.
    `bound` is the determinant's bound on the condition number; see `condition_below`.
    """
    statements = [f"{_list_rows('a', n, n)} = rows", f"norm = {_write_norm(n)}"]
    statements.append("sign = 1.0")
    for k in range(n):
        for i in range(k + 1, n):
            swap = _write_row_swap(i, k, width, start=k)
            statements.append(f"if abs(a{i}_{k}) > abs(a{k}_{k}): {swap}sign = -sign")
        for i in range(k + 1, n):
            statements.append(f"f = a{i}_{k} / a{k}_{k}")
            statements.append(expand_pattern(f"a{i}_#-=f*a{k}_#;", width, start=k + 1))
    pivots = expand_pattern("a#_#,", n)
    ratios = expand_pattern("*(s/a#_#)", n)
    statements.append(f"s = norm / {max(n - 1, 1) ** 0.5}")
    statements.append(f"bound = abs(hypot(norm, {pivots}) / s{ratios})")
    return statements


def generate_determinant(n: int) -> str:
    """LU factorization: kernel(rows) returns (determinant, condition bound)."""
    statements = _write_lu(n, n)
    statements.append(f"return sign{expand_pattern('*a#_#', n)}, bound")
    return define_kernel("rows", statements)


def generate_solve(n: int) -> str:
    """LU factorization: kernel(rows, b) returns (x, condition bound, norm of A)."""
    statements = [expand_pattern(f"a#_{n},", n) + " = b"]  # column n is b
    statements += _write_lu(n, n + 1)
    for i in reversed(range(n)):
        terms = expand_pattern(f"-a{i}_#*x#", n, start=i + 1)
        statements.append(f"x{i} = (a{i}_{n}{terms}) / a{i}_{i}")
    statements.append(f"return [{_list_names('x', n)}], bound, norm")
    return define_kernel("rows, b", statements)


def generate_bareiss(n: int, width: int) -> str:
    """`linalg.bareiss.solve_integers` without row swaps, for n rows of [A | B]."""
    statements = [f"{_list_rows('a', n, width)} = rows"]
    for k in range(n):
        division = f"//a{k - 1}_{k - 1}" if k else ""
        # The determinant alone does not depend on the rows above the pivot.
        first_row = 0 if width > n else k
        for i in range(first_row, n):
            if i != k:
                update = f"a{i}_#=(a{k}_{k}*a{i}_#-a{i}_{k}*a{k}_#){division};"
                statements.append(expand_pattern(update, width, start=k + 1))
    columns = [expand_pattern(f"a#_{j},", n) for j in range(n, width)]
    numerators = "".join([f"({column})," for column in columns])
    statements.append(f"return [{numerators}], a{n - 1}_{n - 1}")
    return define_kernel("rows", statements)
