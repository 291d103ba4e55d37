"""`linreg fit`: read a file, fit a model, and write the results."""

from __future__ import annotations

import re

from purematrix.console import printable

from .. import ConvergenceError
from ..tabular import Dataset
from .errors import format_convergence_error
from .fit_output import describe_scores, format_json, format_text, format_title
from .inference import compute_inference
from .input_flags import create_input_format
from .inputs import read_input_table, split_column_names
from .outputs import check_output_paths, write_output
from .training import MAX_CLASS_COUNT, train_model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..tabular import Table
    from .options import FitOptions

# The start of a formula: a name in backquotes, or a word; and then a tilde.
_RESPONSE = r"\s*(?:`([^`]+)`|([^\s`~()+*/:-]+))\s*~"


def run_fit(options: FitOptions) -> None:
    """Fit the model. No file is written until the fit and its tests have succeeded."""
    if options.assume_nested and options.compare is None:
        raise ValueError("--assume-nested requires --compare")
    output_paths = [options.save, options.report, options.residuals]
    check_output_paths([options.file], output_paths)
    input_format = create_input_format(options)
    target = _find_target(options)
    required_names = [] if target is None else [target]
    with read_input_table(options.file, required_names, input_format) as table:
        dataset = _create_dataset(table, target or "", options)
        try:
            result = train_model(dataset, options)
        except ConvergenceError as error:
            raise ValueError(format_convergence_error(error, dataset.source)) from None
        title = format_title(result, dataset)
        inference = compute_inference(result, options)
        summary = inference.summary
        summary.notes += describe_scores(result) + dataset.notes
        if options.compare is not None:
            from .comparison import compare_models

            inference.comparison = compare_models(table, dataset, result, options)
            summary.notes.append(inference.comparison.format_note())
        if options.json:
            output = format_json(result, dataset, inference)
        else:
            output = f"{printable(title)}\n\n{format_text(inference)}"
        if options.report:
            from ..report import render_report

            batches = result.split.read_training_batches()
            report = render_report(result.model, summary, batches, title)
        if options.residuals:
            from .residuals import format_residuals

            write_output(options.residuals, format_residuals(result, summary))

    if options.save:
        from .. import save

        save(result.model, options.save)
    if options.report:
        write_output(options.report, [report])
    print(output)


def _find_target(options: FitOptions) -> str | None:
    """Return the target's name, which identifies the header row.

    A formula can be parsed only once the header is known. If it has no response, the
    result is None, and the parser then reports the position.
    """
    if options.formula is None:
        return options.target
    match = re.match(_RESPONSE, options.formula)
    if match is None:
        return None
    return match[1] or match[2]


def _create_dataset(table: Table, target: str, options: FitOptions) -> Dataset:
    return Dataset(
        table,
        target,
        features=split_column_names(options.features, table),
        exclude=split_column_names(options.exclude, table),
        categorical=split_column_names(options.categorical, table),
        weights=options.weights,
        numeric=split_column_names(options.numeric, table),
        measure_ranges=options.save is not None,
        max_target_levels=MAX_CLASS_COUNT,
        formula=options.formula,
        fit_intercept=not options.no_intercept,
    )
