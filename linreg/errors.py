"""The exceptions and warnings of linreg. Every exception is a ValueError."""

import sys

from purematrix.runtime import HAS_WARNINGS


class NotFittedError(ValueError):
    """The estimator was used before `fit`."""


class ParameterError(ValueError):
    """A parameter has an invalid value.

    `parameter` is its name, and `reason` is the rest of the message.

    >>> str(ParameterError("alpha", "must be >= 0, got -1"))
    'alpha must be >= 0, got -1'
    """

    def __init__(self, parameter: str, reason: str) -> None:
        super().__init__(f"{parameter} {reason}")
        self.parameter = parameter
        self.reason = reason

    def __reduce__(self) -> "tuple[type, tuple[str, str]]":
        return type(self), (self.parameter, self.reason)


def make_zero_weight_error() -> ValueError:
    """Return the error for input in which no row has a positive weight."""
    return ValueError("every sample_weight is 0, which leaves no rows")


def emit_warning(message: str) -> None:
    """Issue a UserWarning at the caller's line; on a board, print to standard error."""
    if not HAS_WARNINGS:
        print("Warning:", message, file=sys.stderr)
        return
    import warnings

    package_prefix = __name__.rpartition(".")[0] + "."
    stack_level = 1
    frame = sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(
        package_prefix
    ):
        frame = frame.f_back
        stack_level += 1
    warnings.warn(message, stacklevel=stack_level)
