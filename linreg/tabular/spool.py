"""The spool that retains the blocks of a table in bounded memory.

A fit makes several passes over its input, which can be a pipe. The file is therefore
read once into a spool. Its first blocks stay in memory, and the others go to a
temporary file.
"""

from __future__ import annotations

import marshal

from .blocks import Block, CellColumn
from .number_parser import find_decimal_mark

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import IO

    from .blocks import NumberSummary

    StoredNumbers = bytes | list[float | None] | None

MAX_IN_MEMORY_BYTES = 1_000_000
BYTES_PER_CELL = 32  # In addition to its text: a float, and a reference to it.
# Later versions track each object in order to share references, which is slower.
MARSHAL_VERSION = 2


class BlockSpool:
    """An append-only sequence of blocks.

    `block_lengths` has the number of rows in each block.
    """

    def __init__(self) -> None:
        self._first_blocks: list[Block] = []
        self._byte_count = 0
        self._file: IO[bytes] | None = None
        self._offsets = [0]
        self._summaries: list[list[NumberSummary | None]] = []
        self._decimal_marks: list[list[str]] = []
        self.block_lengths: list[int] = []

    def append_block(self, block: Block) -> None:
        """Store `block`. All blocks must be appended before the first is read."""
        columns = block.columns
        row_count = len(block.line_numbers)
        self.block_lengths.append(row_count)
        self._summaries.append([column.summary for column in columns])
        self._decimal_marks.append(
            [find_decimal_mark(column.text) for column in columns]
        )
        for column in columns:
            self._byte_count += len(column.text) + BYTES_PER_CELL * row_count
        # A single block is in memory anyway, so a short file never needs the disk.
        if self._byte_count <= MAX_IN_MEMORY_BYTES or not self._first_blocks:
            self._first_blocks.append(block)
        else:
            self._write_block(block)

    def _write_block(self, block: Block) -> None:
        if self._file is None:
            import tempfile  # Slow to import, and unnecessary for small files.

            self._file = tempfile.TemporaryFile()
        columns = [(column.text, _pack_numbers(column)) for column in block.columns]
        serialized = marshal.dumps((block.line_numbers, columns), MARSHAL_VERSION)
        self._file.write(serialized)
        self._offsets.append(self._offsets[-1] + len(serialized))

    def get_summary(
        self, block_index: int, column_index: int, decimal_mark: str
    ) -> NumberSummary | None:
        """Return a column's summary, if it is all plain numbers with `decimal_mark`."""
        if self._decimal_marks[block_index][column_index] not in ("", decimal_mark):
            return None
        return self._summaries[block_index][column_index]

    def read_block(self, index: int) -> Block:
        """Return the block at `index`."""
        file_index = index - len(self._first_blocks)
        if self._file is None or file_index < 0:
            return self._first_blocks[index]
        start, stop = self._offsets[file_index : file_index + 2]
        self._file.seek(start)
        line_numbers, stored_columns = marshal.loads(self._file.read(stop - start))
        columns = [
            CellColumn(text, _unpack_numbers(numbers), summary)
            for (text, numbers), summary in zip(stored_columns, self._summaries[index])
        ]
        return Block(line_numbers, columns)

    def close(self) -> None:
        """Release the memory, and delete the temporary file."""
        self._first_blocks.clear()
        if self._file is not None:
            self._file.close()


def _pack_numbers(column: CellColumn) -> StoredNumbers:
    """Return a column of only floats as bytes, which is faster than to marshal each."""
    from struct import pack

    numbers = column.numbers
    if not numbers or column.summary is None or type(numbers[0]) is not float:
        return numbers
    return pack(f"{len(numbers)}d", *numbers)


def _unpack_numbers(numbers: StoredNumbers) -> list[float | None] | None:
    if isinstance(numbers, bytes):
        return memoryview(numbers).cast("d").tolist()  # type: ignore[return-value]
    return numbers
