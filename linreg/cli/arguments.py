"""The flags and the help text of `linreg fit`, `linreg predict` and `linreg export`."""

from __future__ import annotations

from argparse import Action, ArgumentTypeError, RawDescriptionHelpFormatter
from functools import partial

from purematrix.console import Parser

from .. import __version__
from .input_flags import add_input_flags
from .models import PENALTIES, SOLVERS
from .options import ExportOptions, FitOptions, PredictOptions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace
    from collections.abc import Sequence

    from _typeshed import SupportsWrite

DEFAULT_INTERVAL_LEVEL = 0.95

DESCRIPTIONS = {
    "fit": "Fit a model to a CSV file.",
    "predict": "Apply a saved model to a CSV file, or to one row of NAME=VALUE pairs.",
    "export": "Write a saved model as a standalone Python function or C header.",
}
EXAMPLES = {
    "fit": """\
  linreg fit rent.csv --target rent
  linreg fit rent.csv --target rent --cv 5 --save rent.json --report rent.html
  linreg fit flats.csv --formula "rent ~ district * area" --compare "rent ~ area"
  linreg fit flats.csv --target rent --solver robust --residuals residuals.csv
  cat rent.csv | linreg fit - --target rent --penalty lasso --json
""",
    "predict": """\
  linreg predict rent.json rooms=2 area=80 --interval
  linreg predict rent.json flats.csv --output priced.csv
""",
    "export": """\
  linreg export rent.json --output rent_model.py
  linreg export rent.json --language c --float-type float --prefix rent -o rent.h
""",
}


class CommandParser(Parser):
    """The parser of `program`, whose help has a `description` and `examples`."""

    def __init__(self, program: str, description: str, examples: str) -> None:
        # argparse creates a formatter to validate each argument. Without a width, that
        # imports shutil and its compression modules: a tenth of the start-up time.
        super().__init__(
            prog=program,
            description=description,
            epilog="examples:\n" + examples,
            formatter_class=partial(RawDescriptionHelpFormatter, width=80),
        )

    def print_help(self, file: SupportsWrite[str] | None = None) -> None:
        """Print the help text, wrapped to the width of the terminal."""
        self.formatter_class = RawDescriptionHelpFormatter
        super().print_help(file)


class _StoreOnce(Action):
    """Stores the value of a flag, and rejects a repetition of the flag."""

    def __call__(
        self,
        parser: ArgumentParser,
        namespace: Namespace,
        values: object,
        option_string: str | None = None,
    ) -> None:
        if getattr(namespace, self.dest) is not None:
            parser.error(f"{option_string} is repeated, but takes only one value")
        setattr(namespace, self.dest, values)


def parse_command(arguments: Sequence[str]) -> str:
    """Return the subcommand in `arguments`, or handle --help or --version and exit."""
    description = "Linear, robust, count and logistic regression.\n\ncommands:"
    for command, command_description in DESCRIPTIONS.items():
        description += f"\n  {command:9}{command_description}"
    parser = CommandParser("linreg", description, "".join(EXAMPLES.values()))
    parser.add_argument(
        "command", choices=list(DESCRIPTIONS), help="each has its own --help"
    )
    parser.add_argument("--version", action="version", version=f"linreg {__version__}")
    return str(parser.parse_args(arguments).command)


def parse_fit_options(arguments: Sequence[str]) -> FitOptions:
    """Parse the arguments that follow `linreg fit`."""
    parser = _create_command_parser("fit")
    parser.add_argument("file", help="a CSV file, or - for standard input")
    _add_column_flags(parser)
    _add_model_flags(parser)
    _add_inference_flags(parser)
    _add_evaluation_flags(parser)
    group = parser.add_argument_group("output")
    group.add_argument(
        "--json", action="store_true", help="print JSON instead of the table"
    )
    group.add_argument(
        "--save", metavar="MODEL", help="write the model, for predict and export"
    )
    group.add_argument(
        "--report", metavar="PAGE.html", help="write an HTML report with charts"
    )
    group.add_argument(
        "--residuals",
        metavar="FILE",
        help="write each training row's residual and leverage as CSV",
    )
    add_input_flags(parser, for_prediction=False)
    return parser.parse_args(arguments, FitOptions())


def parse_predict_options(arguments: Sequence[str]) -> PredictOptions:
    """Parse the arguments that follow `linreg predict`."""
    parser = _create_command_parser("predict")
    _add_saved_model_arguments(parser)
    parser.add_argument(
        "inputs",
        nargs="*",
        default=[],
        metavar="FILE | NAME=VALUE",
        help="a CSV file, - for standard input, or one row",
    )
    parser.add_argument(
        "--interval",
        nargs="?",
        const=str(DEFAULT_INTERVAL_LEVEL),
        metavar="LEVEL",
        help=f"add a prediction interval; default level {DEFAULT_INTERVAL_LEVEL}",
    )
    parser.add_argument(
        "--mean",
        action="store_true",
        help="give the interval for the mean, instead of for a new observation",
    )
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_input_flags(parser, for_prediction=True)
    options = parser.parse_intermixed_args(arguments, PredictOptions())
    options.interval_level = DEFAULT_INTERVAL_LEVEL if options.mean else None
    if options.interval is not None:
        _resolve_interval(options, options.interval)
    return options


