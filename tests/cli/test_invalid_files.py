"""An invalid file gives one line with the position and the cause, and no output."""

import os
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.cli.linreg_command import (
    LONG_CSV,
    LONG_ROWS,
    run_command,
    run_expecting_error,
    write_csv,
)

pytestmark = pytest.mark.usefixtures("temporary_working_directory")


@pytest.mark.parametrize(
    "text,expected_pattern",
    [
        ("", "data.csv: the file is empty"),
        ("x,y\n", "no rows"),
        ("x:y\n1:2\n3:5\n", "the header has one column.*--separator"),
        (
            "x y z\n1 2 3\n4 5\n6 7 80\n10 2 3\n",
            "line 3, column 3: the row has 2 cells",
        ),
        ("1,2\n3,5\n", "line 1: the first row is data.*--no-header"),
        ("Title\n\na,1,2\nb,3,5\n", "line 3: the first row is data"),
        ("x,y\na,1,2\nb,3,5\n", "line 2, column 3: .*--row-names"),
        ("x,y\n1,2\n3,4\n5\n", "line 4, column 2: the row has 1 cell,"),
        ("g,y\na,oops\nb,1\na,2\n", "line 2, column 'y': 'oops'.*--missing"),
        (
            "a,b,y\n1,2,3\nbad,2,3\n4,worse,5\n6,7,worst\n8,9,1\n",
            "'worst'.*line 3, column 'a': 'bad'.*line 4, column 'b': 'worse'",
        ),
        ("x,y\n650,1\n1.100,2\n890,3\n", "line 3, column 'x': '1.100' is ambig"),
        ("x;y\n650;1,5\n1,100;2\n890;3\n", "line 3, column 'x': '1,100' is ambig"),
        ("x,y\n24-01-15,1\n24-02-20,2\n", "'24-01-15' is ambiguous.*--dates ymd"),
        ("x,y\n24/01/15,1\n24/02/20,2\n", "'24/01/15' is ambiguous"),
        ("x,y\n29/02/00,1\n13/01/1901,2\n", "line 2, .* not a date in the 100 years"),
        ("x,y\nJan-22,1\nJan-23,2\nJan-24,4\n", "no year.*--century"),
        ("x,y\n1,2\n2,4\n3,5\n4,4\n5,5\n15,20\n", "line 7: .* sum of 5 rows.*--totals"),
        ("x,Yield\n1,2\n", "no column 'y'; did you mean 'Yield'"),
        ("y\n1\n2\n", "no column to predict"),
        ("x,y,Y \n1,2,3\n2,a,4\n3,4,5\n", "line 3, column 'y': 'a' is not a number"),
        ("x,x,y\n1,2,3\n", "both named 'x'"),
        (LONG_CSV + "oops,3\n", "line 5002, column 'x': 'oops' is not a number"),
        ("x,y\noops,1\n" + LONG_ROWS, "line 2, column 'x': 'oops'.*--categorical"),
        (LONG_CSV + "inf,3\n", "line 5002, column 'x': 'inf'"),
        (LONG_CSV + "1_0,3\n", "line 5002, column 'x': '1_0'"),
        (LONG_CSV + "5 kg,3\n", "line 5002, column 'x': '5 kg'"),
        (
            LONG_CSV + "1,2,3\n",
            "line 5002, column 3: the row has 3 cells, but the header has 2",
        ),
        ("x,y\n1,2\n3\n4,5\n", "line 3, column 2: the row has 1 cell,"),
        ('x,y\n1,2\n3,"4\n5,6\n', "line 3: .* quote"),
        (
            "x;y\n1,5;2\n2.5;3\n",
            "line 3, column 'x': '2.5' has a different format from '1,5' on line 2",
        ),
        (
            "x;y\n1.234;2\n2.500;3\n",
            "line 2, column 'x': '1.234' is ambiguous.*--decimal",
        ),
        ('x,y\n"1,234",2\n900,3\n', "line 2, column 'x'.*--decimal"),
        ("x,y\n01/02/2024,2\n03/02/2024,3\n", "line 2, column 'x'.*--dates"),
        (
            "x,y\n2024-01-01,2\n2024-02-30,3\n2024-03-01,3\n",
            "line 3, column 'x': '2024-02-30' is not a date",
        ),
        (
            "x,y\n5%,2\n0.06,3\n7%,3\n",
            "line 3, column 'x': '0.06' is not a number in %",
        ),
        ("x,y\n$5,2\n€6,3\n$7,3\n", "line 3, column 'x'"),
        pytest.param(
            "x,y\n" + "".join(f"{x},label {x}\n" for x in range(51)),
            "more than 50 labels",
            id="too_many_labels",
        ),
        ("x,y\n1,a\n2,a\n3,b\n4,b\n", "separable.*--alpha"),
        ("x,y\nNA,1\n2,NA\n", "no complete row.*--exclude"),
        ("x,y\n1,2\n" + "1" * 200_000 + ",3\n", "line 3: field larger"),
        ("y" + ",x" * 2000 + "\n" + "1," * 2000 + "1\n", "limit is 2000"),
        ("y," * 2_100_000, "line 1: the line exceeds the limit"),
    ],
    ids=lambda value: re.sub(r"\W+", " ", value[:30]),
)
def test_error_reports_position_and_cause(text, expected_pattern):
    path = write_csv(text)

    message = run_expecting_error("fit", path, "--target", "y", "--save", "model.json")

    assert path in message
    assert re.search(expected_pattern, message)
    assert os.listdir() == [path]


CSV_TOKENS = [
    *'12.,;"\n\n\t-e%$/ y',
    "NA",
    "x,y\n",
    "1,2\n",
    "2024-01-02",
    "1e308",
    "Total",
]


@given(st.lists(st.sampled_from(CSV_TOKENS), max_size=30))
def test_arbitrary_file_gives_result_or_one_line_error(tokens):
    path = write_csv("x,y\n" + "".join(tokens))

    result = run_command("fit", path, "--target", "y", "--report", "report.html")

    status_and_error_lines = (result.returncode, result.stderr.count("\n"))
    assert status_and_error_lines == ((0, 0) if result.stdout else (2, 1))


def test_report_rejects_values_near_overflow():
    path = write_csv("x,y\n1.5e308,3\n1.5e308,4\n")

    message = run_expecting_error("fit", path, "--target", "y", "--report", "page.html")

    assert "cannot draw values above" in message
