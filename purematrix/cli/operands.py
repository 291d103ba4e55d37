"""Read the calculator's operands from arguments, files and standard input."""

import os
import sys

from ..errors import MatrixError
from ..formats.parsing import MAX_CHARACTERS, parse_augmented
from ..matrix import Matrix
from ..numeric.dtypes import get_dtype
from .operations import BINARY_OPERATIONS, POSITION_OPERATIONS, SYSTEM_OPERATIONS

# This prefix prevents argparse from reading "-1,2;3,4" as an option. No real argument
# can contain NUL.
_OPERAND_PREFIX = "\0"
_FILE_SUFFIXES = (".csv", ".tsv", ".txt", ".mtx")
_AUGMENTED_OPERATIONS = [*SYSTEM_OPERATIONS, "rref", "rank"]


def escape_operand(argument: str) -> str:
    """Mark an argument that starts with a negative number as an operand."""
    if len(argument) > 1 and argument[0] == "-" and argument[1] in "0123456789.i":
        return _OPERAND_PREFIX + argument
    return argument


def read_operands(operation: str, arguments: list[str]) -> tuple[list[Matrix], int]:
    """Return the operands, and the number of columns before a bar in the first, or 0.

    For a system, an augmented matrix [A | b] counts as both operands.
    """
    arguments = [argument.removeprefix(_OPERAND_PREFIX) for argument in arguments]
    if operation in POSITION_OPERATIONS and len(arguments) == 3:
        arguments[1:] = [" ".join(arguments[1:])]
    _check_operand_count(operation, len(arguments))
    A, bar_index = _read_matrix(arguments[0] if arguments else "-", "A")
    if bar_index and (operation not in _AUGMENTED_OPERATIONS or len(arguments) > 1):
        raise MatrixError(
            "an augmented matrix must be the only operand, of one of "
            + ", ".join(_AUGMENTED_OPERATIONS)
        )
    if operation not in BINARY_OPERATIONS:
        return [A], bar_index
    if bar_index:
        return [A[:, :bar_index], A[:, bar_index:]], 0
    if len(arguments) < 2:
        raise MatrixError(
            f'{operation} takes two operands, or one such as "2 1 | 3; 1 1 | 2"'
        )
    B, bar_index = _read_matrix(arguments[1], "B")
    if bar_index:
        raise MatrixError("B cannot be an augmented matrix")
    return [A, _prepare_second_operand(operation, A, B)], 0


def _check_operand_count(operation: str, count: int) -> None:
    if operation in POSITION_OPERATIONS and count != 2:
        raise MatrixError(
            f"{operation} takes a matrix, a row number and a column number"
        )
    if operation not in BINARY_OPERATIONS:
        if count > 1:
            raise MatrixError(
                f'{operation} takes one matrix, in quotes as in "2 1; 7 4"'
            )
    elif count > 2 or (count < 2 and operation not in SYSTEM_OPERATIONS):
        raise MatrixError(f"{operation} takes two operands, each in quotes")
    if not count and sys.stdin.isatty():
        raise MatrixError(f'{operation} requires a matrix, such as "2 1; 7 4"')


def _read_matrix(argument: str, label: str) -> tuple[Matrix, int]:
    """Parse a literal, a file or standard input. Errors name the file or `label`."""
    try:
        if argument == "-":
            label = "standard input"
            with open(0, encoding="utf-8-sig", closefd=False) as file:
                text = file.read(MAX_CHARACTERS + 1)
        elif os.path.exists(argument):
            label = argument
            with open(argument, encoding="utf-8-sig") as file:
                text = file.read(MAX_CHARACTERS + 1)
        elif argument.lower().endswith(_FILE_SUFFIXES):
            raise MatrixError(f"file {argument!r} does not exist")
        else:
            text = argument
        rows, bar_index = parse_augmented(text)
    except UnicodeDecodeError:
        raise MatrixError(f"{label}: not UTF-8 text; save it as UTF-8") from None
    except MatrixError as error:
        raise MatrixError(f"{label}: {error}") from None
    return Matrix._from_data(rows, get_dtype(rows[0][0]), len(rows[0])), bar_index


def _prepare_second_operand(operation: str, A: Matrix, B: Matrix) -> Matrix:
    if operation == "power" and not _has_integer_entries(B, count=1):
        raise MatrixError("B: the exponent must be a single integer")
    if operation in POSITION_OPERATIONS:
        is_valid = _has_integer_entries(B, count=2) and all(
            1 <= number <= size for number, size in zip(B.flatten(), A.shape)
        )
        if not is_valid:
            raise MatrixError(
                f"{operation} takes a row from 1 to {A.rows} "
                f"and a column from 1 to {A.cols}"
            )
    vector_lengths = {"solve": A.rows, "lstsq": A.rows, "multiply": A.cols}
    if B.shape == (1, vector_lengths.get(operation)):  # a vector written as a row
        return B.transpose()
    return B


def _has_integer_entries(A: Matrix, *, count: int) -> bool:
    entries = A.flatten()
    if len(entries) != count or isinstance(entries[0], complex):
        return False
    return not any(x % 1 for x in entries)
