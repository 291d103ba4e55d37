"""Parsing of single cells as numbers and dates."""

import pytest

from linreg.tabular.date_parser import parse_date
from linreg.tabular.number_parser import parse_number


@pytest.mark.parametrize(
    "cell,expected",
    [
        ("1 234,5", 1234.5),
        ("1'234.5", 1234.5),
        ("12,34,567", 1234567),
        ("−2", -2),
        ("5-", -5),
    ],
)
def test_parse_number_returns_single_value(cell, expected):
    assert set(parse_number(cell).values.values()) == {expected}


@pytest.mark.parametrize("cell,decimal_mark", [("12,34,567", "."), ("12.34.567", ",")])
def test_parse_number_infers_mark_from_groups(cell, decimal_mark):
    assert parse_number(cell).values == {decimal_mark: 1234567}


@pytest.mark.parametrize(
    "cell",
    [
        "1,2,3",
        "1_000",
        "1e999",
        "--1",
        ".",
        "1 2",
        "0x10",
        "5k",
        "10²",
        "$5%",
        "1. Yes",
    ],
)
def test_parse_number_rejects_invalid_cell(cell):
    assert parse_number(cell) is None


@pytest.mark.parametrize(
    "cell",
    [
        "2024-03-01T01:30:00+01:30",
        "Fri 1 March 2024 12:00 am",
        "2024-03",
        "Mar-24",
        "Mar '24",
    ],
)
def test_parse_date_returns_days_since_epoch(cell):
    assert set(parse_date(cell).values.values()) == {19783}


@pytest.mark.parametrize(
    "cell", ["2024-02-30", "13/13/2024", "1.2.3", "may 5", "2024-01-01 25:00"]
)
def test_parse_date_rejects_invalid_cell(cell):
    assert parse_date(cell) is None
