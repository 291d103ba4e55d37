"""Each dialect of a table gives the same fit, and options resolve ambiguous files."""

import csv
import io
import re

import pandas as pd
import pytest
import statsmodels.api as sm

from linreg.tabular.csv_reader import BLOCK_ROW_COUNT
from tests.cli.linreg_command import (
    RENT_CSV,
    SALES_CSV,
    fit_csv,
    get_fit_values,
    run_expecting_error,
    run_successfully,
    write_csv,
)

pytestmark = pytest.mark.usefixtures("temporary_working_directory")

SALES_LINES = SALES_CSV.splitlines()
MONEY_COLUMNS = ("price", "revenue")
SWAPPED_MARKS = str.maketrans(",.", ".,")


def transform_sales(transform_cell, separator=","):
    """Return SALES_CSV with `transform_cell(column_name, cell)` in each data cell."""
    header, *rows = csv.reader(SALES_LINES)
    buffer = io.StringIO()
    writer = csv.writer(buffer, delimiter=separator)
    writer.writerow(header)
    writer.writerows(map(transform_cell, header, row) for row in rows)
    return buffer.getvalue()


def format_money(template, *, decimal_comma=False, separator=","):
    def transform_cell(name, cell):
        if name in MONEY_COLUMNS:
            cell = template.format(float(cell))
        return cell.translate(SWAPPED_MARKS) if decimal_comma else cell

    return transform_sales(transform_cell, separator)


def format_dates(template):
    def transform_cell(name, cell):
        return pd.Timestamp(cell).strftime(template) if name == "date" else cell

    return transform_sales(transform_cell)


def append_unit(column_name, unit):
    def transform_cell(name, cell):
        return cell + unit if name == column_name else cell

    return transform_sales(transform_cell)


def prepend_identifiers():
    header, *rows = SALES_LINES
    lines = [f",orderId,{header}"]
    lines += [f"{n},{n * 7 % 13},{row}" for n, row in enumerate(rows, 1)]
    return "\n".join(lines) + "\n"


STATISTIC_ROWS = "".join(
    f"{label},West,1,2,3,4\n" for label in ("Min", "Max", "Total:", "Average")
)
INCOMPLETE_ROWS = (
    "2024-10-01,NA,1,2,3,4\n2024-10-01,West,?,2,3,4\n-,West,1,None,#N/A,\n"
)
SALES_WITH_REMARK_HEADER = SALES_CSV.replace("revenue\n", "revenue,remark\n")
DATE_TEMPLATES = ("%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%b %d, %Y")
DIALECTS = {
    "bom": "\ufeff" + SALES_CSV,
    "crlf": SALES_CSV.replace("\n", "\r\n"),
    "cr": SALES_CSV.replace("\n", "\r"),
    "tabs": SALES_CSV.replace(",", "\t"),
    "padded_cells": SALES_CSV.replace(",", " , "),
    "quoted_cells": re.sub(r"[^,\n]+", r'"\g<0>"', SALES_CSV),
    "name_spellings": SALES_CSV.replace("revenue", " Revenue ").replace(
        "area_m2", "Area M2"
    ),
    "preamble": 'sep=,\nrevenue,,,,,\n"Sales, revenue and more"\n\n' + SALES_CSV,
    "trailing_padding": SALES_CSV.replace("\n", ",,\n,,,,,,,\n\n"),
    "empty_first_column": re.sub(r"(?m)^(?=.)", ",", SALES_CSV),
    "footer": SALES_CSV + "Total,,1,2,3,4\n\nSource: our books,,,,,\n",
    "statistic_rows": SALES_CSV + STATISTIC_ROWS,
    "repeated_header": SALES_CSV.replace("\n2024-05", f"\n{SALES_LINES[0]}\n2024-05"),
    "level_spellings": SALES_CSV.replace("North", "north. ", 1).replace(
        "West", "WEST", 1
    ),
    "missing_values": SALES_CSV + INCOMPLETE_ROWS,
    "sparse_text_column": SALES_WITH_REMARK_HEADER.replace("25\n", "25,checked\n", 1),
    "identifiers": prepend_identifiers(),
    "dollars": format_money("${:,.2f}"),
    "accounting": format_money("{:,.2f}").replace("-1,491.50", "(1,491.50)"),
    "euros": format_money("{:,.2f}\xa0€", decimal_comma=True, separator=";"),
    "decimal_commas": format_money("{}", decimal_comma=True),
    "percentages": append_unit("discount_pct", "%"),
    "units": append_unit("area_m2", " m²"),
    **{template: format_dates(template) for template in DATE_TEMPLATES},
}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_dialect_gives_same_fit(dialect):
    frame = pd.read_csv(io.StringIO(SALES_CSV))
    frame["date"] = (pd.to_datetime(frame["date"]) - pd.Timestamp(0)).dt.days
    features = pd.get_dummies(frame.drop(columns="revenue"), drop_first=True)
    features = features.astype(float).iloc[:, [0, 4, 5, 1, 2, 3]]  # In file order.
    expected = sm.OLS(frame["revenue"], sm.add_constant(features)).fit().params

    document = fit_csv(DIALECTS[dialect], "revenue")

    assert get_fit_values(document) == pytest.approx([12, *expected], rel=1e-7)


