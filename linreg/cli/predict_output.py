"""The output of `linreg predict`: text, JSON or CSV."""

from __future__ import annotations

import json

from purematrix.console import printable

from ..tabular import (
    escape_block,
    escape_csv_cell,
    format_csv_columns,
    normalize_text,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from ..tabular import EncodedBlock
    from .predictor import BlockPredictor


def format_text(predictor: BlockPredictor, fields: Sequence[object]) -> str:
    """Return the `fields` of one row as a line of text."""
    if len(predictor.classes) > 2:
        label, *probabilities = fields
        pairs = zip(predictor.classes, probabilities)
        listing = ", ".join(f"{name} {probability:.6g}" for name, probability in pairs)
        return printable(f"{label} (the probabilities are {listing})")
    if predictor.classes:
        label, probability = fields
        positive_class = predictor.classes[1]
        return printable(
            f"{label} (the probability of {positive_class} is {probability:.6g})"
        )
    if predictor.interval_level is not None:
        prediction, low, high = fields
        percentage = 100 * predictor.interval_level
        name = "interval for the mean" if predictor.for_mean else "interval"
        return f"{prediction!r} ({percentage:g}% {name}: {low!r} to {high!r})"
    return ", ".join(map(repr, fields))


def format_json_objects(
    predictor: BlockPredictor, columns: Sequence[Sequence[object]]
) -> list[str]:
    """Return a JSON object for each row of `columns`, which has a column per field."""
    return [json.dumps(dict(zip(predictor.field_names, row))) for row in zip(*columns)]


def format_json_array(
    predictor: BlockPredictor, blocks: Iterable[EncodedBlock]
) -> Iterator[str]:
    """Yield the chunks of a JSON array with one object, on one line, for each row."""
    yield "["
    separator = ""
    for block in blocks:
        objects = format_json_objects(predictor, predictor.predict_block(block))
        yield separator + ",\n ".join(objects)
        separator = ",\n "
    yield "]\n"


def format_csv(
    predictor: BlockPredictor,
    blocks: Iterable[EncodedBlock],
    input_names: Sequence[str],
) -> Iterator[str]:
    """Yield the chunks of a CSV file: the input columns, followed by the fields."""
    output_names = predictor.field_names
    input_keys = set(map(normalize_text, input_names))
    while input_keys.intersection(map(normalize_text, output_names)):
        output_names = ["new_" + name for name in output_names]
    names = [*input_names, *output_names]
    yield format_csv_columns([[escape_csv_cell(name)] for name in names])

    escaped_labels: dict[object, str] = {
        label: escape_csv_cell(str(label)) for label in predictor.classes
    }
    for block in blocks:
        columns = predictor.predict_block(block)
        if predictor.classes:
            columns[0] = list(map(escaped_labels.get, columns[0]))
        yield format_csv_columns([*escape_block(block.block), *columns])
