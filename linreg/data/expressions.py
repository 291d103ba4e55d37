"""Arithmetic on columns, as a program for a stack machine. No source is evaluated.

A program is a list of instructions in postfix order: ("column", name), ("number",
value), ("unary", operator) or ("binary", operator). So log(a + 1) is

    [("column", "a"), ("number", 1), ("binary", "+"), ("unary", "log")]
"""

from math import exp, isfinite, log, sqrt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence

    from .._typing import Unchecked, Vector

    Program = Sequence[tuple[str, Unchecked]]

MAX_PROGRAM_LENGTH = 250


def _raise_to_power(base: float, exponent: float) -> float:
    # In floats first, so that an exact power cannot grow beyond the float range.
    result = float(base) ** exponent
    if not isinstance(result, (int, float)) or not isfinite(result):
        raise ValueError("the power is not a finite real number")
    if type(base) is int and type(exponent) is int and exponent >= 0:
        return int(base**exponent)
    return float(result)


UNARY_OPERATORS: "dict[str, Callable[[float], float]]" = {
    "-": lambda x: -x,
    "log": log,
    "exp": exp,
    "sqrt": sqrt,
}
BINARY_OPERATORS: "dict[str, Callable[[float, float], float]]" = {
    "+": lambda x, y: x + y,
    "-": lambda x, y: x - y,
    "*": lambda x, y: x * y,
    "/": lambda x, y: x / y,
    "**": _raise_to_power,
}


def list_column_names(program: "Program") -> list[str]:
    """Return the columns that `program` reads, in order of first use."""
    names = []
    for kind, operand in program:
        if kind == "column" and operand not in names:
            names.append(operand)
    return names


def evaluate_program(
    program: "Program", columns: "Mapping[str, Vector]", row_count: int
) -> "Vector | None":
    """Return the value for each row, or None if any is undefined or overflows.

    >>> program = [("column", "a"), ("number", 2), ("binary", "**")]
    >>> evaluate_program(program, {"a": [1, 2, 3]}, 3)
    [1, 4, 9]
    """
    stack: list[Vector] = []
    try:
        for kind, operand in program:
            if kind == "column":
                stack.append(columns[operand])
            elif kind == "number":
                stack.append([operand] * row_count)
            elif kind == "unary":
                stack.append(list(map(UNARY_OPERATORS[operand], stack.pop())))
            else:
                right = stack.pop()
                stack.append(list(map(BINARY_OPERATORS[operand], stack.pop(), right)))
        is_finite = all(map(isfinite, stack[0]))
    except (ValueError, ArithmeticError):
        return None
    return stack[0] if is_finite else None
