"""The calculator's command line: parse it, run one operation, print the answer."""

import argparse
import sys

from .. import __version__
from ..console import Parser, run
from .limits import apply_within_limits
from .operands import escape_operand, read_operands
from .operations import BINARY_OPERATIONS, UNARY_OPERATIONS, resolve_operation
from .output import Answer, print_json, print_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from _typeshed import SupportsWrite

    from ..explanation.steps import Explanation
    from ..matrix import Matrix

_HELP_WIDTH = 79
_EXAMPLES = """\
examples:
  purematrix inverse "2 1; 7 4" --steps
  purematrix solve "2 1 | 3; 1 1 | 2"
  purematrix eig "2 1; 1 1"
  purematrix cofactor "1 2; 3 4" 1 2      (rows and columns count from 1)
  purematrix svd matrix.csv --json
  cat matrix.mtx | purematrix rank
"""


def main(arguments: "Sequence[str] | None" = None) -> int:
    """Run the calculator on `arguments` or `sys.argv`, and return the exit status."""
    command_line = sys.argv[1:] if arguments is None else arguments
    return run("purematrix", lambda: _run_calculator(command_line))


def _run_calculator(arguments: "Sequence[str]") -> None:
    escaped_arguments = list(map(escape_operand, arguments))
    options = _build_parser().parse_intermixed_args(escaped_arguments)
    operation = resolve_operation(options.operation)
    operands, bar_index = read_operands(operation, options.operands)
    if not options.steps:
        answer = _compute_answer(operation, operands, bar_index, options)
        if options.json:
            print_json(answer, None)
        else:
            print_text(answer, latex=options.latex)
        return

    explanation = _explain_operation(operation, operands, bar_index)
    answer = Answer({"result": None})
    has_result = explanation.result is not None
    if has_result and (options.json or options.float):
        answer = _compute_answer(operation, operands, bar_index, options)
    if options.json:
        print_json(answer, explanation)
        return
    print(explanation.latex() if options.latex else explanation)
    if has_result and options.float:  # the last steps contain the exact result
        print()
        print_text(answer, latex=options.latex)


def _compute_answer(
    operation: str,
    operands: "list[Matrix]",
    bar_index: int,
    options: argparse.Namespace,
) -> Answer:
    answer = apply_within_limits(
        operation, operands, bar_index, allow_floats=options.float
    )
    return answer.convert_to_floats() if options.float else answer


def _explain_operation(
    operation: str, operands: "list[Matrix]", bar_index: int
) -> "Explanation":
    from ..explanation.dispatch import explain

    if operation in ("eigvals", "eigenspaces"):
        operation = "eig"
    explanation = explain(operation, *operands)
    if bar_index:
        for step in explanation:
            step.bar_index = bar_index
    return explanation


class _HelpFormatter(argparse.RawDescriptionHelpFormatter):
    """A formatter of fixed width. Measuring the terminal would import `shutil`."""

    def __init__(self, prog: str) -> None:
        super().__init__(prog, width=_HELP_WIDTH)


class _CalculatorParser(Parser):
    """A parser that formats the list of operations only for `--help`."""

    def print_help(self, file: "SupportsWrite[str] | None" = None) -> None:
        sections = [
            "operations:",
            _format_names("  on A        ", UNARY_OPERATIONS),
            _format_names("  on A and B  ", BINARY_OPERATIONS),
            "",
            _EXAMPLES,
        ]
        self.epilog = "\n".join(sections)
        super().print_help(file)


def _build_parser() -> Parser:
    parser = _CalculatorParser(
        prog="purematrix",
        description="A matrix calculator with exact arithmetic and worked solutions.",
        formatter_class=_HelpFormatter,
    )
    parser.add_argument("operation", help="one of the operations listed below")
    parser.add_argument(
        "operands",
        nargs="*",
        default=[],
        metavar="A [B]",
        help="each a matrix, the path of a file, or - for standard input",
    )
    parser.add_argument("--steps", action="store_true", help="print a worked solution")
    parser.add_argument(
        "--float", action="store_true", help="print floats instead of fractions"
    )
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--latex", action="store_true", help="print LaTeX")
    output.add_argument(
        "--json",
        action="store_true",
        help="print JSON; fractions and integers above 2**53 are strings",
    )
    parser.add_argument(
        "--version", action="version", version=f"purematrix {__version__}"
    )
    return parser


def _format_names(heading: str, names: list[str]) -> str:
    import textwrap

    indent = " " * len(heading)
    return textwrap.fill(
        ", ".join(names), _HELP_WIDTH, initial_indent=heading, subsequent_indent=indent
    )
