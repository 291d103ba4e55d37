"""Assertions and tolerances. They raise explicitly, because -O removes `assert`."""

from purematrix import kernels
from purematrix.runtime import HAS_COMPLEX

NUMBER_TYPES = (int, float, complex) if HAS_COMPLEX else (int, float)
DOUBLE_PRECISION = kernels.MANTISSA > 24
if DOUBLE_PRECISION:
    SOLVE_TOLERANCE = 1e-10  # The documented accuracy of `inverse` and `solve`.
    FIT_TOLERANCE = 1e-11
    ITERATION_TOLERANCE = 1e-8
else:
    SOLVE_TOLERANCE = 1e-4
    FIT_TOLERANCE = 1e-5
    ITERATION_TOLERANCE = 1e-3


def flatten_numbers(values):
    """Return the numbers in a scalar, a Matrix or a nested sequence, as a list."""
    if isinstance(values, NUMBER_TYPES):
        return [values]
    return [number for item in values for number in flatten_numbers(item)]


def assert_close(actual, expected, tolerance=SOLVE_TOLERANCE):
    """Require each error <= `tolerance` times the largest magnitude in `expected`."""
    actual = flatten_numbers(actual)
    expected = flatten_numbers(expected)
    max_error = tolerance * max(map(abs, expected))
    is_close = [abs(a - b) <= max_error for a, b in zip(actual, expected)]
    if len(actual) != len(expected) or not all(is_close):
        raise AssertionError(f"expected {expected}, got {actual}")


def assert_equal(actual, expected):
    if actual != expected:
        raise AssertionError(f"expected {expected}, got {actual}")


def assert_contains(text, substring):
    if substring not in text:
        raise AssertionError(f"expected {repr(substring)} in {repr(text)}")


def assert_raises(error_type, substring, function, *arguments):
    """Require `function(*arguments)` to raise `error_type` with `substring`."""
    try:
        function(*arguments)
    except error_type as error:
        assert_contains(str(error), substring)
    else:
        raise AssertionError(f"expected {error_type.__name__} with {repr(substring)}")


def run_checks(module, **options):
    """Call each `check_*` function of `module` with `options`; return their count."""
    names = sorted([name for name in dir(module) if name.startswith("check_")])
    for name in names:
        getattr(module, name)(**options)
    return len(names)
