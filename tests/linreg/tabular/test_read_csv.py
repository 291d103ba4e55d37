"""`read_csv`: its records, its account of the inferences, and the layouts it reads."""

import io
import random
from datetime import date

import numpy as np
import pandas as pd
import pytest

import linreg
from linreg.tabular import TableError

BODY = "1,2.5\n2,3.9\n4,6.25\n"
RECORDS = [{"x": 1, "y": 2.5}, {"x": 2, "y": 3.9}, {"x": 4, "y": 6.25}]


def format_with_numpy(**options):
    buffer = io.StringIO()
    np.savetxt(buffer, pd.DataFrame(RECORDS), **options)
    return buffer.getvalue()


LAYOUTS = {
    "aligned": " x     y\n" + BODY.replace(",", "   "),
    "spaces_and_tabs": "x \ty\n1 2.5\n2\t3.9\n4  6.25\n",
    "r_write_table": '"x" "y"\n"a b" 1 2.5\n"c" 2 3.9\n"d" 4 6.25\n',
    "r_write_table_commas": '"x","y"\n"1",1,2.5\n"2",2,3.9\n"3",4,6.25\n',
    "r_unquoted": "x\ty\n1\t1\t2.5\n2\t2\t3.9\n3\t4\t6.25\n",
    "pandas": pd.DataFrame(RECORDS, index=[7, 3, 5]).to_string(),
    "pandas_without_index": pd.DataFrame(RECORDS).to_string(index=False),
    "numpy": format_with_numpy(header="x y"),
    "numpy_commas": format_with_numpy(header="Run 7\nx,y", delimiter=","),
    "units": "x,y\nN,m/s2\n" + BODY,
    "no_units": "x,y\n-,-\n" + BODY,
    "one_unit": "x,y\n,[%]\n" + BODY,
    "rule": "x   y\n--- ----\n" + BODY.replace(",", "   "),
    "comment_preamble": "# note, with a comma\n" * 5000 + "x,y\n" + BODY,
    "text_preamble": "Logger notes\n" * 150 + "x,y\n" + BODY,
    "settings_preamble": "Operator:,Kim\nRate,10\n\nx,y\n" + BODY,
    "truncated": "x,y\n" + BODY + "7",
    "truncated_aligned": "x y\n" + BODY.replace(",", " ") + "7",
    "concatenated": "\ufeffx,y\n1,2.5\n\ufeffx,y\n2,3.9\n4,6.25\n",
    "psql": " x | y\n---+---\n" + BODY.replace(",", " | ") + "(3 rows)\n",
    "spaced_row_count": "x y\n" + BODY.replace(",", " ") + "(3 rows)\n",
    "pandas_dimensions": pd.DataFrame(RECORDS).to_string(show_dimensions=True),
    "pandas_index_name": pd.DataFrame(RECORDS).set_index("x").to_string(),
    "padded_comment": "x,y\n1,2.5\nsecond run,\n2,3.9\n4,6.25\n",
    "commented_row": "x,y\n1,2.5\n# recalibrated, twice\n2,3.9\n4,6.25\n",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout_gives_same_records(layout, read_text):
    records = read_text(LAYOUTS[layout])

    assert records == RECORDS
    assert records.notes


def test_aligned_cells_can_contain_spaces(read_text):
    frame = pd.DataFrame(
        {
            "home city": ["New York", "Oslo", "San Luis Obispo"],
            "living area": [50, 61, 7],
            "y": [-1.5, None, 3.0],
        }
    )

    records = read_text(frame.to_string(na_rep=""))

    assert records == frame.replace({np.nan: None}).to_dict("records")


@pytest.mark.parametrize(
    "text",
    [
        "country,2019,2020\nChad,1500,1600\nPeru,2100,2250\n",
        "2019,2020\n15,16\n21,22\n",
        "region,2019\nNorth,15.5\nWest,16\n",
        "x,400,410\n1,2,3\n4,5,7\n",
        "site,2024-01-31,2024-02-29\na,1,2\nb,4,3\n",
    ],
)
def test_header_can_have_numeric_names(text, read_text):
    records = read_text(text)

    assert list(records[0]) == text.splitlines()[0].split(",")
    assert len(records) == 2


@pytest.mark.parametrize(
    "text",
    [
        "1,2\n3,5\n4,9\n",
        "north,red,2\nsouth,blue,5\nwest,red,9\n",
        "2019,5.5\n2020,6.5\n2021,7\n",
        "a,2019\nb,1500\nc,2300\n",
        "2024-01-01,5\n2024-01-02,6\n2024-01-03,8\n",
        "1,5;2,5\n3,5;4\n6;7,25\n",
        "# a long note\n1.0 2.0\n3.0 5.0\n4.0 9.5\n",
        "NA,2\n3,5\n4,9\n",
        "1\n3\n4\n",
    ],
)
def test_headerless_file_requires_option(text, read_text):
    with pytest.raises(TableError, match="first row is data") as error_info:
        read_text(text)

    assert error_info.value.parameter == "header"
    assert len(read_text(text, header=False)) == 3


@pytest.mark.parametrize("index", [True, False])
def test_aligned_timestamp_is_one_cell(index, read_text):
    times = pd.to_datetime(["1970-01-02 12:00", "1970-01-03 06:00"])

    records = read_text(pd.DataFrame({"t": times, "y": [1, 2]}).to_string(index=index))

    assert records == [{"t": times[0], "y": 1}, {"t": times[1], "y": 2}]


def test_aligned_cells_wider_than_sample(read_text):
    frame = pd.DataFrame({"x": range(1500), "y": range(0, -3000, -2), "z": "a b"})

    assert read_text(frame.to_string()) == frame.to_dict("records")


def test_long_spaced_lines_are_rejected(read_text):
    with pytest.raises(TableError, match="limit"):
        read_text(("word " * 100_000 + "\n") * 3)


def test_incomplete_first_row(read_text):
    assert read_text("x,y\nNA,NA\n" + BODY) == [{"x": None, "y": None}, *RECORDS]


@pytest.mark.parametrize(
    "first_row,message",
    [
        ("M,unknown,refused", "line 2, column 'x': 'unknown' is not a number"),
        (",inf,-Inf", "'inf' is not a finite number; see parameter 'missing'"),
    ],
)
def test_invalid_first_row_is_not_units_row(first_row, message, read_text):
    with pytest.raises(TableError, match=message):
        read_text(f"sex,x,y\n{first_row}\nF,1,2\nM,3,7\n")


def test_incomplete_rows_with_spaced_labels_are_retained(read_text):
    records = read_text("city,y\nOslo,1\nNew York,\nBern,4\nSan Jose,\n")

    assert [record["y"] for record in records] == [1, None, 4, None]


@pytest.mark.parametrize(
    "ending", ["Source: our books,\n", "\nOur books,\n", "Average,9\nOur books,\n"]
)
def test_final_comment_in_text_column_is_excluded(ending, read_text):
    records = read_text("city,y\nOslo,1\nBern,4\n" + ending)

    assert records == [{"city": "Oslo", "y": 1}, {"city": "Bern", "y": 4}]
    assert "comment" in records.excluded_lines.values()


def test_lone_comment_prefix_gives_no_records(read_text):
    assert read_text("#\n") == []


def test_header_in_comment_is_reported(read_text):
    notes = read_text("# x,y\n" + BODY).notes

    assert notes == ["The column names are from the comment on line 1."]


@pytest.mark.parametrize("header", [0, 1])
def test_header_rejects_row_index(header, read_text):
    with pytest.raises(linreg.ParameterError, match="skip_rows"):
        read_text("a,b\nred,big\n", header=header)


def test_unknown_option_names_function(read_text):
    with pytest.raises(TypeError, match=r"read_csv.*'sep'"):
        read_text(BODY, sep=",")


def test_records_without_columns_match_line_numbers(read_text):
    assert read_text("x,y\n" + BODY, exclude=["x", "y"]) == [{}, {}, {}]


def test_header_option_accepts_numeric_names(read_text):
    assert read_text("400,410\n1,2\n", header=True) == [{"400": 1, "410": 2}]


def test_records_and_account(read_text):
    records = read_text(
        "Sales\n;day;region;price\n1;13.01.75;North;1.200,5 €\n2;02.03.09;north;- €\n"
        "# a note\n3;NA;West;#DIV/0!\n4;02.03.09;West;7 €\nTotal;;;9 €\n"
    )

    assert records == [
        {"day": date(1975, 1, 13), "region": "North", "price": 1200.5},
        {"day": date(2009, 3, 2), "region": "North", "price": 0},
        {"day": None, "region": "West", "price": None},
        {"day": date(2009, 3, 2), "region": "West", "price": 7},
    ]
    assert records.line_numbers == [3, 4, 6, 7]
    assert records.excluded_lines == {5: "comment", 8: "footer row"}
    assert records.excluded_columns == {"column 1": "it contains row numbers"}
    assert records.notes == [
        "The separator is ';'.",
        "Skipped 1 line above the table.",
        "Excluded 1 comment: line 5.",
        "Excluded 1 footer row: line 8.",
        "Excluded column 1: it contains row numbers.",
        "In day, read as missing: 'NA'.",
        "day is read in dmy order as dates, from 1975-01-13 to 2009-03-02.",
        "In region, 'north' is read as 'North'.",
        "In price, read as missing: '#DIV/0!'.",
        "price is read in units of €.",
        "In price, '- €' is read as 0.",
        "Read with a decimal comma: price.",
    ]


def test_clean_file_has_no_notes(read_text):
    assert read_text("x,y\n" + BODY).notes == []


def test_named_identifiers_and_free_text_are_retained(read_text):
    records = read_text(
        "id,name,zip\n7,Ann,01234\n9,ANN,90210\n4,Bo,02139\n5,Cy,10001\n6,Di,10001\n"
    )

    assert records[:2] == [
        {"id": 7, "name": "Ann", "zip": "01234"},
        {"id": 9, "name": "ANN", "zip": "90210"},
    ]


@pytest.mark.parametrize(
    "options,expected",
    [
        ({"features": ["b", "a"]}, {"b": "007", "a": -999}),
        ({"exclude": "b"}, {"a": -999, "c": None}),
        ({"categorical": "a", "numeric": "b"}, {"a": "-999", "b": 7, "c": None}),
        ({"missing": -999}, {"a": None, "b": "007", "c": "NA"}),
    ],
)
def test_options_override_inferences(options, expected, read_text):
    assert read_text("a,b,c\n-999,007,NA\n5,010,EU\n", **options)[0] == expected


@pytest.mark.parametrize(
    "cell,expected",
    [
        *[
            (cell, None)
            for cell in "#DIV/0! #NAME? #WERT! #N/A ##### Err:502 -".split()
        ],
        *[(cell, 0) for cell in (" $ -   ", "$-", " -   ")],
    ],
)
def test_spreadsheet_cells(cell, expected, read_text):
    records = read_text(f"x,y\n{cell},1\n$5,2\n$6,4\n")

    assert [record["x"] for record in records] == [expected, 5, 6]


def test_records_can_be_fitted(read_text):
    records = read_text("x,y\n1,3\n2,5\n4,9\n")
    targets = [record.pop("y") for record in records]

    assert linreg.LinearRegression().fit(records, targets).coef_ == [2]


FUZZ_TOKENS = [
    *'0129.,;"\n\n\r\t  -+e%$/#()',
    *"NA x,y 1,2 24-01-02 Jan-24 29/02/00 1e308 1e-320 Total 1.100 #N/A 007 ²".split(),
    "9" * 400,
    "x y\n",
    " -   ",
]


def test_arbitrary_text_gives_records_or_table_error(read_text):
    generator = random.Random(0)
    outcomes = set()
    for _ in range(1000):
        text = "".join(generator.choices(FUZZ_TOKENS, k=generator.randrange(40)))
        try:
            records = read_text(text, header=generator.choice([None, True, False]))
        except TableError:
            outcomes.add("error")
        else:
            outcomes.add("records")
            assert len(records) == len(records.line_numbers)

    assert outcomes == {"error", "records"}
