"""The JSON form of terms: the `terms` field of docs/format.md."""

from ..validation.fields import (
    is_number,
    is_positive,
    match_list,
    match_type,
    read_field,
)
from .columns import CategoryColumn
from .expressions import BINARY_OPERATORS, MAX_PROGRAM_LENGTH, UNARY_OPERATORS
from .schema import MAX_FEATURES
from .terms import ExpressionFactor, IndicatorFactor, PolynomialFactor, Term

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from .._typing import Json
    from .columns import Column
    from .expressions import Program
    from .terms import Factor

_is_text = match_type(str)


def write_terms(terms: "Sequence[Term]") -> "list[Json]":
    """Return the `terms` field."""
    return [
        {"name": term.name, "factors": list(map(_write_factor, term.factors))}
        for term in terms
    ]


def read_terms(state: "Json", columns: "Sequence[Column]") -> list[Term]:
    """Return the terms in the `terms` field of `state`, which read `columns`."""
    columns_by_name = {column.name: column for column in columns}
    terms = []
    for item in read_field(state, "terms", match_type(list)):
        factors = read_field(item, "factors", lambda x: type(x) is list and len(x) > 0)
        terms.append(
            Term(
                read_field(item, "name", _is_text),
                [_read_factor(factor, columns_by_name) for factor in factors],
            )
        )
    counts = [term.count_features() for term in terms]
    if 0 in counts or sum(counts) > MAX_FEATURES:
        raise ValueError("'terms' is not valid")
    return terms


def _write_factor(factor: "Factor") -> "dict[str, Json]":
    state: dict[str, Json] = {"kind": factor.kind}
    if isinstance(factor, IndicatorFactor):
        state["column"] = factor.column_names[0]
        state["has_baseline"] = factor.has_baseline
    if isinstance(factor, ExpressionFactor):
        state["label"] = factor.label
        state["program"] = list(map(list, factor.program))
    if isinstance(factor, PolynomialFactor):
        state["origin"] = factor.origin
        state["shifts"] = list(factor.shifts)
        state["norms"] = list(factor.norms)
    return state


def _read_factor(state: "Json", columns: "Mapping[str, Column]") -> "Factor":
    kinds = ("indicators", "expression", "polynomial")
    kind = read_field(state, "kind", lambda x: x in kinds)
    if kind == "indicators":
        column = columns.get(read_field(state, "column", _is_text))
        if not isinstance(column, CategoryColumn):
            raise ValueError("'column' is not valid")
        has_baseline = read_field(state, "has_baseline", match_type(bool))
        return IndicatorFactor(column, has_baseline=has_baseline)

    label = read_field(state, "label", _is_text)
    program = _read_program(state, columns)
    if kind == "expression":
        return ExpressionFactor(label, program)
    shifts = read_field(state, "shifts", match_list(is_number))
    norms = read_field(state, "norms", match_list(is_positive, len(shifts) + 1))
    origin = read_field(state, "origin", is_number)
    return PolynomialFactor(label, program, origin, shifts, norms)


def _read_program(state: "Json", columns: "Mapping[str, Column]") -> "Program":
    """Return a program that reads a column, and leaves one value on the stack."""
    is_pair = match_list(match_type(str, int, float), 2)
    program = list(map(tuple, read_field(state, "program", match_list(is_pair))))
    invalid = ValueError("'program' is not valid")
    depth = 0
    for kind, operand in program:
        if kind == "column" and operand in columns:
            depth += 1
        elif kind == "number" and is_number(operand):
            depth += 1
        elif kind == "binary" and operand in BINARY_OPERATORS and depth >= 2:
            depth -= 1
        elif not (kind == "unary" and operand in UNARY_OPERATORS and depth >= 1):
            raise invalid
    reads_column = any([kind == "column" for kind, _ in program])
    if depth != 1 or not reads_column or len(program) > MAX_PROGRAM_LENGTH:
        raise invalid
    return program
