"""The JSON form of a schema's typed columns: the `source` field of docs/format.md."""

from ..validation.fields import (
    is_number,
    match_integer,
    match_list,
    match_type,
    read_field,
    read_optional_field,
)
from .columns import CategoryColumn, DateColumn, NumberColumn
from .schema import Schema

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Json
    from .columns import Column

_MAX_CENTURY_START = 9900  # years have four digits

_is_text = match_type(str)


def write_source(schema: Schema) -> "dict[str, Json]":
    """Return the `source` field of a schema that has typed columns."""
    columns = list(map(_write_column, schema.get_input_columns()))
    state: dict[str, Json] = {"target": schema.target_name, "columns": columns}
    if hasattr(schema, "terms"):
        from .term_state import write_terms

        state["terms"] = write_terms(schema.terms)
    return _add_optional_fields(
        state, weights=schema.weights_name, missing=schema.missing_markers
    )


def read_source(state: "Json") -> Schema:
    """Return the schema in a `source` field. Raises ValueError if it is invalid."""
    columns = list(map(_read_column, read_field(state, "columns", match_type(list))))
    target_name = read_field(state, "target", _is_text)
    weights_name = read_optional_field(state, "weights", _is_text)
    markers = read_optional_field(state, "missing", match_list(_is_text))
    if "terms" not in state:
        return Schema.from_columns(
            columns, target_name, weights_name=weights_name, missing_markers=markers
        )
    from .term_state import read_terms
    from .terms import TermSchema

    terms = read_terms(state, columns)
    return TermSchema(
        columns, terms, target_name, weights_name=weights_name, missing_markers=markers
    )


def _add_optional_fields(state: "Json", **fields: object) -> "dict[str, Json]":
    result = dict(state)
    for name, value in fields.items():
        if value is not None:
            result[name] = value
    return result


def _write_column(column: "Column") -> "dict[str, Json]":
    state: dict[str, Json] = {"name": column.name, "kind": column.kind}
    if isinstance(column, CategoryColumn):
        state["levels"] = column.levels
        return state
    if isinstance(column, DateColumn):
        state["order"] = column.order
        state = _add_optional_fields(state, century_start=column.century_start)
    elif isinstance(column, NumberColumn):
        state["unit"] = column.unit
        state = _add_optional_fields(state, decimal=column.decimal_mark)
    else:
        raise ValueError(f"cannot save a column of type {type(column).__name__}")
    if column.value_range is not None:
        state["range"] = list(column.value_range)
    return state


def _read_column(state: "Json") -> "Column":
    name = read_field(state, "name", _is_text)
    kind = read_field(state, "kind", lambda x: x in ("number", "date", "category"))
    if kind == "category":
        return CategoryColumn(name, read_field(state, "levels", match_list(_is_text)))
    value_range = read_optional_field(state, "range", _is_range)
    if kind == "number":
        return NumberColumn(
            name,
            read_field(state, "unit", _is_text),
            decimal_mark=read_optional_field(
                state, "decimal", lambda x: x in (".", ",")
            ),
            value_range=value_range,
        )
    is_year = match_integer(1, _MAX_CENTURY_START)
    return DateColumn(
        name,
        read_field(state, "order", lambda x: x in (None, "dmy", "mdy", "ymd")),
        century_start=read_optional_field(state, "century_start", is_year),
        value_range=value_range,
    )


def _is_range(value: "Json") -> bool:
    return match_list(is_number, 2)(value) and value[0] <= value[1]
