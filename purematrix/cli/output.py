"""Print the calculator's answer as text, LaTeX or JSON."""

from fractions import Fraction
from itertools import groupby, zip_longest
from math import isfinite

from ..explanation.formulas import (
    format_formula,
    format_formula_latex,
    format_sentence_latex,
)
from ..formats.formatting import (
    format_latex,
    format_number,
    format_number_latex,
    format_text,
)
from ..matrix import Matrix
from ..numeric.dyadic import to_float
from ..numeric.surd import Surd

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Union

    from .._typing import Entry, Rows
    from ..explanation.formulas import Formula
    from ..explanation.steps import Explanation

    Line = Union[str, Formula]  # a sentence, or a formula that can contain Blocks

_MAX_JSON_INTEGER = 2**53  # most JSON readers round a larger number to a float


class Block:
    """Rows to print in full. Unlike a Matrix, it can hold surds and a bar."""

    def __init__(self, rows: "Rows", bar_index: int = 0) -> None:
        self.rows = rows
        self.bar_index = bar_index


class Answer:
    """Named results. If there are `lines`, they replace those in text and in LaTeX."""

    def __init__(
        self, fields: "Mapping[str, object]", lines: "list[Line] | None" = None
    ) -> None:
        self.fields = dict(fields)
        self.lines = lines

    def convert_to_floats(self) -> "Answer":
        """Return the answer with floats for its Fractions and surds."""
        return Answer(_convert_value(self.fields), _convert_value(self.lines))


def _convert_value(value: "Entry") -> "Entry":
    """Convert the numbers in a nested value. An int, such as a rank, remains one."""
    if isinstance(value, Fraction):
        return to_float(value)
    if isinstance(value, Surd):
        return value.compute_approximation()
    if isinstance(value, Block):
        return Block(_convert_value(value.rows), value.bar_index)
    if isinstance(value, Matrix):
        return Block(_convert_value(value.data))
    if isinstance(value, dict):
        return {name: _convert_value(item) for name, item in value.items()}
    if isinstance(value, (list, tuple)):
        return list(map(_convert_value, value))
    return value


def print_json(answer: Answer, explanation: "Explanation | None") -> None:
    """Print one object with the fields of `answer`, and any steps."""
    import json

    document = dict(answer.fields)
    if explanation:
        document["steps"] = [
            {
                "kind": step.kind,
                "operation": step.operation,
                "reason": step.reason,
                "matrix": step.matrix,
            }
            for step in explanation
        ]
    print(json.dumps(_encode_json_value(document)))


def _encode_json_value(value: object) -> object:
    if isinstance(value, Block):
        value = value.rows
    if isinstance(value, (Matrix, list, tuple)):
        return [_encode_json_value(item) for item in value]
    if isinstance(value, dict):
        return {name: _encode_json_value(item) for name, item in value.items()}
    if isinstance(value, complex):
        return {"real": value.real, "imag": value.imag}
    if isinstance(value, Surd):
        return format_number(value)
    if isinstance(value, (int, Fraction)) and not isinstance(value, bool):
        if value.denominator == 1 and abs(value.numerator) <= _MAX_JSON_INTEGER:
            return value.numerator
        return format_number(value)
    if isinstance(value, float) and not isfinite(value):
        return str(value)
    return value


def print_text(answer: Answer, *, latex: bool) -> None:
    """Print the lines of `answer` if it has any, and otherwise its fields."""
    if answer.lines and latex:
        print(_format_lines_latex(answer.lines))
    elif answer.lines:
        print("\n".join(map(_format_line, answer.lines)))
    else:
        for name, value in answer.fields.items():
            print(_format_field(name, value, latex=latex))


def _format_field(name: str, value: object, *, latex: bool) -> str:
    text = _format_value(value, latex=latex)
    if name == "result":
        return text
    if latex:
        return f"\\mathrm{{{name}}} = {text}"
    separator = "\n" if isinstance(value, (Matrix, Block, list)) else " "
    return f"{name} ={separator}{text}"


def _format_value(value: object, *, latex: bool) -> str:
    if isinstance(value, Matrix):
        value = Block(value.data)
    elif isinstance(value, list):
        value = Block([value])
    if isinstance(value, Block):
        format_rows = format_latex if latex else format_text
        return format_rows(value.rows, value.bar_index, abbreviate=False)
    if not isinstance(value, float):
        return format_number_latex(value) if latex else format_number(value)
    if not latex:
        return f"{value:.12g}"
    if isfinite(value):
        return format_number_latex(value)
    return "\\infty" if value > 0 else "-\\infty"


def _split_line(line: "Formula", *, latex: bool) -> list[str]:
    """Format each Block, and each run of symbols and numbers between them."""
    parts = []
    for is_block, items in groupby(line, lambda item: isinstance(item, Block)):
        if is_block:
            parts += [_format_value(block, latex=latex) for block in items]
        elif latex:
            parts.append(format_formula_latex(list(items)))
        else:
            parts.append(format_formula(list(items)))
    return parts


def _format_line(line: "Line") -> str:
    """Return the parts of a line side by side, aligned at the top."""
    if isinstance(line, str):
        return line
    columns = [part.split("\n") for part in _split_line(line, latex=False)]
    widths = [len(column[0]) for column in columns]
    rows = zip_longest(*columns, fillvalue="")
    return "\n".join(" ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _format_lines_latex(lines: "list[Line]") -> str:
    texts = []
    for line in filter(None, lines):
        if isinstance(line, str):
            texts.append(format_sentence_latex(line))
        else:
            texts.append(" ".join(_split_line(line, latex=True)))
    if len(texts) == 1:
        return texts[0]
    return "\\begin{aligned}\n& %s\n\\end{aligned}" % " \\\\\n& ".join(texts)
