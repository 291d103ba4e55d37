"""The packed Gram matrix equals the one from separate products."""

import random

from hypothesis import given
from hypothesis import strategies as st

from purematrix.kernels import exact_gram
from purematrix.kernels.portable import dot


@given(
    generator=st.integers(0, 999).map(random.Random),
    column_count=st.sampled_from([28, 64, 70]),
    row_count=st.integers(1, 4),
    bound=st.sampled_from([0, 127, 128, 2**60, 2**400]),
    is_weighted=st.booleans(),
)
def test_gram_is_exact(generator, column_count, row_count, bound, is_weighted):
    def draw_entry():
        return generator.choice([-bound, bound, generator.randint(-bound, bound)])

    columns = [[draw_entry() for _ in range(row_count)] for _ in range(column_count)]
    weights = [generator.randint(0, 9) if is_weighted else 1 for _ in range(row_count)]

    actual = exact_gram(columns, weights if is_weighted else None)

    weighted = [[w * x for w, x in zip(weights, column)] for column in columns]
    assert actual == [[dot(left, right) for right in columns] for left in weighted]
