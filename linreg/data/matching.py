"""The correspondence between the features of two fits, whose rows are combined."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .schema import Schema


def match_features(schema: "Schema", other: "Schema") -> list[int]:
    """Return the index in `other` of each feature of `schema`.

    Features match by name if both have names, and otherwise by position. Raises
    ValueError if they do not correspond.
    """
    if schema.columns is not None and other.columns is not None:
        _check_same_encoding(schema, other)
    names = schema.feature_names
    other_names = other.feature_names
    if names and other_names and names != other_names:
        indices = {name: j for j, name in enumerate(other_names)}
        if sorted(names) == sorted(indices) and len(indices) == len(other_names):
            return [indices[name] for name in names]
    elif schema.feature_count == other.feature_count:
        if names == other_names or (
            schema.has_feature_order and other.has_feature_order
        ):
            return list(range(schema.feature_count))
    raise ValueError(
        f"cannot merge a model of {other.get_feature_labels()} "
        f"into one of {schema.get_feature_labels()}"
    )


def _check_same_encoding(schema: "Schema", other: "Schema") -> None:
    """Raise ValueError if equal feature names stand for different values."""
    encoding = _describe_encoding(schema)
    other_encoding = _describe_encoding(other)
    for name, parameters in encoding.items():
        if other_encoding.get(name, parameters) != parameters:
            raise ValueError(
                f"cannot merge models that encode {name} differently; add the rows "
                "with partial_fit"
            )


def _describe_encoding(schema: "Schema") -> dict[str, object]:
    """Return the parameters that come from the training rows, by what they encode."""
    from .columns import CategoryColumn
    from .terms import PolynomialFactor

    encoding: dict[str, object] = {}
    for column in schema.get_input_columns():
        if isinstance(column, CategoryColumn):
            encoding[f"column {repr(column.name)}"] = column.levels[0]  # the baseline
    for term in getattr(schema, "terms", ()):
        for factor in term.factors:
            if isinstance(factor, PolynomialFactor):
                recurrence = (factor.origin, list(factor.shifts), list(factor.norms))
                encoding[factor.label] = recurrence
    return encoding
