"""Formulas: lists of symbols and numbers in reading order, as text and as LaTeX."""

from ..formats.formatting import format_number, format_number_latex
from ..numeric.dtypes import COMPLEX, get_dtype
from ..numeric.surd import Surd

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Union

    from .._typing import Entry, Vector

    Formula = list[Union[str, Entry]]

_LATEX_SYMBOLS = {
    "<-": "\\leftarrow",
    "<->": "\\leftrightarrow",
    "*": "\\cdot",
    ".": "\\cdot",
    "~": "\\approx",
    "det": "\\det",
    "lambda": "\\lambda",
}
_MATH_IN_SENTENCES = (("|", "$|$"), ("A^T", "$A^T$"), ("lambda", "$\\lambda$"))


def format_formula(formula: "Formula") -> str:
    """Return text such as `R2 <- R2 - 3 R1`."""
    words = [x if isinstance(x, str) else format_number(x) for x in formula]
    text = " ".join(words).replace("( ", "(").replace(" )", ")")
    return text.replace("det (", "det(")


def format_formula_latex(formula: "Formula") -> str:
    """Return the formula as LaTeX, for use in math mode."""
    return " ".join(map(_format_symbol_latex, formula))


def format_sentence_latex(sentence: str) -> str:
    """Return a sentence as LaTeX, for use in math mode."""
    for symbol, replacement in _MATH_IN_SENTENCES:
        sentence = sentence.replace(symbol, replacement)
    return "\\text{%s}" % sentence


def describe_trivial_space(operation: str) -> str:
    """Return the sentence for a "null_space" or a "column_space" with no basis."""
    name = operation.replace("_", " ")
    return f"The {name} is trivial: it contains only the zero vector."


def _format_symbol_latex(symbol: "str | Entry") -> str:
    """Format a number, or a name with any sign, subscript and exponent: -x1^2."""
    if not isinstance(symbol, str):
        return format_number_latex(symbol)
    if len(symbol) > 1 and symbol[0] == "-":
        return "-" + _format_symbol_latex(symbol[1:])
    base, _, exponent = symbol.partition("^")
    name = base.rstrip("0123456789,")
    text = _LATEX_SYMBOLS.get(name, name)
    if name != base:
        text += "_{%s}" % base[len(name) :]
    if exponent:
        text += "^{%s}" % exponent
    return text


def _has_two_parts(x: "Entry") -> bool:
    """Return whether `x` can print as a sum, and so has no sign of its own."""
    return isinstance(x, Surd) or get_dtype(x) == COMPLEX


def build_factor(x: "Entry") -> "Formula":
    """Return a number as the first factor of a product."""
    return ["(", x, ")"] if _has_two_parts(x) else [x]


def build_product(factors: "Vector") -> "Formula":
    """Return a formula such as `2 * (-3)`, for real factors."""
    formula: Formula = []
    for factor in factors:
        formula += ["*", "(", factor, ")"] if factor < 0 else ["*", factor]
    return formula[1:]


def build_quotient(numerator: "Entry", denominator: "Entry") -> "Formula":
    """Return a formula such as `3 / (1/2)`, for two Fractions."""
    formula: Formula = []
    for x in (numerator, denominator):
        formula += ["/", x] if x.denominator == 1 else ["/", "(", x, ")"]
    return formula[1:]


def build_signed_term(coefficient: "Entry", symbol: str) -> "Formula":
    """Return a formula such as `+ 3 R1` or `- R1`; `symbol` can be empty."""
    symbols = [symbol] if symbol else []
    if _has_two_parts(coefficient):
        return ["+"] + build_factor(coefficient) + symbols
    sign = "-" if coefficient < 0 else "+"
    if abs(coefficient) == 1 and symbol:
        return [sign, symbol]
    return [sign, abs(coefficient)] + symbols


def build_sum(terms: "Iterable[tuple[Entry, str]]") -> "Formula":
    """Return a formula such as `1 - 2 x2` for (coefficient, symbol) pairs."""
    formula: Formula = []
    for coefficient, symbol in terms:
        if coefficient:
            formula += build_signed_term(coefficient, symbol)
    if not formula:
        return [0]
    if formula.pop(0) == "-":
        first = formula[0]
        formula[0] = "-" + first if isinstance(first, str) else -first
    return formula


def build_polynomial(coefficients: "Vector") -> "Formula":
    """Return a polynomial in lambda, from its highest coefficient down."""
    symbols = ["", "lambda"] + [f"lambda^{k}" for k in range(2, len(coefficients))]
    return build_sum(zip(coefficients, reversed(symbols[: len(coefficients)])))
