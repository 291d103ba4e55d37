"""`linreg predict` and `linreg export`."""

import csv
import io
import json
import os
import re

import pytest

import linreg
from linreg.data import Batch, Schema
from tests.cli.linreg_command import (
    SALES_CSV,
    fit_csv,
    run_command,
    run_expecting_error,
    run_successfully,
    write_csv,
)

pytestmark = pytest.mark.usefixtures("temporary_working_directory")

WEST_FEATURES = [0, 1, 1000.5]  # region=South, region=West, price
# The first and the last row encode to WEST_FEATURES. The others are incomplete.
INPUT_CSV = (
    "note;Price;REGION\n=cmd();1.000,5;west\n;;\n\x1b[2J;NA;North\n-5;1000,5;West\n"
)


@pytest.fixture
def model(temporary_working_directory):
    """The model of revenue by region and price, which is saved in model.json."""
    fit_csv(SALES_CSV, "revenue", "--features", "region,price", "--save", "model.json")
    return linreg.load("model.json")


def test_csv_output_aligns_with_input_rows(model):
    prediction = repr(model.predict([WEST_FEATURES])[0])
    path = write_csv(INPUT_CSV)

    result = run_command("predict", "model.json", path, "--interval", "0.8")

    rows = list(csv.reader(io.StringIO(result.stdout)))
    assert [row[0] for row in rows] == ["note", "'=cmd()", "", "\\x1b[2J", "-5"]
    assert [row[3] for row in rows] == ["prediction", prediction, "", "", prediction]
    interval = tuple(map(float, rows[1][4:]))
    assert interval == model.predict_interval([WEST_FEATURES], 0.8)[0]
    assert "for 2 rows" in result.stderr


def test_json_output_aligns_with_input_rows(model):
    expected = model.predict([WEST_FEATURES])[0]

    output = run_successfully("predict", "model.json", write_csv(INPUT_CSV), "--json")

    predictions = [row["prediction"] for row in json.loads(output)]
    assert predictions == [expected, None, None, expected]


def test_inline_row_can_follow_interval_flag(model):
    expected = model.predict([WEST_FEATURES])[0]
    assignments = ["price=$1,000.50", "region=West"]

    output = run_successfully("predict", "model.json", "--interval", *assignments)

    assert output.startswith(f"{expected!r} (95%")


@pytest.mark.parametrize(
    "arguments,expected_pattern",
    [
        ("data.csv", "line 3002, column 'region'.*'Wset'; did you mean 'West'"),
        ("region=West", "a value for price"),
        ("region=West price=", "price requires a value"),
        ("region=West price=5%", "in %, but"),
        ("region=West prize=1", "did you mean 'price'"),
        ("region=West price=1 --interval 95", "such as 0.95"),
    ],
)
def test_invalid_input_writes_no_output(model, arguments, expected_pattern):
    write_csv("region,price\n" + "West,1\n" * 3000 + "Wset,1\n")

    message = run_expecting_error(
        "predict", "model.json", *arguments.split(), "--output", "output.csv"
    )

    assert re.search(expected_pattern, message)
    assert not os.path.exists("output.csv")


def test_exported_source_encodes_and_predicts(model):
    namespace = {}

    exec(run_successfully("export", "model.json"), namespace)

    features = namespace["encode"](["West", 1000.5])
    assert namespace["predict"](features) == model.predict([WEST_FEATURES])[0]


def test_schema_survives_partial_fit(model):
    linreg.save(model.partial_fit([[0, 0, 1]], [1]), "model.json")

    output = run_successfully("predict", "model.json", "region=North", "price=1")

    assert float(output) == model.predict([[0, 0, 1]])[0]


def test_blank_line_is_a_row_in_single_column_file():
    linreg.save(linreg.LinearRegression().fit([0, 1], [0, 2]), "model.json")

    output = run_successfully("predict", "model.json", write_csv("x0\n1\n\n3\n\n"))

    assert output == "x0,prediction\n1,2.0\n,\n3,6.0\n"


def test_pipeline_predicts_from_unscaled_columns():
    pipeline = linreg.make_pipeline(linreg.StandardScaler(), linreg.LinearRegression())
    linreg.save(pipeline.fit([[0], [1], [3]], [0, 2, 7]), "model.json")

    output = run_successfully("predict", "model.json", "x0=2")

    assert float(output) == pipeline.predict([[2]])[0]


@pytest.mark.parametrize(
    "training_text,cell,expected",
    [
        ("x;y\n10.000;1,0\n20.000;2,0\n40.000;4,0\n", "50.000", 5),
        ("x;y\n10000;1,0\n20000;2,0\n40000;4,0\n", "50.000", 5),
        ("x;y\n10.5;1.05\n20;2\n40;4\n", "50.000", 5),
        ("x,y\n30/12/54,0\n31/12/54,1\n02/01/55,3\n", "04/01/55", 5),
        ("x,y\n1954-12-30,0\n1954-12-31,1\n1955-01-02,3\n", "4 Jan 55", 5),
    ],
)
def test_ambiguous_cell_is_read_as_in_training(training_text, cell, expected):
    fit_csv(training_text, "y", "--save", "model.json")

    output = run_successfully("predict", "model.json", write_csv(f"x\n{cell}\n"))
    typed_output = run_successfully("predict", "model.json", f"x={cell}")

    assert float(output.split(",")[-1]) == pytest.approx(expected)
    assert float(typed_output) == pytest.approx(expected)


