"""Messages for the library's exceptions, with flags in place of parameter names."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .. import ConvergenceError, ParameterError
    from ..tabular import TableError

# Any other parameter has a flag of the same name.
RENAMED_PARAMETERS = {"random_state": "seed", "level": "interval"}

# The advice for an error, by the `parameter` that resolves it.
ADVICE = {
    "encoding": (
        "save it as CSV in UTF-8, or specify its encoding, "
        "as in --encoding cp1252 or --encoding utf-16"
    ),
    "decimal": "specify --decimal point or --decimal comma",
    "dates": "specify --dates dmy, --dates mdy or --dates ymd",
    "century": "write the years in full, or specify --century, as in --century 1950",
    "header": "specify --no-header, or --header if these are the names",
    "separator": "if it has more, specify --separator",
    "skip_rows": "decrease --skip-rows",
    "row_names": "if each row starts with a label, specify --row-names",
    "totals": "specify --totals drop if it is a total, or else --totals keep",
    "missing": "correct the cell, or list it in --missing",
    "categorical": (
        "correct the cell, list it in --missing, "
        "or name the column in --exclude or --categorical"
    ),
    "features": "to use such a column, name it in --features",
    "exclude": "remove a column with --exclude",
    "max_target_levels": "logistic regression supports no more classes",
    "learning_rate": "decrease --learning-rate, or omit it",
    "max_iter": "increase --max-iter",
    "alpha": "use a penalty, such as --alpha 1",
}


def get_flag(parameter: str) -> str:
    """Return the flag that sets the library's `parameter`.

    >>> get_flag("max_iter"), get_flag("random_state")
    ('--max-iter', '--seed')
    """
    return "--" + RENAMED_PARAMETERS.get(parameter, parameter).replace("_", "-")


def format_parameter_error(error: ParameterError) -> str:
    """Return the flag and the constraint that its value violates."""
    return f"{get_flag(error.parameter)} {error.reason}"


def format_table_error(error: TableError) -> str:
    """Return the position, the reason and any advice."""
    return error.format_message(_get_advice)


def format_convergence_error(error: ConvergenceError, source: str) -> str:
    """Return the name of the file, the reason and any advice."""
    return _append_advice(f"{source}: {error.reason}", error.parameter)


def _append_advice(message: str, parameter: str | None) -> str:
    if parameter is None:
        return message
    return f"{message}; {_get_advice(parameter)}"


def _get_advice(parameter: str) -> str:
    return ADVICE.get(parameter, f"see {get_flag(parameter)}")
