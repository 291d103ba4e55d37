"""Cells that are parsed by group have the values that they have one by one."""

import random
from datetime import date, datetime, timedelta

import pytest

from linreg.tabular import TableError
from linreg.tabular.cell_groups import group_cells
from linreg.tabular.missing import MissingMarkers
from linreg.tabular.number_parser import parse_number, parse_similar_numbers

# Each # stands for a random digit.
NUMBER_TEMPLATES = [
    "$#,###.##",
    "#,###",
    "(#.#)",
    "#.###,## €",
    "kr. #,##",
    "##- ",
    "−#.# %",
    "#.",
    "# m2",
    "#.# m²",
    "#.#e-## kg",
    "１#",
    "#.################# %",
]


def create_cells(template):
    generator = random.Random(0)
    pattern = template.replace("#", "{}")
    digit_count = template.count("#")
    return {
        pattern.format(*generator.choices("000123456789", k=digit_count))
        for _ in range(300)
    }


@pytest.mark.parametrize("decimal_mark", [".", ","])
@pytest.mark.parametrize("template", NUMBER_TEMPLATES)
def test_group_values_equal_cell_values(template, decimal_mark):
    cells = create_cells(template)

    groups = group_cells(cells, MissingMarkers())

    assert sorted(cell for group in groups for cell in group) == sorted(cells)
    for group in groups:
        if len(group) > 1:
            numbers = map(parse_number, group)
            expected = [x and x.values.get(decimal_mark) for x in numbers]
            # The reprs distinguish ints from floats, and -0.0 from 0.0.
            assert repr(parse_similar_numbers(group, decimal_mark)) == repr(expected)


def test_amounts_form_few_groups():
    assert len(group_cells(create_cells("$#,###.##"), MissingMarkers())) == 2


@pytest.mark.parametrize(
    "cells,marker,expected",
    [
        (["$120.0", "$999.0", "$340.0"], 999, [120.0, None, 340.0]),
        (["a1", "a2", "a3"], "A2", ["a1", None, "a3"]),
        (["2024-01-05", "9999-12-31"], "9999-12-31", [date(2024, 1, 5), None]),
    ],
)
def test_marker_with_shape_of_values_is_missing(read_text, cells, marker, expected):
    text = "x,y\n" + "".join(f"{cell},1\n" for cell in cells)

    assert [row["x"] for row in read_text(text, missing=[marker])] == expected


@pytest.mark.parametrize(
    "date_format",
    ["%Y-%m-%dT%H:%M:%SZ", " %a,  %d %B %Y %I:%M:%S %p", "%m/%d/%y %H:%M:%S"],
)
def test_distinct_times_are_read_in_several_blocks(read_text, date_format):
    step = timedelta(seconds=100_003)
    times = [datetime(1996, 1, 1) + index * step for index in range(3000)]
    text = "t;y\n" + "".join(f"{time:{date_format}};1\n" for time in times)

    assert [row["t"] for row in read_text(text)] == times


def test_first_invalid_date_is_reported_among_several_shapes(read_text):
    cells = ["13/1/2024", "14/10/2024", "31/11/2024", "31/4/2024", "15/1/2024"]

    with pytest.raises(TableError, match="line 4, column 'd': '31/11/2024' is not"):
        read_text("d,y\n" + "".join(f"{cell},1\n" for cell in cells))
