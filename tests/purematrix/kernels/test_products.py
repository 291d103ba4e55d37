"""Each tuned kernel against its portable form."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from purematrix import kernels
from purematrix.kernels import packed, portable, tuned
from tests.helpers.oracles import compute_relative_error
from tests.helpers.strategies import random_generators

dimensions = st.integers(1, 40)


def draw_operands(rng, row_count, width):
    """Return two matrices of integer-valued floats, whose products are exact."""
    return rng.integers(-99, 99, (2, row_count, width)).astype(float).tolist()


@pytest.mark.parametrize("name", kernels.__all__)
def test_public_name_loads(name):
    assert getattr(kernels, name) is not None


@given(random_generators, dimensions, dimensions)
def test_products_equal_portable(rng, row_count, width):
    left, right = draw_operands(rng, row_count, width)
    vector = right[0]
    expected = portable.compute_dot_table(left, right)

    assert kernels.product(left, list(zip(*right))) == expected
    assert kernels.dots(left, vector) == [portable.dot(row, vector) for row in left]
    assert kernels.norm(vector) == pytest.approx(portable.norm(vector), rel=1e-15)


@given(random_generators, dimensions, dimensions, st.integers(0, 40))
def test_integer_product_equals_portable(rng, row_count, width, bits):
    left, right = rng.integers(-(2**bits), 2**bits, (2, row_count, width)).tolist()

    actual = tuned.multiply_integers(left, list(zip(*right)))

    assert actual == portable.compute_dot_table(left, right)


@pytest.mark.parametrize("bits", [15, 31, 63])
@pytest.mark.parametrize("offset", [-1, 0])
def test_packed_product_at_field_limits(bits, offset):
    largest = 2**bits + offset
    left = [[1], [-1], [0]]
    right = [[largest, -largest, 0, -largest, -1]]
    expected = portable.compute_dot_table(left, list(zip(*right)))

    actual = packed.try_packed_product(left, right)

    assert actual == (expected if largest < 2**63 else None)


def test_packed_product_with_a_zero_operand():
    assert packed.try_packed_product([[0]], [[2**40, -1]]) == ((0, 0),)
    assert packed.try_packed_product([[2**99]], [[0, 0]]) == ((0, 0),)


@given(random_generators, dimensions, dimensions)
def test_updates_equal_portable(rng, row_count, width):
    left, right = draw_operands(rng, row_count, width)
    vector = right[0]
    values = [row[0] for row in right]
    square = portable.compute_dot_table(left, left)
    expected_difference = np.array(square) - portable.compute_dot_table(left, right)

    differences = kernels.subtract_dots(values, vector, left)
    rows = tuned.select_kernel("subtract_multiples", width)(left, values, vector)

    assert differences == portable.subtract_dots(values, vector, left)
    assert rows == portable.subtract_multiples(left, values, vector)
    assert tuned.subtract_product(square, left, right) == expected_difference.tolist()


@given(random_generators, dimensions, dimensions)
def test_entrywise_operations_equal_portable(rng, row_count, width):
    left, right = draw_operands(rng, row_count, width)

    for symbol in "+-*":
        expected = portable.apply_entrywise(symbol, left, right)
        assert tuned.apply_entrywise(symbol, left, right) == expected
    assert tuned.apply_scalar("/", left, 0.3) == portable.apply_scalar("/", left, 0.3)


@pytest.mark.parametrize("row_count", range(1, 10))
def test_small_shapes_equal_portable(row_count):
    rng = np.random.default_rng(row_count)
    for width in range(1, 10):
        left, right = draw_operands(rng, row_count, width)
        columns = tuple(zip(*right))

        assert tuned.get_kernel("fixed_transpose", row_count, width)(right) == columns
        assert tuned.product(left, columns) == portable.compute_dot_table(left, right)
        difference = tuned.apply_entrywise("-", left, right)
        assert difference == portable.apply_entrywise("-", left, right)
        assert tuned.apply_scalar("/", left, 3) == portable.apply_scalar("/", left, 3)


@given(random_generators, dimensions, dimensions)
def test_affine_equals_portable(rng, row_count, width):
    rows, _ = draw_operands(rng, row_count, width)
    center, coefficients = rng.normal(size=(2, width)).tolist()

    actual = kernels.affine(rows, center, coefficients, 0.1)

    assert actual == portable.affine(rows, center, coefficients, 0.1)


@given(random_generators, st.integers(1, 6), st.integers(30, 300))
def test_gram_products(rng, column_count, row_count):
    columns = rng.integers(-(2**20), 2**20, (column_count, row_count)).tolist()

    exact_gram = kernels.exact_gram(columns)
    float_gram = kernels.gram((np.array(columns) * 1.0).tolist())

    assert tuple(map(tuple, exact_gram)) == portable.compute_dot_table(columns, columns)
    assert compute_relative_error(float_gram, exact_gram) < 2e-15