FOOTER_ROW_COUNTS = [5, BLOCK_ROW_COUNT - 1, BLOCK_ROW_COUNT]


def create_labeled_table(row_count):
    rows = [f"p{index}q,{index % 7},{index % 5}\n" for index in range(row_count)]
    return "name,x,y\n" + "".join(rows)


@pytest.mark.parametrize("row_count", FOOTER_ROW_COUNTS)
@pytest.mark.parametrize(
    "final_rows,data_row_count",
    [
        ("Total,9,9\nMean,3,2\n", 0),
        ("Max,3,2\n", 1),
        ("Average,3,2\nGood,1,1\nAverage,4,1\n", 3),
    ],
)
def test_fit_detects_footer_at_block_boundary(row_count, final_rows, data_row_count):
    document = fit_csv(create_labeled_table(row_count) + final_rows, "y")

    assert document["rows_used"] == row_count + data_row_count


@pytest.mark.parametrize("row_count", FOOTER_ROW_COUNTS)
def test_predict_retains_footer_at_block_boundary(row_count):
    text = create_labeled_table(row_count) + "Total,9,9\nMean,3,2\n"
    fit_csv(text, "y", "--save", "model.json")

    output = run_successfully("predict", "model.json", "data.csv")

    assert output.count("\n") == text.count("\n")


@pytest.mark.parametrize(
    "text,options,expected_slope",
    [
        ("x;y\n1.000;2\n3.000;6\n4.000;8\n", "--decimal point", 2),
        ("x;y\n1.000;2\n3.000;6\n4.000;8\n", "--decimal comma", 0.002),
        ("x,y\n1.000,2\n3.000,6\n4.000,8\n", "", 2),
        ("x;y\n1.000;2,0\n3.000;6\n4.000;8\n", "", 0.002),
        ("x,y\n01/02/2024,0\n02/02/2024,31\n", "--dates dmy", 31),
        ("x,y\n01/02/2024,0\n02/02/2024,31\n", "--dates mdy", 1),
        ("x,y\n01.02.2024,0\n02.02.2024,31\n", "--dates mdy", 1),
        ("x,y\n24-01-15,0\n24-01-17,4\n", "--dates ymd", 2),
        ("x,y\n15/01/24,0\n17/01/24,4\n", "", 2),
        ("x,y\n31/12/68,0\n02/01/69,4\n", "", 2),
        ("x,y\n31/12/68,0\n01/01/69,36524\n", "--century 1969", -1),
        ("x,y\nJan-23,0\nJan-24,730\n", "--century 2000", 2),
        ("x,y\n650,1300\n1.100,2200\n", "--decimal comma", 2),
        ("x:y\n1:2\n3:6\n", "--separator :", 2),
        ("x\ty\n1\t2\n3\t6\n", "--separator tab", 2),
        ("y,x\nnote,7\nx,y\n1,2\n3,6\n", "--skip-rows 2", 2),
        ("x,y\na,1,2\nb,3,6\n", "--row-names", 2),
        ("x,y\n1,2\n-999.0,5\n3,6\n4,NA\n", "--missing=-999,NA", 2),
        ("x;y\n1;2\n-99,9;5\n3;6\n", "--missing=-99,9", 2),
        ("x,y\n01,2\n03,6\n", "--numeric x", 2),
    ],
)
def test_option_or_context_resolves_ambiguous_format(text, options, expected_slope):
    document = fit_csv(text, "y", *options.split())

    assert document["coefficients"] == {"x": expected_slope}


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_other_encoding_requires_option(encoding):
    path = write_csv(RENT_CSV.replace("area", "Fläche"), encoding)

    message = run_expecting_error("fit", path, "--target", "rent")
    output = run_successfully("fit", path, "--target", "rent", "--encoding", encoding)

    assert "--encoding" in message
    assert "Fläche" in output
