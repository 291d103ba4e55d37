"""`linreg predict`: apply a saved model to a file, or to NAME=VALUE arguments."""

from __future__ import annotations

import os
import sys

from purematrix.console import printable

from ..tabular import SchemaReader, Table, format_count
from .assignments import parse_assignments
from .input_flags import create_input_format
from .inputs import STDIN_PATH, read_input_table
from .outputs import check_output_paths, write_output
from .predict_output import (
    format_csv,
    format_json_array,
    format_json_objects,
    format_text,
)
from .predictor import BlockPredictor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .options import PredictOptions


def run_predict(options: PredictOptions) -> None:
    """Write the predictions. Every input cell is validated before any output."""
    inputs = options.inputs
    if not inputs and not sys.stdin.isatty():
        inputs = [STDIN_PATH]
    is_file = len(inputs) == 1 and ("=" not in inputs[0] or os.path.exists(inputs[0]))
    data_paths = inputs if is_file else []
    check_output_paths([options.model, *data_paths], [options.output])
    predictor = BlockPredictor(
        options.model, options.interval_level, for_mean=options.mean
    )
    if is_file:
        _predict_file(predictor, inputs[0], options)
    else:
        _predict_single_row(predictor, inputs, options)


def _predict_file(
    predictor: BlockPredictor, path: str, options: PredictOptions
) -> None:
    names = _get_input_names(predictor)
    input_format = create_input_format(options, predictor.schema.missing_markers)
    with read_input_table(path, names, input_format, for_prediction=True) as table:
        reader = _create_reader(table, predictor)
        if options.json:
            chunks = format_json_array(predictor, reader.read_blocks())
        else:
            chunks = format_csv(predictor, reader.read_blocks(), table.header.cells)
        write_output(options.output, chunks)
    messages = reader.describe_extrapolations()
    if predictor.incomplete_row_count:
        rows = format_count(predictor.incomplete_row_count, "row")
        messages.append(f"no prediction for {rows} with missing values")
    _print_messages(messages)


def _predict_single_row(
    predictor: BlockPredictor, assignments: Sequence[str], options: PredictOptions
) -> None:
    schema = predictor.schema
    optional_names = [schema.weights_name] if schema.weights_name else []
    record = parse_assignments(assignments, _get_input_names(predictor), optional_names)
    input_format = create_input_format(options, schema.missing_markers)
    with Table.from_record(record, "command line", input_format) as table:
        reader = _create_reader(table, predictor)
        incomplete_names = reader.get_incomplete_column_names()
        if incomplete_names:
            raise ValueError(f"{incomplete_names[0]} requires a value")
        (block,) = reader.read_blocks()
    if block.weights[0] == 0:
        raise ValueError(f"{schema.weights_name} must be > 0 for an interval")
    columns = predictor.predict_block(block)
    if options.json:
        (text,) = format_json_objects(predictor, columns)
    else:
        text = format_text(predictor, [value for (value,) in columns])
    write_output(options.output, [text + "\n"])
    _print_messages(reader.describe_extrapolations())


def _get_input_names(predictor: BlockPredictor) -> list[str]:
    return [column.name for column in predictor.schema.get_input_columns()]


def _create_reader(table: Table, predictor: BlockPredictor) -> SchemaReader:
    use_weights = predictor.interval_level is not None and not predictor.for_mean
    return SchemaReader(table, predictor.schema, use_weights=use_weights)


def _print_messages(messages: Sequence[str]) -> None:
    for message in messages:
        print(f"linreg: {printable(message)}", file=sys.stderr)
