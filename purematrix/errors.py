"""The exceptions of purematrix. All are subclasses of ValueError."""


class MatrixError(ValueError):
    """The input is invalid, or the result is outside the float range.

    `position` is the row and the column of the entry that is the cause, or None.
    """

    position: "tuple[int, int] | None" = None


class ShapeError(MatrixError):
    """The dimensions of the operands are invalid for the operation."""


class SingularMatrixError(MatrixError):
    """The matrix has no inverse. `index` is a linearly dependent column."""

    index = 0


class NotPositiveDefiniteError(MatrixError):
    """The matrix is not positive definite. `index` is the row of the failed pivot."""

    index = 0


class ConvergenceError(MatrixError):
    """An iteration diverged or reached its iteration limit.

    `reason` states the failure. `parameter` is the name of the parameter whose change
    can prevent it, or None. The message is `reason` followed by any `advice`.
    """

    def __init__(
        self, reason: str, parameter: "str | None" = None, advice: "str | None" = None
    ) -> None:
        super().__init__(f"{reason}; {advice}" if advice else reason)
        self.reason = reason
        self.parameter = parameter


def make_singular_error(column_index: int, *, is_exact: bool) -> SingularMatrixError:
    """Return the error for a matrix that is singular, exactly or numerically."""
    qualifier = "" if is_exact else " to within the rounding error of its entries"
    error = SingularMatrixError(
        f"the matrix is singular{qualifier}: the column at index {column_index} "
        "is a linear combination of the other columns"
    )
    error.index = column_index
    return error


def make_indefinite_error(row_index: int, cause: str) -> NotPositiveDefiniteError:
    """Return the error for a matrix that is not positive definite."""
    error = NotPositiveDefiniteError(f"the matrix is not positive definite: {cause}")
    error.index = row_index
    return error


def make_overflow_error(subject: str = "the result") -> MatrixError:
    """Return the error for a value, described by `subject`, that overflows."""
    return MatrixError(f"{subject} overflows the float range; rescale the input")
