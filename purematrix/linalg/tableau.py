"""Gauss-Jordan elimination that reveals the rank. Domain: fixed-point integers.

An entry that remains after elimination is l'Ag, where l and g combine its row and its
column with those of the pivots. Relative errors of t in the entries of A change it by
up to t |l|'|A||g|. Below that threshold, which no choice of units changes, it counts as
zero. `singularity` defines t, and `equilibration` the magnitudes |A|.

Cost: m n rank multiplications.
"""

from ..kernels.portable import dot
from ..numeric.dyadic import quotient
from ..runtime import MANTISSA
from .fixed_point import eliminate_column

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from .._typing import IntLists
    from .equilibration import Equilibration


class Tableau:
    """The state of an in-place elimination by `fixed_point.eliminate_column`.

    The pivot rows come first, in the order of `pivot_columns`. They hold g in the other
    columns. In the pivot columns, the other rows hold -l.
    """

    def __init__(
        self,
        equilibration: "Equilibration",
        significant_bits: int,
        row_indices: "Iterable[int]",
    ) -> None:
        self._equilibration = equilibration
        self._significant_bits = significant_bits  # t = 2**-significant_bits
        # Half of the bits resolve the smallest relevant entry to twice the float
        # precision. The other half absorbs the rounding errors of this elimination.
        self._range_bits = equilibration.count_range_bits()
        self._bits = 4 * MANTISSA + 2 * self._range_bits
        self._zero_threshold = 1 << (self._bits // 2)
        self._row_order = list(row_indices)
        rows = equilibration.to_fixed_point(self._bits)
        self._rows = [rows[i] for i in self._row_order]
        magnitudes = equilibration.magnitudes_to_fixed_point(self._bits)
        self._magnitudes = [magnitudes[i] for i in self._row_order]
        self.pivot_columns: list[int] = []

    def eliminate_columns(self, column_indices: "Iterable[int]") -> None:
        """Eliminate columns that are known to be far from dependent."""
        for j in column_indices:
            self._try_pivot(j, self._significant_bits)

    def eliminate_largest_first(self, max_rank: int) -> None:
        """Eliminate with complete pivoting, which keeps l and g small."""
        columns = range(len(self._rows[0]))
        remaining = [j for j in columns if j not in self.pivot_columns]
        while remaining and len(self.pivot_columns) < max_rank:
            other_rows = self._rows[len(self.pivot_columns) :]
            sizes = [max(map(abs, column)) for column in zip(*other_rows)]
            remaining.sort(key=lambda j: (sizes[j], -j))
            # A column without a pivot is dependent, and remains so.
            while remaining:
                if self._try_pivot(remaining.pop(), self._significant_bits):
                    break

    def eliminate_in_order(self, *, limit_growth: bool) -> None:
        """Eliminate the pivot rows again, now with the leftmost possible pivots.

        With `limit_growth`, the current pivots are kept if the leftmost ones are so
        nearly dependent that g would exceed 1 / t.
        """
        rank = len(self.pivot_columns)
        if sorted(self.pivot_columns) == list(range(rank)):
            return
        other = Tableau(
            self._equilibration, self._significant_bits, self._row_order[:rank]
        )
        limit = 1 << (self._bits + self._range_bits + self._significant_bits)
        # The first pass is stricter, because a marginal pivot would amplify all later
        # thresholds. The last has no threshold, because the rank is already decided.
        strict_bits = self._significant_bits * 4 // 5
        for significant_bits in (strict_bits, self._significant_bits, self._bits):
            for j in range(len(self._rows[0])):
                if j not in other.pivot_columns and len(other.pivot_columns) < rank:
                    other._try_pivot(j, significant_bits)
                    if limit_growth and other._find_largest() > limit:
                        return
        self._rows = other._rows
        self._magnitudes = other._magnitudes
        self._row_order = other._row_order
        self.pivot_columns = other.pivot_columns

    def _find_largest(self) -> int:
        return max([max(map(abs, row)) for row in self._rows])

    def _compute_row_bounds(
        self, column_index: int, start: int, stop: int
    ) -> list[int]:
        """Return the entries of |A||g| from row `start` up to row `stop`."""
        columns = self.pivot_columns
        g = [abs(row[column_index]) for row in self._rows[: len(columns)]]
        return [
            row[column_index] + (dot([row[j] for j in columns], g) >> self._bits)
            for row in self._magnitudes[start:stop]
        ]

    def _propagate_bounds(self, row_index: int, pivot_row_bounds: list[int]) -> int:
        """Return the bound on the error that one row receives from the pivot rows."""
        row = self._rows[row_index]
        multipliers = [abs(row[j]) for j in self.pivot_columns]
        return int(dot(multipliers, pivot_row_bounds)) >> self._bits

    def _try_pivot(self, column_index: int, significant_bits: int) -> bool:
        """Pivot on the largest entry above its threshold. Return whether one exists."""
        rows = self._rows
        rank = len(self.pivot_columns)
        pivot_row_bounds = self._compute_row_bounds(column_index, 0, rank)
        candidates = list(range(rank, len(rows)))
        candidates.sort(key=lambda i: (-abs(rows[i][column_index]), i))
        for i in candidates:
            magnitude = abs(rows[i][column_index])
            if magnitude <= self._zero_threshold:
                break
            (bound,) = self._compute_row_bounds(column_index, i, i + 1)
            bound += self._propagate_bounds(i, pivot_row_bounds)
            if magnitude << significant_bits > bound:
                self._swap_rows(rank, i)
                eliminate_column(rows, rank, column_index, self._bits)
                self.pivot_columns.append(column_index)
                return True
        return False

    def _swap_rows(self, i: int, k: int) -> None:
        for table in (self._rows, self._magnitudes):
            table[i], table[k] = table[k], table[i]
        order = self._row_order
        order[i], order[k] = order[k], order[i]

    def _extract_column(self, column_index: int) -> list[int]:
        """Return g, in the equilibrated units, without the terms that are noise.

        Such a term would be large in very different units. It is within its own error
        bound, and so small beside the largest term that A g does not change either.
        """
        if column_index in self.pivot_columns:
            one = 1 << self._bits
            return [one if j == column_index else 0 for j in self.pivot_columns]
        rank = len(self.pivot_columns)
        g = [row[column_index] for row in self._rows[:rank]]
        largest = max(map(abs, g), default=0)
        pivot_row_bounds: list[int] = []
        for k, x in enumerate(g):
            amplified = abs(x) << self._significant_bits
            if abs(x) <= self._zero_threshold:
                g[k] = 0
            elif amplified <= largest:
                if not pivot_row_bounds:
                    pivot_row_bounds = self._compute_row_bounds(column_index, 0, rank)
                if amplified <= self._propagate_bounds(k, pivot_row_bounds):
                    g[k] = 0
        return g

    def extract_coefficients(self) -> "tuple[IntLists, int]":
        """Return each column of A in terms of the pivot columns, in the original units.

        The coefficients are integers, and the second result is their denominator.
        """
        exponents = self._equilibration.column_exponents
        offset = max(exponents) - min(exponents)
        columns = []
        for j, exponent in enumerate(exponents):
            terms = zip(self._extract_column(j), self.pivot_columns)
            columns.append([x << (offset + exponents[k] - exponent) for x, k in terms])
        return columns, 1 << (self._bits + offset)

    def extract_rows(self) -> "dict[int, list[float]]":
        """Map the index of each pivot column to its reduced row."""
        columns, denominator = self.extract_coefficients()
        return {
            j: [quotient(x, denominator) for x in row]
            for j, row in zip(self.pivot_columns, zip(*columns))
        }
