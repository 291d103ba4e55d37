"""From a CSV file to typed columns, a Schema and batches. Requires CPython.

`read_table` reads the cells once into a Table. A Dataset infers a Schema from a Table,
for fitting. A SchemaReader applies a fitted model's Schema to a Table, for prediction.
"""

from purematrix.lazy import lazy_names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .csv_writer import (
        escape_block,
        escape_csv_cell,
        format_csv_columns,
    )
    from .dataset import Dataset, NumberedBatch
    from .errors import Position, TableError
    from .input_format import InputFormat
    from .missing import split_markers
    from .records import Records
    from .schema_reader import EncodedBlock, SchemaReader
    from .table import Table, read_table
    from .text import format_count, normalize_name, normalize_text, suggest_name
else:
    __getattr__ = lazy_names(
        globals(),
        {
            ".csv_writer": "escape_block escape_csv_cell format_csv_columns",
            ".dataset": "Dataset NumberedBatch",
            ".errors": "Position TableError",
            ".input_format": "InputFormat",
            ".missing": "split_markers",
            ".records": "Records",
            ".schema_reader": "EncodedBlock SchemaReader",
            ".table": "Table read_table",
            ".text": "format_count normalize_name normalize_text suggest_name",
        },
    )

__all__ = [
    "Dataset",
    "EncodedBlock",
    "InputFormat",
    "NumberedBatch",
    "Position",
    "Records",
    "SchemaReader",
    "Table",
    "TableError",
    "escape_block",
    "escape_csv_cell",
    "format_count",
    "format_csv_columns",
    "normalize_name",
    "normalize_text",
    "read_table",
    "split_markers",
    "suggest_name",
]
