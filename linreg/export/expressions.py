"""The program of a formula's factor as an infix expression, in any language."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from ..data.expressions import Program


def format_expression(
    program: "Program",
    cells: "Mapping[str, str]",
    format_number: "Callable[[float], str]",
    templates: "Mapping[str, str]",
) -> str:
    """Return the source of `program`. `cells` has the source of each column's value.

    `templates` has a format string for each unary operator, with "negate" for "-", and
    for each binary operator that the language does not write between its operands.
    """
    stack = []
    for kind, operand in program:
        if kind == "column":
            stack.append(cells[operand])
        elif kind == "number":
            stack.append(format_number(operand))
        elif kind == "unary":
            template = templates["negate" if operand == "-" else operand]
            stack.append(template.format(stack.pop()))
        else:
            right = stack.pop()
            left = stack.pop()
            template = templates.get(operand, "({} " + operand + " {})")
            stack.append(template.format(left, right))
    return stack[0]
