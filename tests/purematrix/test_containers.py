"""Frames are read by rows, and short float types are recognized in every container."""

import copy
import decimal
import pickle
from array import array
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from purematrix import Matrix, MatrixError, explain, hstack, vstack
from purematrix.kernels import get_type_rounding

ROWS = [[1.0, 3.0], [2.0, 5.0]]
COLUMNS = {"a": [1.0, 2.0], "b": [3.0, 5.0]}
ROUNDINGS = {"float16": 2**-10, "float32": 2**-23, "float64": 0.0}
FRAME_TYPES = [pd.DataFrame, pl.DataFrame, pa.table, pa.record_batch]


def make_matrix_containers(type_name):
    values = np.array(ROWS, dtype=type_name)
    columns = {"dtype": values[:, 0].copy(), "rounding": values[:, 1].copy()}
    containers = [make_frame(columns) for make_frame in FRAME_TYPES]
    containers += [
        values,
        values.astype(values.dtype.newbyteorder()),
        memoryview(values),
        list(values),
        [list(row) for row in values],
        [pa.array(row) for row in values],
        [pl.Series(row) for row in values],
        [pd.Series(row, index=["type", "rounding"]) for row in values],
        pl.Series(values),
        pa.FixedSizeListArray.from_arrays(pa.array(values.ravel()), 2),
        pa.table(columns).to_pandas(types_mapper=pd.ArrowDtype),
        Matrix(values),
    ]
    if type_name != "float16":
        containers.append([array(values.dtype.char, row) for row in ROWS])
        containers.append(pd.DataFrame(values).astype(type_name.capitalize()))
    return containers


@pytest.mark.parametrize("type_name", ROUNDINGS)
def test_matrix_containers_keep_rows_and_rounding(type_name):
    identity = Matrix.identity(2)
    for container in make_matrix_containers(type_name):
        assert get_type_rounding(container) == ROUNDINGS[type_name], container
        for A in Matrix(container), identity @ container, identity.solve(container):
            assert A.tolist() == ROWS, container
            assert A.rounding == ROUNDINGS[type_name], container


@pytest.mark.parametrize("type_name", ROUNDINGS)
def test_rounding_of_vectors_scalars_and_types(type_name):
    values = np.array([1, 2], dtype=type_name)
    arrow_values = pa.array(values)
    vectors = [values, list(values), pd.Series(values), pl.Series(values)]
    vectors += [arrow_values, pa.chunked_array([arrow_values]), memoryview(values)]
    others = [values[0], values.dtype, values.dtype.type, arrow_values[0]]
    others += [arrow_values.type, pd.ArrowDtype(arrow_values.type)]
    others += [pl.Series(values).dtype, type(pl.Series(values).dtype)]

    for value in vectors + others:
        assert get_type_rounding(value) == ROUNDINGS[type_name], value
    for vector in vectors:
        assert Matrix.column(vector).tolist() == [[1], [2]]
        assert Matrix.diagonal(vector).rounding == ROUNDINGS[type_name], vector
        assert Matrix(ROWS) @ vector == [7, 12]


def test_other_values_have_no_rounding():
    values = [None, "float32", "f", float, 1, Fraction(1, 3), [], {}, iter([1.0])]
    values += [np.int32, np.zeros(2, "int32"), pa.int32(), pa.string(), pl.Int32]
    values += [array("i", [1]), memoryview(b"ab"), decimal.Context(), pd.StringDtype()]

    assert [get_type_rounding(value) for value in values] == [0.0] * len(values)


@pytest.mark.parametrize("make_buffer", [bytearray, lambda x: memoryview(bytes(x))])
def test_byte_buffers_are_vectors_of_ints(make_buffer):
    A = Matrix([make_buffer([2, 1]), make_buffer([7, 4])])

    assert A.data == ((2, 1), (7, 4))
    assert A @ make_buffer([1, 255]) == [257, 1027]
    assert A.solve(make_buffer([3, 11])) == [1, 1]
    assert Matrix.diagonal(make_buffer([1, 1])) == Matrix.identity(2)


def test_bytes_are_rejected_as_text():
    with pytest.raises(MatrixError, match="row 0 is of type bytes"):
        Matrix([b"1 2"])


def test_row_generator_keeps_rounding():
    assert Matrix(array("f", row) for row in ROWS).rounding == 2**-23


@pytest.mark.parametrize("make_frame", FRAME_TYPES)
def test_frame_operands_are_read_by_rows(make_frame):
    frame = make_frame(COLUMNS)
    A = Matrix([[2, 1], [7, 4]])

    assert A + frame == A + ROWS
    assert A.__rmatmul__(frame) == ROWS @ A
    assert A.lstsq(frame) == A.lstsq(ROWS)
    assert A.kron(frame) == A.kron(ROWS)
    assert vstack(A, frame) == vstack(A, ROWS)
    assert explain("solve", frame, frame).result == Matrix.identity(2)
    assert explain("multiply", A, frame).result == A @ ROWS


@pytest.mark.parametrize("make_frame", FRAME_TYPES)
def test_missing_frame_entry_error_has_position(make_frame):
    with pytest.raises(MatrixError, match="row 1, column 0"):
        Matrix(make_frame({"a": [1.0, None], "b": [3.0, 5.0]}))


def test_results_keep_largest_rounding():
    A = Matrix(np.array(ROWS, dtype="float32"))
    B = Matrix(ROWS)
    results = [A.T, A[1:], A[:, 0], -A, 2 * A, A / 2, A**2, A.inverse(), A.pinv()]
    results += [A.map(abs), A.with_entry(0, 0, 2), A.qr().Q, A.eig().vectors]
    results += [copy.copy(A), pickle.loads(pickle.dumps(A)), ROWS @ A, ROWS - A]
    for left, right in (A, B), (B, A):
        results += [left + right, left - right, left @ right, left.hadamard(right)]
        results += [left.kron(right), left.solve(right), left.lstsq(right)]
        results += [hstack(left, right), vstack(left, right)]

    assert [result.rounding for result in results] == [2**-23] * len(results)
    assert (A + np.array(ROWS, dtype="float16")).rounding == 2**-10
    assert (B @ B).rounding == A.exact().rounding == A.map(int).rounding == 0.0
