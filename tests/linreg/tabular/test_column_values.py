"""The values of a column: missing markers, units, dates and levels."""

from datetime import date, datetime

import pytest

import linreg
from linreg.tabular import TableError
from tests.cli.linreg_command import run_expecting_error, run_successfully


@pytest.fixture
def read_column(read_text):
    """A function that returns the values of a column with the given cells."""

    def write_and_read(cells, **options):
        rows = "".join(f"{cell};a\n" for cell in cells)
        return [record["x"] for record in read_text("x;g\n" + rows, **options)]

    return write_and_read


@pytest.mark.parametrize(
    "cells,marker,decimal,expected",
    [
        (["-9,999", "2,500.5"], -9999, None, [None, 2500.5]),
        (["-9,999", "2,500"], -9999, "point", [None, 2500]),
        (["9.999", "2.500"], 9999, "comma", [None, 2500]),
        (["9.999", "2.5"], 9999, None, [9.999, 2.5]),
        (["999,000", "1,250,000", "999"], 999, None, [999_000, 1_250_000, None]),
        (["999,000", "250,000"], 999, "point", [999_000, 250_000]),
        (["-999.000", "2.500"], -999, "point", [None, 2.5]),
        (["-999.000", "0.500"], -999, None, [None, 0.5]),
    ],
)
def test_numeric_marker_uses_decimal_mark_of_column(
    cells, marker, decimal, expected, read_column
):
    assert read_column(cells, missing=[marker], decimal=decimal) == expected


@pytest.mark.parametrize("cell,expected", [("09,999", 9.999), ("012.345", 12.345)])
def test_leading_zero_determines_decimal_mark(cell, expected, read_column):
    assert read_column([cell, "650"]) == [expected, 650]


def test_exponent_determines_decimal_mark(read_column):
    values = read_column(["1.234E+03", "#DIV/0!", "2.500E+01"], decimal="comma")

    assert values == [1234, None, 25]


def test_trailing_tab_does_not_determine_decimal_mark(read_column):
    assert read_column(["1.100\t", "650"], decimal="comma") == [1100, 650]


def test_fit_excludes_marker_with_thousands_separator(tmp_path):
    path = tmp_path / "data.csv"
    path.write_text('x,y\n1.5,3\n"-9,999",8\n2.5,5\n7,14\n')

    output = run_successfully("fit", path, "--target", "y", "--missing=-9999")

    assert "Excluded 1 row with missing values (x 1): line 3." in output
    assert "In x, read as missing: '-9,999'." in output


def test_markers_can_be_joined_by_commas(read_column):
    assert read_column(["-999", "NA", "5"], missing="-999,NA") == [None, None, 5]


def test_unit_can_be_singular_or_plural(read_column):
    assert read_column(["1 year", "2 years", "5 years", "1 year"]) == [1, 2, 5, 1]


def test_unit_symbols_have_no_plural(read_column):
    with pytest.raises(TableError, match="'1 m' is not a number in ms"):
        read_column(["1 m", "2 ms", "5 ms"])


def test_predict_accepts_singular_unit(tmp_path):
    path = tmp_path / "data.csv"
    model_path = tmp_path / "model.json"
    path.write_text("x,y\n2 years,4\n3 years,6\n7 years,14\n")
    run_successfully("fit", path, "--target", "y", "--save", model_path)

    assert float(run_successfully("predict", model_path, "x=1 year")) == 2
    message = run_expecting_error("predict", model_path, "x=2024-01-05")
    assert "'2024-01-05' is not a number;" in message


@pytest.mark.parametrize(
    "cells", [["Jan 15", "Feb 20", "Mar 11"], ["Mar-02", "Jan-28", "Jul-13"]]
)
def test_sparse_days_without_year_are_ambiguous(cells, read_column):
    with pytest.raises(TableError, match="day with no year"):
        read_column(cells)


def test_unsorted_months_are_dates(read_column):
    values = read_column(["Jan-24", "Nov-23", "Dec-23"])

    assert values == [date(2024, 1, 1), date(2023, 11, 1), date(2023, 12, 1)]


@pytest.mark.parametrize(
    "cells", [["2009-10", "2010-11", "2011-12"], ["2010/11", "2011/12", "2012/13"]]
)
def test_fiscal_years_are_levels(cells, read_column):
    assert read_column(cells) == cells


def test_times_are_exact(read_column):
    times = [
        datetime(2024, 1, 5),
        datetime(2024, 1, 5, 10, 7, 3, 123456),
        datetime(1969, 12, 31, 23, 59, 59),
        datetime(9999, 12, 31, 23, 59, 59),
    ]

    assert read_column([*times, "NA"]) == [*times, None]


def test_time_outside_datetime_range_is_rejected(read_column):
    with pytest.raises(TableError, match="years 1 to 9999"):
        read_column(["0001-01-01T00:00:00+01:00", "2024-01-05"])


def test_formula_model_retains_date_column(read_text, tmp_path):
    records = read_text("day,y\n13.01.2024,1\n14.01.2024,3\n17.01.2024,9\n")
    model = linreg.fit_formula("y ~ day", records)
    model_path = tmp_path / "model.json"
    linreg.save(model, model_path)

    assert model.predict([{"day": date(2024, 1, 15)}]) == [5]
    assert float(run_successfully("predict", model_path, "day=2024-01-15")) == 5
