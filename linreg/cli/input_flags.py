"""The flags that override what the reader infers, and their InputFormat."""

from __future__ import annotations

from argparse import BooleanOptionalAction

from ..tabular import InputFormat, split_markers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser
    from collections.abc import Sequence

    from .options import InputOptions


def add_input_flags(parser: ArgumentParser, *, for_prediction: bool) -> None:
    """Add a flag for each parameter of InputFormat that applies to the command."""
    group = parser.add_argument_group("input format, by default inferred")
    for flag, metavar, help_text in (
        ("--encoding", "NAME", "for example cp1252; default UTF-8"),
        ("--separator", "CHARACTER", "for example ';', tab or space"),
        ("--decimal", "point|comma", "the decimal mark of numbers such as 1,234"),
        ("--dates", "dmy|mdy|ymd", "the field order of dates such as 01/02/03"),
    ):
        group.add_argument(flag, metavar=metavar, help=help_text)
    for flag, metavar, help_text in (
        ("--century", "YEAR", "the first of the 100 years that two digits denote"),
        ("--skip-rows", "N", "the number of lines above the header"),
    ):
        group.add_argument(flag, type=int, metavar=metavar, help=help_text)
    for flag, help_text in (
        ("--header", "whether the first row has names; otherwise they are 1, 2, ..."),
        ("--row-names", "whether rows start with a label that the header omits"),
    ):
        group.add_argument(flag, action=BooleanOptionalAction, help=help_text)
    group.add_argument(
        "--missing",
        action="append",
        metavar="MARKERS",
        help="replace the missing markers, as in --missing=-999,NA or --missing=",
    )
    if for_prediction:
        parser.set_defaults(totals=None, match_case=False)
        return
    group.add_argument(
        "--totals",
        metavar="keep|drop",
        help="exclude no rows as totals, or exclude ambiguous ones too",
    )
    group.add_argument(
        "--match-case",
        action="store_true",
        help="do not merge levels that differ only in case",
    )


def create_input_format(
    options: InputOptions, default_markers: Sequence[str] | None = None
) -> InputFormat:
    """Return the format of the flags. --missing replaces `default_markers`."""
    markers = default_markers
    if options.missing is not None:
        markers = [marker for text in options.missing for marker in split_markers(text)]
    return InputFormat(
        encoding=options.encoding,
        separator=options.separator,
        skip_rows=options.skip_rows,
        header=options.header,
        row_names=options.row_names,
        missing=markers,
        decimal=options.decimal,
        dates=options.dates,
        century=options.century,
        totals=options.totals,
        match_case=options.match_case,
    )
