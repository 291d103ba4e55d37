"""The languages and options of `linreg export`."""

from datetime import date
from pathlib import Path

import pytest

import linreg
from tests.cli.linreg_command import run_expecting_error, run_successfully, write_csv
from tests.helpers.c_compiler import compile_and_run, evaluate_c
from tests.helpers.environment import ROOT
from tests.helpers.markdown import read_code_blocks

CSV = """\
day,shop */,price,sales
2024-01-05,Köln,2.5,31
2024-02-11,Bonn,2.0,44
2024-03-02,Köln,3.5,28
2024-03-30,Bonn,3.0,39
2024-05-17,Köln,1.5,47
2024-06-21,Bonn,2.5,45
"""


@pytest.fixture
def model_path(temporary_working_directory):
    run_successfully("fit", write_csv(CSV), "--target", "sales", "--save", "model.json")
    return "model.json"


@pytest.mark.parametrize("float_type", ["double", "float"])
def test_c_header_predicts_from_file_columns(model_path, float_type, tmp_path):
    record = {"day": date(2024, 4, 1), "shop */": "Köln", "price": 2.25}
    cells = r'encode_date(2024, 4, 1), sales_encode_level(1, "K\303\266ln"), 2.25f'
    options = ["--language", "c", "--float-type", float_type, "--prefix", "sales"]

    header = run_successfully("export", model_path, *options)

    call = f"sales_predict(({float_type}[]){{sales_{cells}}})"
    expected = linreg.load(model_path).predict([record])
    assert evaluate_c([header], [call], tmp_path) == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize(
    ("output", "options", "export"),
    [
        ("model.py", [], linreg.export_python),
        ("model.h", [], linreg.export_c),
        ("model.inc", ["--language", "c"], linreg.export_c),
        ("model.h", ["--language", "python"], linreg.export_python),
    ],
)
def test_language_defaults_to_output_extension(model_path, output, options, export):
    run_successfully("export", model_path, "--output", output, *options)

    assert Path(output).read_text() == export(linreg.load(model_path))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--float-type", "float"], "--float-type requires --language c"),
        (["--prefix", "sales"], "--prefix requires --language c"),
        (["--language", "c", "--prefix", "my-model"], "--prefix must be an ASCII"),
        (["--language", "rust"], "invalid choice"),
    ],
)
def test_invalid_option_writes_no_file(model_path, options, message):
    error = run_expecting_error("export", model_path, "--output", "source", *options)

    assert message in error
    assert not Path("source").exists()


def test_documented_c_program(temporary_working_directory, tmp_path):
    csv_path = ROOT / "examples" / "flats.csv"
    run_successfully("fit", csv_path, "--target", "rent", "--save", "flats.json")
    options = ["--float-type", "float", "--prefix", "flats", "--output", "flats.h"]
    run_successfully("export", "flats.json", *options)
    (source,) = read_code_blocks(ROOT / "docs" / "export.md", "c")

    output = compile_and_run(source, tmp_path)

    assert f"; // {output}" in source
    assert output == "835\n"
