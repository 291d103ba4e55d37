"""Blocks that are split, stored and written as a whole."""

import csv
import io

import pytest

from linreg.tabular import format_csv_columns
from linreg.tabular.csv_reader import BLOCK_ROW_COUNT
from linreg.tabular.spool import BYTES_PER_CELL, MAX_IN_MEMORY_BYTES


def test_values_and_types_survive_temporary_file(read_text):
    row_count = MAX_IN_MEMORY_BYTES // BYTES_PER_CELL
    expected = [
        {"a": index % 7 - 0.1, "b": 10**20 + index % 9, "c": (index % 5) / 4 or None}
        for index in range(row_count)
    ]
    lines = [f"{row['a']},{row['b']},{row['c'] or ''}\n" for row in expected]

    records = read_text("a,b,c\n" + "".join(lines), totals="keep")

    assert repr(records) == repr(expected)


def test_quoted_line_break_can_span_blocks(read_text):
    rows = '"a",1\n' * (BLOCK_ROW_COUNT - 1) + '"b\nc",2\n"d",3\n'

    records = read_text("label,y\n" + rows)

    assert records[-2:] == [{"label": "b c", "y": 2}, {"label": "d", "y": 3}]
    assert records.line_numbers[-1] == BLOCK_ROW_COUNT + 3


@pytest.mark.parametrize("comment", ["# a note,b,c", "see the note,,"])
def test_comment_is_excluded_beside_missing_values(read_text, comment):
    records = read_text(f"a,b,c\n1,,2\n4,5,9\n{comment}\n7,,1\n8,2,6\n")

    assert records.excluded_lines == {4: "comment"}
    assert [row["b"] for row in records] == [None, 5, None, 2]


@pytest.mark.parametrize("cell", ["", " a ", "a,b", '"a"', "a\nb"])
def test_formatted_columns_are_read_back(cell):
    text = format_csv_columns([["x", cell], ["1", ""]])

    assert list(csv.reader(io.StringIO(text))) == [["x", "1"], [cell, ""]]
