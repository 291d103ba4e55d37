"""Least squares on the differences b_l - b_k of coefficient vectors, where b_0 = 0."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import TypeVar

    Number = TypeVar("Number", int, float)


def list_pairs(class_count: int) -> list[tuple[int, int]]:
    """Return the pairs of classes (0, 1), (0, 2), (1, 2), (0, 3) and so on."""
    return [(first, second) for second in range(class_count) for first in range(second)]


def assemble_pairs(
    equations: "Sequence[tuple[list[list[Number]], list[Number]]]",
) -> "tuple[list[list[Number]], list[Number]]":
    """Return the normal equations (G, r) for b_1, b_2, ... from those of each pair.

    >>> assemble_pairs([([[1]], [10]), ([[2]], [20]), ([[4]], [40])])
    ([[5, -4], [-4, 6]], [-30, 60])
    """
    if len(equations) == 1:
        return equations[0]
    width = len(equations[0][1])
    class_count = int((2 * len(equations)) ** 0.5) + 1  # inverts K (K - 1) / 2
    size = (class_count - 1) * width
    gram: list[list[Number]] = [[0] * size for _ in range(size)]
    right_side: list[Number] = [0] * size
    for pair, (block, values) in zip(list_pairs(class_count), equations):
        first = (pair[0] - 1) * width
        second = (pair[1] - 1) * width
        for i, block_row in enumerate(block):
            second_row = gram[second + i]
            for j, entry in enumerate(block_row, second):
                second_row[j] += entry
            right_side[second + i] += values[i]
            if pair[0]:  # b_0 has no unknowns
                first_row = gram[first + i]
                for j, entry in enumerate(block_row):
                    first_row[first + j] += entry
                    first_row[second + j] = second_row[first + j] = -entry
                right_side[first + i] -= values[i]
    return gram, right_side
