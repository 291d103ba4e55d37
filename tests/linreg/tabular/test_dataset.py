"""A file as a Schema and batches, without the command."""

import pickle

import pytest

import linreg
from linreg.data.terms import UndefinedTermError
from linreg.tabular import Dataset, TableError, read_table


def test_dataset_encodes_complete_rows(tmp_path):
    path = tmp_path / "data.csv"
    path.write_text(
        "region,area,rent\nNorth,50,700\nWest,NA,1\nWest,60,800\nnorth,70,900\n"
    )

    with read_table(path) as table:
        dataset = Dataset(table, "rent")
        (numbered_batch,) = dataset.read_batches()

    assert dataset.schema.feature_names == ["region=West", "area"]
    assert dataset.incomplete_row_count == 1
    assert numbered_batch.line_numbers == [2, 4, 5]
    assert numbered_batch.batch.columns == [[0, 1, 0], [50, 60, 70], [700, 800, 900]]


def test_error_has_position_and_parameter(tmp_path):
    path = tmp_path / "data.csv"
    path.write_text("x;y\n1.234;2\n2.500;3\n")

    with read_table(path) as table, pytest.raises(TableError) as error_info:
        Dataset(table, "y")

    error = error_info.value
    assert (error.position.line, error.position.column) == (2, "x")
    assert error.reason == "'1.234' is ambiguous"
    assert error.parameter == "decimal"


def test_undefined_term_error_has_row_and_survives_pickling():
    records = [{"x": x, "y": x % 3} for x in (1, 2, 3, 4)]
    model = linreg.fit_formula("y ~ log(x)", records)

    with pytest.raises(UndefinedTermError) as error_info:
        model.predict([{"x": 1}, {"x": 0}])

    error = pickle.loads(pickle.dumps(error_info.value))
    assert error.row == 1
    assert error.reason == "log(x) is undefined or overflows for x = 0"
    assert str(error) == f"row 1: {error.reason}"
