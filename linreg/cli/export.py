"""`linreg export`: write a saved model as Python or C source."""

from __future__ import annotations

from .. import ParameterError, export_c, export_python, load
from .outputs import check_output_paths, write_output

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .options import ExportOptions


def run_export(options: ExportOptions) -> None:
    """Load the model, and write its source."""
    check_output_paths([options.model], [options.output])
    c_options = {"float_type": options.float_type, "prefix": options.prefix}
    specified = {name: value for name, value in c_options.items() if value is not None}
    if _select_language(options) == "c":
        source = export_c(load(options.model), **specified)
    elif specified:
        raise ParameterError(min(specified), "requires --language c")
    else:
        source = export_python(load(options.model))
    write_output(options.output, [source])


def _select_language(options: ExportOptions) -> str:
    if options.language is not None:
        return options.language
    if options.output is not None and options.output.endswith(".h"):
        return "c"
    return "python"
