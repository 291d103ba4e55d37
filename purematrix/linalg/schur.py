"""The Schur form A = Q T Q', by Francis' double-shift QR algorithm.

Q is unitary. T is upper triangular, except for 2 x 2 blocks on its diagonal. Two shifts
are applied at once, so for a real A, whose complex eigenvalues are conjugate pairs, the
arithmetic stays real. Domain: real or complex.

Cost: about 15 n^3 operations. Source: Golub and Van Loan, Matrix Computations, ch. 7.
"""

from ..errors import ConvergenceError
from ..numeric.dtypes import COMPLEX
from ..runtime import EPS
from .fields import get_field
from .hessenberg import reduce_to_hessenberg
from .transformations import MIN_NORM, ZERO_THRESHOLD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Entry, Rows
    from .fields import Field, Lists

    # (a, b, tau, c, d) is I - (1, a, b)^T (tau, c, d), where (c, d) = tau conj(a, b).
    Reflector = tuple[Entry, Entry, float, Entry, Entry]

MAX_SWEEPS = 300  # per eigenvalue; three or four are typical
# After this many sweeps, deflation is relative to the matrix, not to adjacent entries.
_MAX_STRICT_SWEEPS = 30
# The standard shifts cycle on some matrices, such as permutations. At this interval
# they are replaced by the exceptional shifts of LAPACK's dlahqr.
_EXCEPTIONAL_SHIFT_INTERVAL = 10
_WINDOW_SIZE = 10
_MIN_PREDICTION_SIZE = 24


def compute_schur(rows: "Rows", *, blocks_only: bool = False) -> "tuple[Lists, Lists]":
    """Return the rows of T and of Q, for a matrix whose largest entry is near 1.

    With `blocks_only`, Q is empty and only the diagonal blocks of T are valid.
    """
    field = get_field(rows)
    t, q = reduce_to_hessenberg(rows)
    if blocks_only:
        q = []
    size = len(t)
    t = _add_border(t)
    q = [row + [0.0] for row in q]
    last = size - 1
    sweep_count = 0
    while last > 0:
        first = _deflate_block(t, last, strict=sweep_count < _MAX_STRICT_SWEEPS)
        if first >= last - 1:
            last = first - 1
            sweep_count = 0
            continue
        sweep_count += 1
        if sweep_count > MAX_SWEEPS:
            raise ConvergenceError(f"eigenvalue {last} did not converge")
        if sweep_count == 1 and last - first >= _MIN_PREDICTION_SIZE:
            shifts = _predict_shifts(t, last, field)
        else:
            shifts = _choose_shifts(t, first, last, sweep_count, field)
        _run_sweep(t, q, first, last, shifts, field)
    return [row[:size] for row in t[:size]], [row[:size] for row in q]


def _add_border(rows: "Lists") -> "Lists":
    """Add a zero row and column, so that every reflector of a sweep has 3 entries."""
    return [row + [0.0] for row in rows] + [[0.0] * (len(rows) + 1)]


def _deflate_block(t: "Lists", last: int, *, strict: bool) -> int:
    """Zero the lowest negligible subdiagonal entry up to row `last`; return its row."""
    min_tolerance = ZERO_THRESHOLD if strict else EPS
    for k in range(last, 0, -1):
        tolerance = EPS * (abs(t[k - 1][k - 1]) + abs(t[k][k])) + min_tolerance
        if abs(t[k][k - 1]) <= tolerance:
            t[k][k - 1] = 0.0
            return k
    return 0


def _choose_shifts(
    t: "Lists", first: int, last: int, sweep_count: int, field: "Field"
) -> "tuple[Entry, Entry]":
    """Return the mean and the discriminant: the shifts are mean +- its square root."""
    interval_count, remainder = divmod(sweep_count, _EXCEPTIONAL_SHIFT_INTERVAL)
    if not remainder:
        k = last if interval_count % 2 else first + 2
        scale = abs(t[k][k - 1]) + abs(t[k - 1][k - 2])
        return t[k][k] + 0.75 * scale, -0.4375 * scale * scale
    # The eigenvalues of the trailing 2 x 2 block.
    a = t[last - 1][last - 1]
    d = t[last][last]
    mean = (a + d) / 2
    discriminant = (a - d) * (a - d) / 4 + t[last - 1][last] * t[last][last - 1]
    if field.dtype != COMPLEX and discriminant < 0:
        return mean, discriminant
    # Unless they are a conjugate pair, the one nearer to d is used twice.
    root = field.compute_sqrt(discriminant)
    if field.get_real_part(field.conjugate(root) * (d - a)) > 0:
        return mean + root, 0.0
    return mean - root, 0.0


