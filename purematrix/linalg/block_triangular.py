"""The permutation that makes P A P' block upper triangular, with the smallest blocks.

The blocks are the strongly connected components of the graph that has an edge i -> j
for each nonzero a_ij. The eigenvalues of A are those of the blocks, so a 1 x 1 block is
an eigenvalue, without any rounding error.

Cost: n^2 operations on sets of n bits, for Warshall's transitive closure.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import IntLists, Rows


def find_diagonal_blocks(rows: "Rows") -> "IntLists":
    """Return the indices in each block, from the upper left to the lower right block.

    >>> find_diagonal_blocks([[1, 0, 0], [1, 1, 1], [0, 1, 1]])
    [[1, 2], [0]]
    """
    if all(map(all, rows)):
        return [list(range(len(rows)))]
    # Bit j of reachable[i] is set if a path leads from i to j.
    reachable = [
        sum([1 << j for j, x in enumerate(row) if x or j == i])
        for i, row in enumerate(rows)
    ]
    for k in range(len(rows)):
        for i, mask in enumerate(reachable):
            if mask >> k & 1:
                reachable[i] = mask | reachable[k]
    blocks: dict[int, list[int]] = {}
    for i, mask in enumerate(reachable):
        blocks.setdefault(mask, []).append(i)
    # A block reaches more indices than any other block that it reaches.
    masks = sorted(blocks, key=lambda mask: (-bin(mask).count("1"), blocks[mask][0]))
    return [blocks[mask] for mask in masks]