def test_conflicting_decimal_marks_require_option():
    fit_csv("x;y\n10.000;1,0\n20.000;2,5\n", "y", "--save", "model.json")
    path = write_csv("x,other\n50.000,0.5\n")

    assert "--decimal" in run_expecting_error("predict", "model.json", path)


def test_training_missing_markers_apply():
    fit_csv("x,y\n1,2\n3,6\n", "y", "--missing=-999", "--save", "model.json")

    output = run_successfully("predict", "model.json", write_csv("x\n-999\n2\n"))

    assert output == "x,prediction\n-999,\n2,4.0\n"


@pytest.mark.parametrize(
    "text,expected",
    [
        ("name,x\nA,1\nB\nC,3\n", "A,1,2.0\nB,,\nC,3,6.0\n"),
        ("name,x\nMin,1\nMax,2\nTotal,3\n", "Min,1,2.0\nMax,2,4.0\nTotal,3,6.0\n"),
        ("x,z\n1,5\n2,6\nTotal,11\n", "1,5,2.0\n2,6,4.0\nTotal,11,\n"),
        ("x,z\nm,s\n1,5\nx,z\n# a note\n,\n", "m,s,\n1,5,2.0\nx,z,\n# a note,,\n,,\n"),
        ("name,x\n  a  b ,002\n007, 1.50\n", "  a  b ,002,4.0\n007, 1.50,3.0\n"),
        ("x,z\n1,5\n2", "1,5,2.0\n2,,\n"),
    ],
)
def test_output_preserves_rows_and_text(text, expected):
    fit_csv("x,y\n1,2\n3,6\n", "y", "--save", "model.json")

    output = run_successfully("predict", "model.json", write_csv(text))

    assert output.partition("\n")[2] == expected


def test_far_extrapolation_is_reported():
    fit_csv("x,y\n10,2\n30,6\n900,NA\n", "y", "--save", "model.json")

    near = run_command("predict", "model.json", "x=39")
    far = run_command("predict", "model.json", write_csv("x\n20\n500\n-7\n"))

    assert near.stderr == ""
    assert far.returncode == 0
    assert "range, 10 to 30, in 2 rows: 500 on line 3" in far.stderr


def test_interval_uses_weight_column():
    text = "x,w,y\n1,100,2.1\n2,400,3.9\n3,200,6.2\n4,900,7.8\n"
    fit_csv(text, "y", "--weights", "w", "--save", "model.json")
    model = linreg.load("model.json")
    weighted = list(model.predict_interval([[2]], sample_weight=[50])[0])
    unweighted = list(model.predict_interval([[2]])[0])
    command = ["predict", "model.json", "--json", "--interval", "0.95"]

    rows = json.loads(run_successfully(*command, write_csv("x,w\n2,50\n2,\n2,0\n")))
    rows += json.loads(run_successfully(*command, write_csv("x\n2\n")))
    rows.append(json.loads(run_successfully(*command, "x=2", "w=50")))

    intervals = [[row["low"], row["high"]] for row in rows]
    assert intervals == [weighted, unweighted, [None, None], unweighted, weighted]
    assert "weight must be >= 0" in run_expecting_error(*command, "x=2", "w=-1")


def test_model_without_feature_order_predicts_by_name():
    schema = Schema(2, ["a", "b"], has_feature_order=False)
    batch = Batch.from_columns([[1, 0, 0], [0, 1, 0], [2, 3, 0]])
    linreg.save(linreg.LinearRegression().fit_batches([batch], schema), "model.json")

    assert float(run_successfully("predict", "model.json", "b=1", "a=10")) == 23


@pytest.mark.parametrize("label", ["Total", "Ergebnis"])
def test_total_with_label_in_input_column_has_no_prediction(label):
    rows = "a,1,2.1\nb,2,3.9\na,3,6.2\nb,4,7.8\na,6,12.1\n"
    fit_csv(f"g,x,y\n{rows}{label},16,32.1\n", "y", "--save", "model.json")

    lines = run_successfully("predict", "model.json", "data.csv").splitlines()

    assert len(lines) == 7
    assert lines[-1] == f"{label},16,32.1,"


def test_final_level_named_average_is_predicted():
    fit_csv("g,y\nAverage,3\nGood,7\nAverage,3\nGood,7\n", "y", "--save", "model.json")

    output = run_successfully("predict", "model.json", write_csv("g\nGood\nAverage\n"))

    assert output == "g,prediction\nGood,7.0\nAverage,3.0\n"


def test_range_of_huge_integers_is_saved():
    fit_csv(f"x,y\n0,0\n{10**308},1e10\n", "y", "--save", "model.json")

    assert linreg.load("model.json").schema_.columns[0].value_range == [0, 1e308]