def _predict_shifts(t: "Lists", last: int, field: "Field") -> "tuple[Entry, Entry]":
    """Return the eigenvalues that converge first in a copy of a trailing window.

    They are much closer to eigenvalues of T than those of the trailing 2 x 2 block, so
    a few sweeps on the window save one or two on the entire matrix.
    """
    start = last + 1 - _WINDOW_SIZE
    window = _add_border([row[start : last + 1] for row in t[start : last + 1]])
    last = _WINDOW_SIZE - 1
    for sweep_count in range(1, _EXCEPTIONAL_SHIFT_INTERVAL):
        first = _deflate_block(window, last, strict=True)
        shifts = _choose_shifts(window, first, last, sweep_count, field)
        if first >= last - 1:
            break
        _run_sweep(window, [], first, last, shifts, field)
    return shifts


def _compute_reflector(
    x: "Entry", y: "Entry", z: "Entry", field: "Field"
) -> "tuple[Reflector, Entry]":
    """Return the Householder reflector of (x, y, z) onto (beta, 0, 0), and beta."""
    length = field.compute_norm((x, y, z))
    if length <= MIN_NORM or not (y or z):
        return (0.0, 0.0, 0.0, 0.0, 0.0), x
    cosine = x / length
    magnitude = abs(cosine)
    sign = cosine / magnitude if magnitude > ZERO_THRESHOLD else 1.0
    tau = 1 + magnitude
    head = sign * tau  # of (x - beta) / length, where beta's sign avoids cancellation
    a = y / length / head
    b = z / length / head
    reflector = (a, b, tau, tau * field.conjugate(a), tau * field.conjugate(b))
    return reflector, -sign * length


def _run_sweep(
    t: "Lists",
    q: "Lists",
    first: int,
    last: int,
    shifts: "tuple[Entry, Entry]",
    field: "Field",
) -> None:
    """Create a bulge from the first column of (T - s1)(T - s2), and chase it."""
    mean, discriminant = shifts
    head = t[first][first] - mean
    subdiagonal = t[first + 1][first]
    x = head * head - discriminant + t[first][first + 1] * subdiagonal
    y = subdiagonal * (head + (t[first + 1][first + 1] - mean))
    z = subdiagonal * t[first + 2][first + 1]
    column_stop = len(t) - 1 if q else last + 1
    reflectors = []
    for k in range(first, last):
        rows = t[k : k + 3]
        if k > first:
            x = rows[0][k - 1]
            y = rows[1][k - 1]
            z = rows[2][k - 1]
        reflector, beta = _compute_reflector(x, y, z, field)
        if k > first:
            rows[0][k - 1] = beta
            rows[1][k - 1] = rows[2][k - 1] = 0.0
        _reflect_rows(rows, range(k, column_stop), reflector)
        _reflect_columns(t[first : min(k + 3, last) + 1], k, reflector)
        reflectors.append((k, k + 2) + reflector)
    if q:  # the sweep does not depend on these rows, so each takes it in one loop
        for row in t[:first] + q:
            x, y = row[first : first + 2]
            for i, j, a, b, tau, c, d in reflectors:
                z = row[j]
                projection = x + a * y + b * z
                row[i] = x - projection * tau
                x = y - projection * c
                y = z - projection * d
            row[last] = x


def _reflect_rows(rows: "Lists", columns: range, reflector: "Reflector") -> None:
    """Multiply the given `columns` of three `rows` from the left."""
    upper, middle, lower = rows
    a, b, tau, c, d = reflector
    for j in columns:
        x = upper[j]
        y = middle[j]
        z = lower[j]
        projection = tau * x + c * y + d * z
        upper[j] = x - projection
        middle[j] = y - projection * a
        lower[j] = z - projection * b


def _reflect_columns(rows: "Lists", i: int, reflector: "Reflector") -> None:
    """Multiply the three columns of `rows` from index i on from the right."""
    a, b, tau, c, d = reflector
    j = i + 1
    k = i + 2
    for row in rows:
        x = row[i]
        y = row[j]
        z = row[k]
        projection = x + a * y + b * z
        row[i] = x - projection * tau
        row[j] = y - projection * c
        row[k] = z - projection * d