def _resolve_interval(options: PredictOptions, argument: str) -> None:
    """Use the `argument` after --interval as the level, or else as an input."""
    try:
        level = _parse_number(argument)
    except ArgumentTypeError:
        level = DEFAULT_INTERVAL_LEVEL
        options.inputs = [argument, *options.inputs]
    if not 0 < level < 1:
        raise ValueError(f"--interval must be a level such as 0.95 or 95%, got {level}")
    options.interval_level = level


def parse_export_options(arguments: Sequence[str]) -> ExportOptions:
    """Parse the arguments that follow `linreg export`."""
    parser = _create_command_parser("export")
    _add_saved_model_arguments(parser)
    parser.add_argument(
        "--language",
        choices=["python", "c"],
        help="default: c for an output file that ends in .h, and otherwise python",
    )
    parser.add_argument(
        "--float-type", choices=["double", "float"], help="for C; default: double"
    )
    parser.add_argument(
        "--prefix", metavar="NAME", help="for C: define NAME_predict, not predict"
    )
    return parser.parse_args(arguments, ExportOptions())


def _create_command_parser(command: str) -> Parser:
    return CommandParser(f"linreg {command}", DESCRIPTIONS[command], EXAMPLES[command])


def _add_column_flags(parser: Parser) -> None:
    response = parser.add_mutually_exclusive_group(required=True)
    response.add_argument(
        "--target", action=_StoreOnce, metavar="NAME", help="the column to predict"
    )
    response.add_argument(
        "--formula",
        action=_StoreOnce,
        help='the target and the terms, as in "y ~ a + b:c + log(d)"',
    )
    for flag, help_text in (
        ("--features", "use only these columns"),
        ("--exclude", "exclude these columns"),
        ("--categorical", "read these columns as categories"),
        ("--numeric", "read these columns as numbers, even if they look like codes"),
    ):
        parser.add_argument(
            flag, action="extend", nargs="+", default=[], metavar="NAME", help=help_text
        )
    parser.add_argument(
        "--weights",
        action=_StoreOnce,
        metavar="NAME",
        help="the column of sample weights",
    )


def _add_model_flags(parser: Parser) -> None:
    group = parser.add_argument_group("model")
    group.add_argument(
        "--solver", choices=SOLVERS, help="default: normal, or logistic for labels"
    )
    group.add_argument(
        "--penalty", choices=PENALTIES, help="default: none, or ridge with --alpha"
    )
    group.add_argument(
        "--alpha",
        type=_parse_alpha,
        help="the penalty strength: a number, or cv (the default)",
    )
    group.add_argument(
        "--l1-ratio",
        type=_parse_number,
        metavar="FRACTION",
        help="the L1 fraction of the elastic net penalty; default 0.5",
    )
    group.add_argument(
        "--degree", type=int, metavar="N", help="fit a polynomial in one feature"
    )
    group.add_argument(
        "--no-intercept", action="store_true", help="fix the intercept at 0"
    )
    group.add_argument(
        "--positive",
        action="store_true",
        default=None,
        help="constrain the coefficients of least squares to be >= 0",
    )
    group.add_argument(
        "--loss",
        choices=["huber", "bisquare"],
        help="the loss of --solver robust; default huber",
    )
    group.add_argument(
        "--quantile",
        type=_parse_number,
        metavar="FRACTION",
        help="the quantile of --solver quantile; default 0.5",
    )
    group.add_argument(
        "--learning-rate",
        type=_parse_number,
        metavar="RATE",
        help="the step size of gd; adaptive by default",
    )
    group.add_argument(
        "--max-iter",
        type=int,
        metavar="N",
        help="the iteration limit of an iterative solver",
    )


def _add_inference_flags(parser: Parser) -> None:
    group = parser.add_argument_group("inference")
    group.add_argument(
        "--cov-type",
        type=str.upper,
        choices=["HC0", "HC1", "HC2", "HC3"],
        help="use heteroscedasticity-consistent standard errors",
    )
    group.add_argument(
        "--compare",
        action=_StoreOnce,
        metavar="FORMULA",
        help="test the model against this smaller one, by an F test",
    )
    group.add_argument(
        "--assume-nested",
        action="store_true",
        help="accept terms in --compare that are combinations of the model's",
    )
    group.add_argument(
        "--influence",
        action="store_true",
        help="find the influential rows, even in a large file",
    )


def _add_evaluation_flags(parser: Parser) -> None:
    group = parser.add_argument_group("model evaluation")
    methods = group.add_mutually_exclusive_group()
    methods.add_argument(
        "--test-size",
        type=_parse_number,
        metavar="SIZE",
        help="the fraction or the number of rows in the test set",
    )
    methods.add_argument(
        "--cv", type=int, metavar="K", help="cross-validate with K folds"
    )
    group.add_argument(
        "--seed", type=int, default=0, metavar="N", help="the shuffle seed; default 0"
    )


def _add_saved_model_arguments(parser: Parser) -> None:
    parser.add_argument("model", help="a file written by fit --save")
    parser.add_argument(
        "--output", "-o", metavar="FILE", help="default: standard output"
    )


def _parse_number(text: str) -> float:
    """Parse an integer, a float or a percentage."""
    try:
        if text.isdigit():
            return int(text)
        if text.endswith("%"):
            return float(text[:-1]) / 100
        return float(text)
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a number") from None


def _parse_alpha(text: str) -> float | str:
    if text == "cv":
        return text
    return _parse_number(text)
