"""Python literals for exported source, in which text cannot become code."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


def format_table(rows: "Iterable[object]") -> str:
    """Return the literal of a tuple, with one item per line."""
    lines = [f"        {format_literal(row)},\n" for row in rows]
    return "(\n" + "".join(lines) + "    )"


def format_literal(value: object) -> str:
    """Return an ASCII literal for a number, a string or a tuple."""
    if isinstance(value, (tuple, list)):
        items = ", ".join(map(format_literal, value))
        return f"({items},)" if len(value) == 1 else f"({items})"
    if isinstance(value, str):
        return '"' + "".join(map(_escape_character, value)) + '"'
    if not isinstance(value, (bool, int, float)):
        raise ValueError(
            f"cannot export the label {value!r}: it is neither text nor a number"
        )
    return repr(value)


def _escape_character(character: str) -> str:
    if " " <= character <= "~" and character not in '"\\':
        return character
    code_point = ord(character)
    if code_point < 0x10000:
        return "\\u%04x" % code_point
    return "\\U%08x" % code_point
