"""The float format of the interpreter, and every capability probe.

Other modules read these constants and never inspect the interpreter themselves. Each
probe is named after the behavior that it tests.
"""

import math
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from contextlib import AbstractContextManager


def _measure_mantissa() -> int:
    """Return the number of significant bits in a float."""
    bit_count = 1
    while 1.0 + math.ldexp(1.0, -bit_count) != 1.0:
        bit_count += 1
    return bit_count


def _measure_max_exponent() -> int:
    """Return the smallest e for which 2.0**e overflows; e is a power of two."""
    power = 2.0
    exponent = 1
    while math.isfinite(power):
        power *= power
        exponent *= 2
    return exponent


MANTISSA = _measure_mantissa()  # 53, 24 or 22, for 64-, 32- or 30-bit floats
MAX_EXPONENT = _measure_max_exponent()  # 1024 for 64-bit floats, 128 for 32-bit floats
EPS = math.ldexp(1.0, 1 - MANTISSA)  # machine epsilon
TINY = math.ldexp(1.0, 2 - MAX_EXPONENT)  # the smallest positive normal float

# The accuracy guarantee in this format: that fraction of a result's digits is correct,
# which is 10 digits with 64-bit floats, and 4 with 32-bit floats.
ACCURACY_EXPONENT = 0.64
MAX_ERROR: float = EPS**ACCURACY_EXPONENT
# The relative error of an elimination is at most about this times the condition number.
ELIMINATION_ERROR = 4 * EPS


def can_import(module_name: str, *names: str) -> bool:
    """Return whether a top-level module exists and defines `names`. Imports it."""
    try:
        module = __import__(module_name)
    except ImportError:
        return False
    return all(hasattr(module, name) for name in names)


def _probe_fsync() -> bool:
    return can_import("os", "fsync", "replace", "path")


def _probe_warnings() -> bool:
    return can_import("warnings", "warn") and can_import("builtins", "UserWarning")


def _probe_json_options() -> bool:
    try:
        import json

        json.dumps(0, ensure_ascii=False, allow_nan=False)
    except (ImportError, TypeError):
        return False
    return True


def _probe_exact_int_division() -> bool:
    huge = 1 << 2 * MAX_EXPONENT
    try:
        return 3 * huge / huge == 3.0
    except OverflowError:
        return False


def _probe_complex() -> bool:
    try:
        complex(0)
    except NameError:
        return False
    return True


def _probe_hidden_float_bits() -> bool:
    all_ones = (1 << MANTISSA) - 1
    return int(math.ldexp(all_ones, 8)) != all_ones << 8


# These implementations ship the full standard library, so the four probes below need
# not import anything there.
_HAS_STANDARD_LIBRARY = sys.implementation.name in ("cpython", "pypy")

# os.fsync, os.replace and os.path exist.
HAS_FSYNC = _HAS_STANDARD_LIBRARY or _probe_fsync()
# warnings.warn and UserWarning exist.
HAS_WARNINGS = _HAS_STANDARD_LIBRARY or _probe_warnings()
# json.dumps accepts ensure_ascii and allow_nan.
HAS_JSON_OPTIONS = _HAS_STANDARD_LIBRARY or _probe_json_options()
# The heap grows on demand, so it can hold generated code and large buffers. Only a heap
# of fixed size reports its free space.
HAS_LARGE_HEAP = _HAS_STANDARD_LIBRARY or not can_import("gc", "mem_free")

# The type `complex` exists. Without it, a literal such as 1j is a syntax error.
HAS_COMPLEX = _probe_complex()
# Arithmetic sees nonzero bits below the MANTISSA stored ones. A port with 30-bit floats
# fills in the two missing bits whenever it reads a float.
HAS_HIDDEN_FLOAT_BITS = _probe_hidden_float_bits()
# int / int and float(int) round correctly at any magnitude. MicroPython converts each
# operand to a float before it divides.
HAS_EXACT_INT_DIVISION = _probe_exact_int_division()
HAS_BIT_LENGTH = hasattr(int, "bit_length")
# A dict iterates in insertion order. MicroPython's iterates in hash order.
HAS_ORDERED_DICTS = list({key: None for key in range(8, 0, -1)}) == list(
    range(8, 0, -1)
)
HAS_GCD = hasattr(math, "gcd")
HAS_FSUM = hasattr(math, "fsum")
HAS_SPECIAL_FUNCTIONS = can_import("math", "lgamma", "erfc")

# math.hypot and math.dist, or math.sumprod, exist and are faster than a Python loop.
# Under PyPy's JIT compiler the loop is faster.
_IS_CPYTHON = sys.implementation.name == "cpython"
HAS_FAST_HYPOT = _IS_CPYTHON and hasattr(math, "dist")
HAS_FAST_SUMPROD = _IS_CPYTHON and hasattr(math, "sumprod")


def _compute_log1p(x: float) -> float:
    """Return log(1 + x), accurately for small x, without `math.log1p`."""
    rounded_sum = 1 + x
    if rounded_sum == 1:
        return x
    # The factor x / (rounded_sum - 1) cancels the rounding error of the sum.
    return math.log(rounded_sum) * x / (rounded_sum - 1)


log1p = math.log1p if hasattr(math, "log1p") else _compute_log1p


class _NullLock:
    """The lock of a runtime without threads."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, *exception_info: object) -> None:
        pass


def create_lock() -> "AbstractContextManager[object]":
    """Return a non-reentrant lock, for use in a `with` statement."""
    try:
        from _thread import allocate_lock
    except ImportError:
        return _NullLock()
    return allocate_lock()
